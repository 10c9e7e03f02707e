import pytest

from droidsweep.gui.actions import PressKey, Scroll, SetText, Tap, Target
from droidsweep.screens.bind import bind, find_renamed
from tests.support.trees import button, dialog, field, find, label, lay_out, listing, node, tree


def rows(*texts):
    return listing(*(label(text, id="name") for text in texts))


def menu(*texts):
    return lay_out(dialog(rows(*texts)))[0]


SAVE = tree(button("Save", id="save"))
# The recorded tree and widget, the tree now, and the label and rule that should be found.
CASES = {
    "moved": (SAVE, "Save", tree(label("Hi"), button("Save", id="save")), ("Save", "")),
    "other package": (SAVE, "Save", tree(button("Save", id="a.debug:id/save")), ("Save", "")),
    "id beats label": (SAVE, "Save", tree(button("Save", id="x"), button("Keep", id="save")), ("Keep", "id")),
    "new id": (SAVE, "Save", tree(button("No", id="no"), button("SAVE", id="ok")), ("SAVE", "label")),
    "no id": (tree(button("Preferences")), "Preferences", tree(button("Settings")), ("Settings", "position")),
    "another widget in its place": (SAVE, "Save", tree(button("Delete", id="delete")), None),
    "disabled": (SAVE, "Save", tree(button("Save", id="save", enabled=False)), None),
    "only a heading": (SAVE, "Save", tree(label("Save")), None),
    "row moved": (tree(rows("a", "b")), "b", tree(rows("b", "a")), ("b", "")),
    "row renamed": (tree(rows("a", "b")), "b", tree(rows("x", "y", "z")), ("y", "position")),
    "list shorter": (tree(rows("a", "b", "c")), "c", tree(rows("x", "y")), ("y", "position")),
    "list empty": (tree(rows("a")), "a", tree(rows()), None),
    "menu item renamed": (menu("Add", "Preferences"), "Preferences", menu("Add", "Settings"), ("Settings", "position")),
    "menu item gone": (menu("Add", "Help", "Export"), "Export", menu("Add", "Help"), None),
}


@pytest.mark.parametrize("case", CASES)
def test_binding(case):
    before, words, now, expected = CASES[case]
    binding = bind(Tap(Target.of(before, find(before, words))), now)
    assert (binding and (now.label(binding.bound.position), binding.rule)) == expected
    if binding:
        assert binding.bound.action.target == Target.of(now, binding.bound.position)
        assert bool(binding.repair) == bool(binding.rule)


def test_equal_widgets_are_told_apart_by_place():
    screen = tree(button("Go", id="go"), button("Go", id="go"))
    assert bind(Tap(Target.of(screen, 2)), screen).bound.position == 2


def test_a_widget_must_be_able_to_take_the_action():
    target = Target.of(tree(field(id="name", hint="Name")), 1)
    assert bind(SetText(target, "x"), tree(button("Name", id="name"))) is None
    assert bind(Scroll(target, "down"), tree(field(id="name", hint="Name"))) is None
    assert bind(SetText(target, "x"), tree(field("typed", id="name", hint="Name"))).repair is None


def test_with_no_screen_only_an_action_with_no_target_binds():
    assert bind(Tap(Target.of(SAVE, 1)), None) is None
    assert bind(PressKey("back"), None).bound.position is None


ADD = menu("Add task", "Help")
NAME = tree(button("", id="task_name_edit"))
RENAMED = {
    "one word of an id": (NAME, "task_name_edit", tree(label("Name"), button("X", id="activityNameEdit")), "X"),
    "a short id": (tree(button("", id="ok_button")), "ok_button", tree(button("X", id="cancel_button")), None),
    "one word of a label": (ADD, "Add task", menu("Add activity", "Help"), "Add activity"),
    "in another place": (ADD, "Add task", menu("Help", "Delete task"), None),
    "two candidates": (menu("Add a task"), "Add a task", menu("Add a tag", "Add a note"), None),
}


@pytest.mark.parametrize("case", RENAMED)
def test_finding_a_renamed_widget(case):
    before, words, now, expected = RENAMED[case]
    position = find_renamed(Tap(Target.of(before, find(before, words))), now)
    assert (position and now.label(position)) == expected


def test_a_tap_on_a_whole_date_picker_does_not_go_to_its_year():
    screen = tree(node("DatePicker", button("2025", id="year"), id="start"))
    picker = next(position for position, widget in enumerate(screen) if widget.cls.endswith("DatePicker"))
    binding = bind(Tap(Target.of(screen, picker)), screen)
    assert (binding.bound.position, binding.rule) == (picker, "")
