import io

from PIL import Image

from droidsweep.device.port import Environment
from droidsweep.gui.tree import Flag


def test_a_reset_shows_the_launcher_activity(user):
    assert (user.seen.activity, user.seen.settled, user.seen.failures) == ("com.example.contract.Home", True, ())
    assert not user.seen.tree.floating
    assert "android:id/content" in {widget.resource_id for widget in user.seen.tree}


def test_a_reset_wipes_memory_and_disk(user):
    first = user.seen.tree
    user.tap("Count", "Widgets")
    assert user.device.reset(user.app, Environment()).tree == first


def test_widgets_are_in_preorder_and_on_the_screen(user):
    tree, profile = user.tap("Widgets").tree, user.device.profile
    for position, widget in enumerate(tree):
        assert widget.parent in ({-1} if position == 0 else {position - 1, *tree.ancestors(position - 1)})
        assert 0 <= widget.left < widget.right <= profile.width
        assert 0 <= widget.top < widget.bottom <= profile.height


def test_widgets_say_what_they_can_do(user):
    user.tap("Widgets")
    press, name = user.widget("Press"), user.widget("name")
    assert press.cls == "android.widget.Button"
    assert all(map(press.has, (Flag.CLICKABLE, Flag.LONG_CLICKABLE, Flag.ENABLED)))
    assert (name.text, name.hint, name.has(Flag.EDITABLE)) == ("", "your name", True)
    assert user.widget("secret").has(Flag.PASSWORD)
    assert not user.widget("Disabled").has(Flag.ENABLED)
    assert "Hidden" not in user.texts


def test_the_rows_of_a_list_are_clickable_and_the_list_scrolls(user):
    user.tap("Rows")
    assert user.widget("row 1").has(Flag.CLICKABLE)
    assert user.widget("list").has(Flag.SCROLLABLE)
    assert not user.widget("list").has(Flag.CLICKABLE | Flag.HORIZONTAL)


def test_a_dialog_is_the_whole_tree(user):
    assert user.tap("Dialog").tree.floating
    assert (user.texts, user.activity) == (["Sure?", "OK"], "Home")
    user.tap("OK")
    assert user.status == "agreed"


def test_back_closes_a_dialog(user):
    user.tap("Dialog")
    assert not user.press("back").tree.floating


def test_the_menu_key_opens_the_menu(user):
    assert user.press("menu").tree.floating
    user.tap("About")
    assert user.status == "chose About"


def test_a_screenshot_shows_the_screen(user):
    plain = Image.open(io.BytesIO(user.device.screenshot())).convert("L")
    assert plain.size == (user.device.profile.width, user.device.profile.height)
    button = user.widget("Count")
    assert min(plain.crop((button.left, button.top, button.right, button.bottom)).tobytes()) < 100  # its label
    user.tap("Dialog")
    dimmed = Image.open(io.BytesIO(user.device.screenshot())).convert("L")
    edge = (2, plain.height // 2)
    assert dimmed.getpixel(edge) < plain.getpixel(edge) - 50
