from functools import partial

import pytest

from droidsweep.base.heuristics import WITHOUT
from droidsweep.gui.actions import Tap
from droidsweep.screens.inputs import Style, style_of
from tests.support.exploring import run_ape
from tests.support.fake_app import ScriptedApp
from tests.support.trees import button, column, dialog, field, label


class Categories(ScriptedApp):
    """A category is made far from where it is chosen, and a maze of idle buttons lies between."""

    def __init__(self, data):
        super().__init__(data)
        self.is_choosing, self.name = False, ""

    def render(self):
        here = self.stack[-1]
        if self.is_choosing:
            names = ("None", *self.data.get("names", ()))
            return dialog(*(label(name, id="choice", on_tap=self.back) for name in names))
        if here == "Editor":
            name = field(self.name, hint="Name", on_text=partial(setattr, self, "name"))
            return column(name, button("Save", id="save", on_tap=self.save))
        depth = len(self.stack)
        onward = button("More", id="more", on_tap=partial(self.stack.append, "Editor" if depth == 6 else f"At{depth}"))
        if depth == 1:
            return column(button("Category", id="category", on_tap=partial(setattr, self, "is_choosing", True)), onward)
        return column(onward, *(button(letter, id=letter) for letter in "abcdefgh"))

    def save(self):
        if style_of(self.name) is Style.VALID:
            self.data["names"] = [self.name[:20]]
        self.stack.pop()

    def back(self):
        if not self.is_choosing:
            self.stack.pop()
        self.is_choosing = False


def chooses_what_it_made(seed):
    taps = [step.action.target for step in run_ape(Categories, 250, seed).steps if isinstance(step.action, Tap)]
    return any(tap.resource_id.endswith("choice") and tap.label != "None" for tap in taps)


@pytest.fixture(autouse=True)
def short_traces(monkeypatch):
    monkeypatch.setattr("droidsweep.techniques.ape.policy.TRACE_LENGTHS", (100, 100))
    monkeypatch.setenv(WITHOUT, "ape.populate")


def test_what_a_trace_has_made_is_chosen_in_a_picker_that_was_visited_before(monkeypatch):
    with_rounds = sum(map(chooses_what_it_made, range(8)))
    monkeypatch.setenv(WITHOUT, "ape.populate,ape.reopen-pickers")
    assert with_rounds == 8 > sum(map(chooses_what_it_made, range(8)))
