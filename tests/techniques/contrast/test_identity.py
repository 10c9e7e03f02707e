"""Which differences are one bug, which are none, and how they are said."""

from functools import partial

import pytest

from droidsweep.execute.executor import Executor
from droidsweep.execute.scenario import Move
from droidsweep.gui.actions import Relaunch, Scroll, Tap
from droidsweep.gui.trace import EndReason
from droidsweep.gui.tree import Flag
from droidsweep.screens.reader import Reader
from droidsweep.techniques.contrast.claims import Claim, Contrast
from droidsweep.techniques.contrast.explanations import explanation
from droidsweep.techniques.contrast.identity import finding_id
from droidsweep.techniques.contrast.moves import follow
from droidsweep.techniques.contrast.run import Run
from droidsweep.techniques.contrast.trials import Trials
from droidsweep.techniques.genie.effects import Effects
from droidsweep.techniques.genie.oracle import Mutant, judge
from tests.support.fake_app import ScriptedApp
from tests.support.fake_device import act, fake_session
from tests.support.shelf_app import ShelfApp, run_of, shelf
from tests.support.trees import button, checkbox, column, dialog, field, label, listing, row
from tests.techniques.genie.test_oracle import mutant_of


def contrast_of(mutant):
    return mutant.contrast(judge(mutant, Effects())[0])


def rebuilt(session, *steps):
    seed = run_of(session, *steps)
    return Mutant(
        seed, Run(follow(session, [*seed.moves, Move(Relaunch(), event="relaunch")], Reader()), Reader()), len(seed), 1
    )


def trials_on(session):
    return Trials(Executor(session), Reader())


def test_a_bug_has_one_id_whichever_item_and_way_back_show_it():
    one = mutant_of(shelf("choice"), [], ["long Apples", "Cancel"], ["long Beans", "OK"])
    other = mutant_of(shelf("choice"), ["Apples"], ["long Cocoa", "back"], ["long Apples", "OK"])
    assert finding_id(contrast_of(one)) == finding_id(contrast_of(other))


def test_one_symptom_with_two_triggers_is_two_bugs(monkeypatch):
    adding = mutant_of(shelf("ticks"), ["Cocoa"], ["Add", "type Quokka", "Save"], [])
    monkeypatch.setattr(ShelfApp, "cancel", lambda app: (app.items.update(Cocoa=False), app.back()))
    one, other = contrast_of(adding), contrast_of(mutant_of(shelf(), ["Cocoa"], ["Add", "Cancel"], []))
    assert one.claim == other.claim and finding_id(one) != finding_id(other)


class Profile(ScriptedApp):
    """`rebuild` says what a rebuilt screen makes of the name that it shows."""

    def __init__(self, data, rebuild):
        super().__init__(data)
        self.rebuild, self.typed, self.shown = rebuild, "", "Nobody"

    def render(self):
        if self.stack[-1] == "SettingsActivity":
            return column(checkbox("Formal", "formal" in self.data, on_tap=partial(self.data.update, formal=True)))
        return column(
            field(self.typed, id="name", on_text=partial(setattr, self, "typed")),
            button("Show", id="show", on_tap=self.show),
            button("Settings", id="settings", on_tap=partial(self.stack.append, "SettingsActivity")),
            label(self.shown, id="shown"),
        )

    def show(self):
        self.shown = self.typed

    def recreate(self):
        self.shown = self.rebuild(self)


def test_a_value_that_is_written_another_way_is_no_violation():
    def violations(text):
        return judge(rebuilt(fake_session(Profile, rebuild=lambda _: text), "type 20.50", "Show"), Effects())

    assert violations("20.5") == []
    assert violations("20.05")


@pytest.mark.parametrize(
    ("rebuild", "more", "reason"),
    [
        (lambda app: app.typed, ["type Quokka"], "the run itself changed that value"),
        (lambda app: f"Dear {app.shown}", ["Settings", "Formal", "back"], "the run itself changed that value"),
        (lambda app: "Nobody", ["Settings", "Formal", "back"], None),
        (lambda app: "Nobody", ["type Quokka"], None),
    ],
)
def test_a_value_that_the_run_changed_is_no_bug_and_a_lost_one_is(rebuild, more, reason):
    session = fake_session(Profile, rebuild=rebuild)
    assert explanation(contrast_of(rebuilt(session, "type Tapir", "Show", *more)), trials_on(session)) == reason


class Greeter(ScriptedApp):
    def __init__(self, data):
        super().__init__(data)
        self.recreate()

    def render(self):
        if self.is_asking:
            return dialog(
                label("Sure?"), checkbox("Always", "always" in self.data, on_tap=partial(self.data.update, always=1))
            )
        ask = button("Ask", on_tap=partial(setattr, self, "is_asking", True))
        return column(
            label(self.title),
            button("Next", on_tap=partial(setattr, self, "title", "Second page")),
            ask,
            *[label("")] * 9,
        )

    def recreate(self):
        self.title, self.is_asking = "Notes" if self.data else "Welcome", False
        self.data["greeted"] = True


def test_a_welcome_that_only_the_first_launch_shows_is_no_bug():
    session = fake_session(Greeter)
    welcome, later = contrast_of(rebuilt(session)), rebuilt(session, "Next")
    assert explanation(welcome, trials_on(session)) == "the app shows that only on its first launch"
    assert welcome.title.endswith(": the title is “Notes” instead of “Welcome”")
    usual = Run(follow(session, [Move(Relaunch()), *later.seed.moves], Reader()), Reader())
    deviant = Run(follow(session, [*usual.moves, Move(Relaunch())], Reader()), Reader())
    assert explanation(Contrast(usual, deviant, (2,), Claim(None)), trials_on(session)) is None


@pytest.mark.parametrize(("steps", "severity"), [(["Ask"], "minor"), (["Ask", "Always"], "major"), (["Next"], "major")])
def test_a_lost_dialog_is_minor_unless_it_held_input(steps, severity):
    mutant = rebuilt(fake_session(Greeter), *steps)
    assert Contrast(mutant.seed, mutant.run, (len(steps),), Claim(None)).severity == severity


class Searcher(ScriptedApp):
    """Sorting makes the menu again after `delay` ms, and a tap on Search is lost until then."""

    def __init__(self, data, *, delay):
        super().__init__(data)
        self.delay, self.left, self.is_searching, self.first_row = delay, 0, False, 0

    def render(self):
        rows = [label(name) for name in "ABCDEF"[self.first_row :][:3]]
        return column(
            button("Sort", on_tap=partial(setattr, self, "left", self.delay)),
            button("Search", on_tap=lambda: setattr(self, "is_searching", not self.left)),
            *[label("Type a word")] * self.is_searching,
            listing(*rows, id="rows", on_scroll=lambda way: setattr(self, "first_row", 3 * (way == "down"))),
            *[label("")] * 9,
        )

    def tick(self, milliseconds):
        self.left = max(0, self.left - milliseconds)


@pytest.mark.parametrize(("delay", "reason"), [(700, "it goes right after a moment's pause"), (60_000, None)])
def test_a_tap_that_is_lost_only_in_haste_is_no_bug(delay, reason):
    session = fake_session(Searcher, delay=delay)
    assert explanation(contrast_of(mutant_of(session, [], ["Sort"], ["Search"])), trials_on(session)) == reason


def test_a_list_may_stay_where_it_was_scrolled_to():
    session = fake_session(Searcher, delay=0)
    usual = run_of(session, "Search")
    session.begin()
    act(session, Scroll, "rows", "down")
    act(session, Tap, "Search")
    deviant = Run(session.end(EndReason.DONE), Reader())
    lost = next(iter(usual.last.counts - deviant.last.counts))
    found = Contrast(usual, deviant, (0,), Claim(lost))
    assert explanation(found, trials_on(session)) == "the list has stayed where it was scrolled to"


def test_a_page_may_stay_on_the_tab_that_was_chosen(monkeypatch):
    def render(app):
        if app.stack[-1] != "SettingsActivity":
            return plain(app)
        chosen = app.problem or "One"
        tabs = (
            button(name, flags=Flag.SELECTED * (name == chosen), on_tap=partial(setattr, app, "problem", name))
            for name in ("One", "Two")
        )
        return column(*[label("")] * 12, row(*tabs))

    plain = ShelfApp.render
    monkeypatch.setattr(ShelfApp, "render", render)
    session = shelf()
    usual, deviant = run_of(session, "Settings"), run_of(session, "Settings", "Two", "back", "Settings")
    found = Contrast(usual, deviant, (0, 1, 2), Claim(None))
    assert explanation(found, trials_on(session)) == "the page has stayed on the tab that was chosen"
