from dataclasses import replace
from random import Random

from droidsweep.gui.actions import Fidelity
from droidsweep.gui.tree import Flag, Tree
from droidsweep.screens.inputs import Inputs
from droidsweep.screens.options import BACK, ENTER, MENU, OPEN_DRAWER, all_options, bind, option_of, options
from tests.support.fake_device import FakeDevice
from tests.support.trees import button, column, dialog, field, label, lay_out, listing, node, row, tree


def offered(screen):
    return [
        f"{kind} {argument or screen.label(position)}".strip()
        for kind, position, argument in all_options(screen)
        if position is not None
    ]


def test_disabled_and_invisible_widgets_offer_nothing():
    screen = tree(button("On"), button("Off", enabled=False), label("Plain"), button("Gone"))
    screen = Tree([*screen.widgets[:-1], screen[-1]._replace(right=0)])
    assert offered(screen) == ["tap On"]


def test_a_list_hands_its_presses_to_its_rows():
    presses = Flag.CLICKABLE | Flag.LONG_CLICKABLE
    screen = tree(node("ListView", label("A"), label("B"), flags=presses))
    assert offered(screen) == ["tap A", "long-tap A", "tap B", "long-tap B"]


def test_a_container_hands_presses_to_look_alike_rows_but_not_to_its_own_labels():
    assert offered(tree(column(*map(label, "ABC"), flags=Flag.CLICKABLE))) == ["tap A"]
    rows = [row(label(word)) for word in "ABC"]
    assert offered(tree(column(*rows, flags=Flag.CLICKABLE))) == ["tap A", "tap A", "tap B", "tap C"]


def test_scrolling_goes_the_way_that_the_widget_does():
    assert offered(tree(listing(label("A")))) == ["scroll down", "scroll up"]
    assert offered(tree(node("a.b.ViewPager", flags=Flag.SCROLLABLE))) == ["scroll right", "scroll left"]
    assert offered(tree(node("Spinner", label("A"), flags=Flag.SCROLLABLE | Flag.CLICKABLE))) == ["tap A"]


def test_fields_bars_and_pickers_have_their_own_actions():
    picker = node("NumberPicker", field("3"), description="Days")
    screen = tree(field(hint="Name", flags=Flag.LONG_CLICKABLE), node("SeekBar", description="Volume"), picker)
    assert offered(screen) == ["set-text Name", "move-seek-bar Volume", "set-number Days"]
    assert all_options(screen)[-3:] == (ENTER, MENU, BACK)


def test_a_calendar_is_one_widget_and_a_switch_is_part_of_its_row():
    calendar = node("DatePicker", *map(button, "123"), description="Day")
    setting = row(label("Sound"), node("Switch", flags=Flag.CHECKABLE), flags=Flag.CLICKABLE)
    assert offered(tree(calendar, setting)) == ["tap Day", "tap Sound"]


def test_the_buttons_of_a_time_pickers_dialog_are_offered_though_they_lie_inside_it():
    panel = row(button("Cancel"), button("OK"), id="android:id/buttonPanel")
    assert offered(tree(node("TimePicker", button("12"), panel))) == ["tap 12", "tap Cancel", "tap OK"]


def test_a_field_that_takes_no_focus_is_only_tapped():
    assert offered(tree(node("EditText", hint="Due", flags=Flag.EDITABLE | Flag.CLICKABLE))) == ["tap Due"]


def test_a_dialog_has_no_menu():
    assert all_options(lay_out(dialog(label("Hello")))[0]) == (BACK,)


def test_a_closed_drawer_can_be_opened_and_an_open_one_hides_the_content():
    closed = tree(node("a.b.DrawerLayout", button("Content")))
    opened = tree(node("a.b.DrawerLayout", button("Content"), button("Item")))
    assert OPEN_DRAWER in all_options(closed)
    assert OPEN_DRAWER not in all_options(opened)
    assert offered(opened) == ["tap Item"]


def test_a_second_view_that_fills_a_drawer_layout_is_content():
    widgets = list(tree(node("a.b.DrawerLayout", button("Content"), button("Item"))))
    widgets[-1] = widgets[-1]._replace(top=widgets[1].top, bottom=widgets[1].bottom)
    assert OPEN_DRAWER in all_options(Tree(widgets))


def test_the_profile_filters():
    profile = replace(FakeDevice().profile, supported=frozenset({("tap", Fidelity.FAITHFUL)}))
    assert [option.kind for option in options(tree(field(), button("OK")), profile)] == ["tap"]


def test_a_bound_action_leads_back_to_its_option():
    content = column(field(), node("SeekBar"), node("NumberPicker"), listing(button("A", flags=Flag.LONG_CLICKABLE)))
    screen = tree(node("a.b.DrawerLayout", content))
    assert len({option.kind for option in all_options(screen)}) == 8
    for option in all_options(screen):
        bound = bind(option, screen, Inputs(Random(0)))
        assert option_of(bound.action, bound.position) == option
