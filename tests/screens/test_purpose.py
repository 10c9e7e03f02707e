from functools import partial
from random import Random

import pytest

from droidsweep.gui.trace import Observation
from droidsweep.gui.tree import Tree
from droidsweep.screens.inputs import content_of
from droidsweep.screens.purpose import Purpose, purpose_of
from droidsweep.screens.reader import Reader
from droidsweep.techniques.ape.forms import guess_submit
from droidsweep.techniques.ape.model import Model
from droidsweep.techniques.ape.screen import screen_of
from droidsweep.techniques.contrast.roles import Role
from tests.support.fake_app import ScriptedApp
from tests.support.fake_device import fake_session
from tests.support.shelf_app import run_of
from tests.support.trees import button, column, field, label, tree


def named(widget, text, name):
    return Tree(tree(widget), names={text: name} if name else {})


@pytest.mark.parametrize(
    ("text", "widget_id", "string_name", "expected"),
    [
        ("Sign up", "", "", Purpose.SUBMIT),
        ("Back up now", "", "", Purpose.CHANGE),
        ("Move up", "", "", Purpose.CHANGE),
        ("No sound", "", "", 0),
        ("What's new", "", "", 0),
        ("Back", "", "", Purpose.LEAVE),
        ("LOG IN", "", "", Purpose.SUBMIT),
        ("Navigate up", "", "", Purpose.LEAVE | Purpose.NAVIGATION),
        ("Speichern", "", "", 0),
        ("Speichern", "", "action_save", Purpose.SUBMIT),
        ("保存", "btnSaveNote", "", Purpose.SUBMIT),
        ("Abbrechen", "", "add_note_cancel", Purpose.CANCEL),
        ("Nach oben", "", "abc_action_bar_up_description", Purpose.LEAVE | Purpose.NAVIGATION),
        ("Weitere Optionen", "", "abc_action_menu_overflow_description", Purpose.OVERFLOW),
        ("Löschen", "android:id/button1", "delete", Purpose.SUBMIT | Purpose.DELETE),
        ("Continue", "android:id/button2", "", Purpose.CANCEL | Purpose.CHANGE),
        ("Close", "", "delete_account", Purpose.DELETE),
        ("Save", "fab", "", Purpose.SUBMIT),
        ("", "fab", "", Purpose.ADD),
    ],
)
def test_a_button_is_read_from_its_role_its_names_and_last_its_text(text, widget_id, string_name, expected):
    assert purpose_of(named(button(text, id=widget_id), text, string_name), 1) == expected


@pytest.mark.parametrize(
    ("activity", "title", "string_name", "expected"),
    [
        ("AdoptionActivity", "Adoption", "", False),
        ("OptionsActivity", "", "", True),
        ("MainActivity", "Einstellungen", "title_settings", True),
        ("MainActivity", "Einstellungen", "", False),
    ],
)
def test_settings_are_known_by_whole_words_of_their_names(activity, title, string_name, expected):
    page = named(column(label(title), *[label("")] * 12), title, string_name)
    assert Reader()(Observation(page, f"org.example.{activity}")).is_settings == expected


def test_a_field_is_known_by_the_name_of_its_hint():
    assert content_of(named(field(hint="Menge"), "Menge", "hint_quantity"), 1) == "number"
    assert content_of(tree(field(hint="Menge")), 1) == "text"


class Nameless(ScriptedApp):
    """Its buttons have neither ids nor string resources."""

    name = ""

    def render(self):
        if self.stack[-1] != "Editor":
            opener = button("Neu", on_tap=partial(self.stack.append, "Editor"))
            return column(opener, button("Ende", on_tap=self.back), *map(label, self.data.get("names", ())))
        buttons = [button(text, on_tap=self.save) for text in ("Sichern", "Back", "Cancel")]
        return column(field(self.name, id="name", on_text=partial(setattr, self, "name")), button("Hilfe"), *buttons)

    def save(self):
        self.data.setdefault("names", []).append(self.name)
        self.back()


@pytest.mark.parametrize(
    ("text", "purpose", "role"),
    [
        ("Sichern", Purpose.SUBMIT, Role.COMMIT),
        ("Back", Purpose.SUBMIT, Role.COMMIT),
        ("Cancel", Purpose.CANCEL, Role.CANCEL),
    ],
)
def test_a_button_that_keeps_the_input_submits_unless_that_is_a_bug(text, purpose, role):
    run = run_of(fake_session(Nameless), "Neu", "type Milch", text)
    assert (run.purposes[-1], run.roles[-1]) == (purpose, role)


def test_a_button_that_ends_the_task_leaves():
    assert run_of(fake_session(Nameless), "Ende").roles == [Role.LEAVE]


def test_ape_learns_which_button_submits_a_form():
    steps, model = run_of(fake_session(Nameless), "Neu", "type Milch", "Sichern").trace.steps, Model()
    form = screen_of(steps[1].after.activity, steps[1].after.tree)

    def right_guesses():
        guesses = (guess_submit(model.stats, form, lambda *_: True, Random(seed)) for seed in range(100))
        return sum(form.subject(guess).member == "Sichern" for guess in guesses)

    assert right_guesses() < 60
    for step in steps:
        model.observe(step)
    assert right_guesses() > 90
