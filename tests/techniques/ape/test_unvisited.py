from functools import partial
from itertools import takewhile

import pytest

from droidsweep.gui.actions import DoubleTap, Reset, Stop, Tap, Target
from droidsweep.gui.trace import Observation, Step
from droidsweep.gui.tree import Flag
from droidsweep.techniques.ape.model import Model
from droidsweep.techniques.ape.priority import is_unvisited
from droidsweep.techniques.ape.screen import screen_of
from droidsweep.techniques.ape.screen_graph import ScreenGraph
from droidsweep.techniques.ape.unvisited import Unvisited
from tests.support.exploring import mine, run_ape
from tests.support.fake_app import ScriptedApp
from tests.support.fake_device import FakeDevice
from tests.support.trees import button, checkbox, column, dialog, label, lay_out, listing, node, row, tree

seeds = pytest.mark.parametrize("seed", range(3))


def taps(steps):
    return [step.action.target.label for step in steps if isinstance(step.action, Tap | DoubleTap)]


class Settings(ScriptedApp):
    """Seven pages of rows, each of which opens a screen of its own."""

    ROWS = tuple(first + second for first in "ABCDEFG" for second in "xy")

    def __init__(self, data):
        super().__init__(data)
        self.top = 0

    def render(self):
        if len(self.stack) > 1:
            return column(label("Nothing here"))
        shown = self.ROWS[self.top : self.top + 2]
        return listing(*(label(n, on_tap=partial(self.stack.append, n)) for n in shown), on_scroll=self.scroll)

    def scroll(self, direction):
        self.top = max(0, min(len(self.ROWS) - 2, self.top + (2 if direction == "down" else -2)))


@seeds
def test_a_list_is_scrolled_for_as_long_as_it_shows_unvisited_rows(seed):
    assert set(taps(run_ape(Settings, 100, seed).steps)) == set(Settings.ROWS)


class Account(ScriptedApp):
    def render(self):
        plain = [button(name, id=name) for name in ("One", "Two", "Three")]
        return column(button("Navigate up", id="up"), button("Delete", id="bin"), *plain)


@seeds
def test_what_deletes_or_leaves_comes_last_and_the_rest_is_tapped_again_after_a_delete(seed):
    made = taps(run_ape(Account, 14, seed).steps)
    assert (made[3], made[7]) == ("Delete", "Navigate up")
    assert set(made[:3]) == set(made[4:7]) == {"One", "Two", "Three"}


class Drawer(ScriptedApp):
    """Every screen has the same links to all screens."""

    PLACES = ("Inbox", "Outbox", "Drafts", "Spam", "Archive", "Starred")

    def render(self):
        return column(*(button(name, id=name, on_tap=partial(self.stack.append, name)) for name in self.PLACES))


@seeds
def test_a_link_that_many_activities_share_is_not_visited_in_each(seed):
    steps = run_ape(Drawer, 60, seed).steps
    greedy = list(takewhile(lambda step: step.action.kind != "press-key" or step.action.key != "back", steps))
    assert set(taps(greedy)) == set(Drawer.PLACES)
    assert len(taps(greedy)) < len(Drawer.PLACES) ** 2 * 2 / 3


class Pickers(ScriptedApp):
    """Its two dialogs have the same title and the same OK."""

    def __init__(self, data):
        super().__init__(data)
        self.open = None

    def render(self):
        if self.open:
            return dialog(label("Choose"), checkbox(self.open, id=self.open), button("OK", id="ok", on_tap=self.back))
        return column(*(button(name, id=name, on_tap=partial(setattr, self, "open", f"{name}s")) for name in "ab"))

    def back(self):
        self.open = None


@seeds
def test_a_choice_in_a_dialog_is_confirmed_though_its_button_was_visited(seed):
    made = taps(run_ape(Pickers, 12, seed).steps)
    assert [made[made.index(choice) + 1] for choice in ("as", "bs")] == ["OK", "OK"]


class Bricked(ScriptedApp):
    """After one tap it shows only an error, until its data is wiped."""

    def render(self):
        if self.data.get("broken"):
            return column(label("Error"), button("Retry", id="retry"))
        return column(button("Break", id="break", on_tap=lambda: self.data.update(broken=True)))

    def back(self):
        pass


def test_a_trace_ends_on_a_page_that_stopping_the_app_does_not_leave():
    for trace in run_ape(Bricked, 300).traces:
        assert sum(isinstance(step.action, Stop) for step in trace.steps) <= 1


@pytest.mark.parametrize(("title", "left"), [("App language", 0), ("Theme", 2)])
def test_only_one_of_an_apps_languages_is_visited(title, left):
    shown = lay_out(dialog(label(title), *(label(name, id="row", flags=Flag.CLICKABLE) for name in "ABC")))[0]
    seen = Observation(shown, "Settings")
    model = mine([Step(Reset(), None, None, seen), Step(Tap(Target.of(shown, 2)), 2, shown, seen)])
    screen = screen_of("Settings", shown)
    assert sum(is_unvisited(model.stats, screen, option) for option in screen.content.subjects) == left


def test_an_icon_is_visited_in_the_first_row_of_a_list_and_in_one_later_row():
    shown = tree(listing(*(row(label(name), node("ImageView", id="bin", flags=Flag.CLICKABLE)) for name in "ABC")))
    subjects = screen_of("Main", shown).content.subjects
    first, second, third = (subject for option, subject in subjects.items() if option.kind == Tap.kind)
    assert first != second == third


def test_a_dialogs_present_choice_is_visited_last():
    entries = [checkbox(name, name == "Off") for name in ("Off", "Network", "Satellite")]
    screen = screen_of("Main", page := lay_out(dialog(listing(*entries)))[0])
    first = Unvisited(Model(), ScreenGraph(), FakeDevice().profile).first_group(screen)
    assert {page[option.position].text for option in first.options if option.position} == {"Network", "Satellite"}


def test_an_untried_widget_comes_before_those_that_are_unvisited_only_in_a_refined_state(monkeypatch):
    page = tree(column(button("Tried"), button("Enabled since")))
    tap = Step(Tap(Target.of(page, 2)), 2, page, Observation(page, "Main"))
    model = Model()
    for step in Step(Reset(), None, None, tap.after), tap:
        model.observe(step)
    monkeypatch.setattr(model, "is_new_action", lambda *_: True)
    unvisited, screen = Unvisited(model, ScreenGraph(), FakeDevice().profile), screen_of("Main", page)
    assert {option.position for option in unvisited.on(screen)} >= {2, 3}
    assert {option.position for option in unvisited.first_group(screen).options} - {None} == {3}
