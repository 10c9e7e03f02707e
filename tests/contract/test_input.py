import pytest

from droidsweep.gui.actions import (
    DoubleTap,
    EraseText,
    Fidelity,
    HideKeyboard,
    LongTap,
    MoveSeekBar,
    Scroll,
    SelectItem,
    SetNumber,
    SetText,
    Swipe,
    TapPoint,
    TypeText,
)
from droidsweep.gui.tree import Flag


def test_taps(user):
    user.tap("Widgets", "Press", "Disabled", "box")
    assert (user.status, user.widget("box").has(Flag.CHECKED)) == ("taps 1", True)
    user.on("Press", DoubleTap)
    user.do(TapPoint(*user.widget("Press").center))
    assert user.status == "taps 4"


def test_a_double_tap_starts_an_activity_twice(user):
    user.on("Rows", DoubleTap)
    user.press("back")
    assert user.activity == "Rows"


def test_a_tap_outside_a_dialog_closes_it(user):
    user.tap("Dialog")
    assert not user.do(TapPoint(5, user.device.profile.height - 200)).tree.floating


@pytest.mark.parametrize(("page", "name", "status"), [("Widgets", "Press", "held"), ("Rows", "row 2", "held 2")])
def test_long_tap(user, fidelity, page, name, status):
    user.tap(page)
    user.on(name, LongTap, fidelity=fidelity)
    assert user.status == status


@pytest.mark.parametrize("text", ["", "milk", 'a "b" \\ é 🙂', "x" * 5000], ids=["empty", "word", "odd", "huge"])
def test_set_text_replaces_the_text(user, fidelity, text):
    user.tap("Widgets")
    user.on("name", SetText, "before", fidelity=fidelity)
    user.on("name", SetText, text, fidelity=fidelity)
    assert user.widget("name").text == text


def test_typing_obeys_the_input_type_and_the_filters(user):
    user.tap("Widgets")
    user.on("digits", SetText, "a1b2345")
    assert user.widget("digits").text == "123"


def test_only_the_approximate_form_fills_a_field_that_takes_no_focus(user, fidelity):
    user.tap("Widgets", "name")
    user.on("locked", SetText, "in", fidelity=fidelity)
    assert user.widget("locked").text == ("in" if fidelity is Fidelity.APPROXIMATE else "")
    assert user.widget("name").text == ""


def test_a_password_is_not_in_the_tree(user):
    user.tap("Widgets")
    user.on("secret", SetText, "hunter2")
    assert len(user.widget("secret").text) == len("hunter2")
    assert "hunter" not in repr(user.seen.tree.widgets)


def test_typing_and_erasing_work_at_the_cursor(user):
    user.tap("Widgets", "name")
    for action in TypeText("a long line of words, to erase"), EraseText(24), TypeText("!"):
        user.do(action)
    assert user.widget("name").text == "a long!"


def test_enter_is_the_action_key_while_the_keyboard_is_up(user):
    user.tap("Widgets")
    user.on("name", SetText, "tea")
    user.press("enter")
    assert user.status == "search tea"
    user.do(HideKeyboard())
    user.press("enter")
    assert user.status == "enter"


def test_scrolling_goes_by_less_than_a_page_and_comes_back(user):
    first = user.tap("Rows").tree
    before = set(user.texts)
    user.on("list", Scroll, "down")
    assert "row 0" not in user.texts
    assert any(text.startswith("row") for text in before.intersection(user.texts))
    assert user.on("list", Scroll, "up").tree == first


def test_a_swipe_moves_a_list(user):
    user.tap("Rows")
    x, y = user.widget("list").center
    user.do(Swipe(x, y + 300, x, y - 300))
    assert "row 3" not in user.texts
    assert user.status == ""


def test_select_item_reaches_a_row_that_is_off_the_screen(user, fidelity):
    user.tap("Rows")
    user.on("list", SelectItem, 170, fidelity=fidelity)
    assert user.status == "tapped 70"
    user.on("spinner", SelectItem, 3, fidelity=fidelity)
    assert [text for text in user.texts if text.startswith("choice")] == ["choice 3"]


@pytest.mark.parametrize("steps", [3, -2])
def test_set_number(user, fidelity, steps):
    user.tap("Widgets")
    user.on("picker", SetNumber, steps, fidelity=fidelity)
    assert user.status == f"number {10 + steps}"


@pytest.mark.parametrize("percent", [20, 100])
def test_move_seek_bar(user, percent):
    user.tap("Widgets")
    user.on("bar", MoveSeekBar, percent)
    assert int(user.status) == pytest.approx(percent, abs=2)
