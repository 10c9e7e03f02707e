from contextlib import nullcontext
from functools import partial
from random import Random

import pytest

from droidsweep.diagnose.comparisons import shortened
from droidsweep.execute.executor import Executor
from droidsweep.execute.oracle import SetAside
from droidsweep.execute.scenario import Move
from droidsweep.gui.actions import Launch, PressKey, Relaunch, Swipe
from droidsweep.gui.tree import Flag
from droidsweep.screens.mask import Mask
from droidsweep.screens.reader import Reader
from droidsweep.techniques.contrast.claims import Claim, Contrast
from droidsweep.techniques.contrast.moves import follow
from droidsweep.techniques.contrast.run import Run
from droidsweep.techniques.contrast.trials import Trials
from droidsweep.techniques.odin.behaviours import Behaviour, Rule, fingerprint, outcome_of
from droidsweep.techniques.odin.clustering import THRESHOLD, cluster, majority_of, scores
from droidsweep.techniques.odin.comparison import OdinComparison
from droidsweep.techniques.odin.controls import starts_alike, traceless
from droidsweep.techniques.odin.deviants import Deviation, deviants_of, grouped
from droidsweep.techniques.odin.explanations import reason_to_set_aside
from droidsweep.techniques.odin.model import Model
from droidsweep.techniques.odin.samples import Group, Samples
from tests.support.fake_app import ScriptedApp
from tests.support.fake_device import fake_session
from tests.support.shelf_app import ShelfApp, run_of, shelf, told
from tests.support.trees import button, column, dialog, field, label, node, row

GROUP = Group("Main", "main", None, "tap Add")
REFUSED = ["Add", "Save", "Cancel"]


def last(run):
    return Behaviour(outcome_of(run, len(run) - 1), run.trace.id, len(run) - 1, 0)


def deviant_of(usual, odd, group=GROUP):
    [deviant] = deviants_of(group, next(cluster([last(usual)] * 19 + [last(odd)])))
    return deviant


def diagnosed(session, usual, odd, read=None):
    deviant, trials = deviant_of(usual, odd), Trials(Executor(session), read or Reader())
    is_wrong_place = deviant.deviation is Deviation.WRONG_PLACE
    return shortened(OdinComparison(usual, odd, deviant.mark, trials, is_wrong_place=is_wrong_place)).contrast


@pytest.mark.parametrize(
    ("sizes", "anomalies"),
    [
        ([190, 5, 5], [5, 5]),
        ([50, 50, 50, 49, 1], [1]),
        ([100, 60, 36, 4], [4]),
        ([16, 4], [4]),
        ([15, 5], []),
        ([20], []),
        ([1] * 20, []),
    ],
)
def test_anomalies_by_cluster_size(sizes, anomalies):
    assert [size for size, score in zip(sizes, scores(sizes), strict=True) if score >= THRESHOLD] == anomalies


def test_the_majority_is_the_fewest_clusters_that_hold_three_quarters():
    assert majority_of([4, 60, 100, 36]) == [2, 1]
    assert scores([100, 60, 36, 4])[-1] == pytest.approx(3.8)


def test_an_event_does_the_same_to_any_row():
    prints = {fingerprint(last(run_of(shelf(), f"long {n}", "OK")).outcome, frozenset()) for n in ("Apples", "Cocoa")}
    assert len(prints) == 1


def test_rules_are_applied_until_one_cluster_is_left():
    ticks = [last(run_of(shelf(), "Apples")), last(run_of(shelf(), "Apples", "Apples"))]
    *_, found = cluster(ticks * 10)
    assert (found.clusters, found.deviant) == (1, [])
    assert Rule.STATE in found.rules


def test_a_history_counts_once():
    samples = Samples(Model(), Random(0))
    for steps in ["Add"], ["Add"], ["Beans", "Add"]:
        samples.add(run_of(shelf(), *steps))
    assert [len(found) for group, found in samples if "Add" in group.event] == [2]


def test_a_refusal_that_the_empty_field_explains_ranks_last():
    session = shelf("complaint")
    refusal = deviant_of(run_of(session, "Add", "type Quokka", "Save"), run_of(session, "Add", "Save"))
    bug = deviant_of(run_of(session, "Add"), run_of(session, *REFUSED, "Add"))
    elsewhere = deviant_of(run_of(session, "Add"), run_of(session, *REFUSED, "Add"), GROUP._replace(place="other"))
    assert refusal.deviation is Deviation.EXPLAINED
    assert grouped([refusal, bug, elsewhere]) == [[bug, elsewhere], [refusal]]


def test_a_deviant_input_is_shortened_to_the_steps_that_matter():
    session = shelf("complaint")
    odd = run_of(session, "Beans", "long Cocoa", "OK", *REFUSED, "Settings", "back", "Add")
    found = diagnosed(session, run_of(session, "Add"), odd)
    assert (told(found.deviant.moves), found.causes, len(found.usual)) == ([*REFUSED, "Add"], (0, 1, 2), 1)
    assert found.title == "Tap “Add” in MainActivity: “Enter a name” is shown, and should not be"


def test_leaving_the_app_is_put_into_words():
    session = shelf()
    contrast = Contrast(run_of(session, "Add", "back"), run_of(session, "back"), (), Claim(None))
    assert (
        contrast.title == "Press Back in MainActivity: it shows the home screen or another app instead of MainActivity"
    )


def test_an_outcome_that_an_earlier_change_explains_is_no_report():
    session = shelf()
    odd = run_of(session, "Settings", "Plain list", "back", "Settings")
    with pytest.raises(SetAside, match="explain"):
        diagnosed(session, run_of(session, "Settings"), odd)


class Files(ScriptedApp):
    """Each name in `quirks` is one way to deviate."""

    def __init__(self, data, quirks):
        super().__init__(data)
        self.quirks, self.stars, self.step, self.is_zipped, self.says = quirks, 0, 1, False, False

    def render(self):
        if self.stack[-1] == "MainActivity":
            return column(
                button("Card", on_tap=partial(self.browse, is_zipped=False)),
                button("Zip", on_tap=partial(self.browse, is_zipped=True)),
                button("Log", on_tap=self.show_log),
                button("Star", on_tap=self.star),
                label(f"{self.stars} stars", id="stars"),
                *[label("Starred", id="snackbar_text")] * self.says,
            )
        if self.stack[-1] == "ListActivity":
            return node("ListView", *(self.line(name) for name in ("Art", "Bills", "Code", "Drafts")))
        return column(label("Tip" if self.data.get("opened") == 1 and "tip" in self.quirks else "Here", id="body"))

    def line(self, name):
        kind = "File" if name == "Drafts" and "marked" in self.quirks else "Folder"
        return row(node("ImageView", description=kind), label(name), on_tap=partial(self.open, name))

    def browse(self, *, is_zipped):
        self.is_zipped, self.says = is_zipped, False
        self.stack.append("ListActivity")

    def open(self, name):
        self.data["opened"] = self.data.get("opened", 0) + 1
        is_wrong = (name == "Drafts" and "data" in self.quirks) or (self.is_zipped and "route" in self.quirks)
        self.stack.append("InstallActivity" if is_wrong else "FolderActivity")

    def show_log(self):
        self.step += "number" in self.quirks
        self.data["is_mute"] = True
        self.stack.append("LogActivity")

    def star(self):
        self.stars += self.step
        self.says = "snackbar" in self.quirks and not self.data.get("is_mute")


def files(quirks, usual, odd):
    session, read = fake_session(Files, quirks=quirks.split()), Reader(Mask(snackbars=True))
    return diagnosed(session, *(run_of(session, *steps.split(), read=read) for steps in (usual, odd)), read)


@pytest.mark.parametrize(
    ("quirks", "usual", "odd", "difference", "explanation"),
    [
        ("data", "Card Art", "Card Drafts", "InstallActivity instead of", "in place of this step: tap “Drafts”."),
        ("route", "Card Art", "Zip Art", "InstallActivity instead of", "tap “Card”, in place of this step: tap “Zip”."),
        ("number", "Star", "Log back Star", "“2 stars” instead of “1 stars”", "these steps: tap “Log”; press Back."),
        ("snackbar", "Star", "Log back Star", "“Starred” is missing", "these steps: tap “Log”; press Back."),
    ],
)
def test_a_control_run_names_what_sets_the_deviant_apart(quirks, usual, odd, difference, explanation):
    found = files(quirks, usual, odd)
    assert difference in found.title and found.explanation.endswith(explanation)


def test_what_was_done_on_a_page_may_show_only_when_it_closes():
    session = shelf()
    usual, odd = run_of(session, "Settings", "back"), run_of(session, "Settings", "Plain list", "Plain list", "back")
    assert traceless(usual) == traceless(odd) == []
    assert traceless(run_of(session, "Beans", "Beans", "Settings", "back")) == [range(2)]


def test_an_item_with_a_blank_name_is_a_trace(monkeypatch):
    monkeypatch.setattr(ShelfApp, "save", lambda app: (app.items.update({app.name: False}), app.back()))
    monkeypatch.setattr(ShelfApp, "line", lambda app, name: label(name, id="item", on_tap=app.edit))
    assert traceless(run_of(shelf(), "Add", "Cancel", "Settings")) == [range(2)]
    assert traceless(run_of(shelf(), "Add", "Save", "Settings")) == []


def test_an_item_that_looks_different_may_open_another_page():
    with pytest.raises(SetAside, match="explain"):
        files("data marked", "Card Art", "Card Drafts")


def test_what_outlasts_a_restart_was_stored_on_purpose():
    with pytest.raises(SetAside, match="outlasts a restart"):
        files("tip", "Card Art", "Card Art back Art")


def test_the_test_goes_on_after_the_first_anomaly():
    session = fake_session(Files, quirks=["data", "tip"])
    inputs = ["Card Art back Art"] * 12 + ["Card Art", "Card Drafts"] * 2
    rounds = cluster([last(run_of(session, *steps.split())) for steps in inputs])
    assert [len(found.deviant) for found in rounds] == [2, 1]


@pytest.mark.parametrize(("way_out", "is_reported"), [("Save", True), ("Cancel", False)])
def test_back_must_not_return_to_a_form_that_was_saved(monkeypatch, way_out, is_reported):
    def stacking(app):
        app.items.update({app.name: False} if way_out == "Save" else {})
        app.stack.append("MainActivity")

    monkeypatch.setattr(ShelfApp, way_out.lower(), stacking)
    session = shelf()
    usual, odd = run_of(session, "back"), run_of(session, "Add", "type Quokka", way_out, "back")
    with nullcontext() if is_reported else pytest.raises(SetAside, match="where Back leads"):
        found = diagnosed(session, usual, odd)
        assert found.title.endswith("it shows EditActivity instead of the home screen or another app")


def test_back_goes_the_way_that_the_run_came(monkeypatch):
    monkeypatch.setattr(ShelfApp, "cancel", lambda app: app.stack.append("MainActivity"))
    session, detour = shelf(), ("Add", "Cancel")
    usual, odd = run_of(session, "Settings", "back"), run_of(session, *detour, "back")
    assert (
        reason_to_set_aside(Contrast(usual, odd, (0, 1), Claim(None))) == "where Back leads depends on the steps before"
    )


class Reminder(ScriptedApp):
    """Its day shows only while it is set."""

    def __init__(self, data):
        super().__init__(data)
        self.day, self.is_set = "Monday", False

    def render(self):
        days = [button(day, on_tap=partial(setattr, self, "day", day)) for day in ("Monday", "Friday")]
        switch = button("Remind", on_tap=partial(setattr, self, "is_set", not self.is_set))
        return column(switch, *days, label(self.day * self.is_set, id="day"))


def test_a_value_that_was_picked_may_show_later():
    session = fake_session(Reminder)
    with pytest.raises(SetAside, match="changed something"):
        diagnosed(session, run_of(session, "Remind"), run_of(session, "Friday", "Remind"))


def test_an_app_may_ask_before_it_saves_the_same_thing_again(monkeypatch):
    def save(app):
        app.asking = "Apples" if "is_saved" in app.data else None
        app.data["is_saved"] = True
        app.stack = app.stack if app.asking else app.stack[:-1]

    monkeypatch.setattr(ShelfApp, "save", save)
    session = shelf()
    with pytest.raises(SetAside, match="changed something"):
        diagnosed(session, run_of(session, "Add", "Save"), run_of(session, "Add", "Save", "Add", "Save"))


class Suggesting(Reminder):
    """Once its field has the focus, the next tap only closes the suggestions."""

    has_focus = is_suggesting = False

    def render(self):
        focus = partial(vars(self).update, has_focus=True, is_suggesting=True)
        person = field(id="person", flags=Flag.FOCUSED * self.has_focus, on_tap=focus)
        return column(person, button("Remind", on_tap=self.remind), label(self.day * self.is_set, id="day"))

    def remind(self):
        self.is_set, self.is_suggesting = not self.is_suggesting, False


def test_a_tap_may_only_close_the_suggestions_of_a_field():
    session = fake_session(Suggesting)
    with pytest.raises(SetAside, match="moved the focus"):
        diagnosed(session, run_of(session, "Remind"), run_of(session, "person", "Remind"))


def test_a_swipe_that_moves_nothing_may_select_a_row():
    session, read = fake_session(Reminder), Reader()
    usual = run_of(session, "Remind")
    odd = Run(follow(session, [Move(Swipe(1, 700, 540, 700)), *usual.moves], read), read)
    assert "selected something" in reason_to_set_aside(Contrast(usual, odd, (0,), Claim(None)))


def test_the_page_that_a_menu_covers_is_part_of_the_screen_before(monkeypatch):
    monkeypatch.setattr(ShelfApp, "delete", lambda app: (app.back(), app.edit()))
    session, steps = shelf(), ("long Apples", "OK")
    usual = run_of(session, *steps)
    assert starts_alike(usual, run_of(session, "Add", "Cancel", *steps))
    assert not starts_alike(usual, run_of(session, "Beans", *steps))


@pytest.mark.parametrize(("button_name", "is_reported"), [("Delete", True), ("Archive", False)])
def test_an_item_that_was_deleted_must_not_open_as_an_empty_one(button_name, is_reported):
    class Stale(ScriptedApp):
        is_gone = False

        def render(self):
            if self.stack[-1] == "MainActivity":
                opening = partial(self.stack.append, "EmptyActivity" if self.is_gone else "NoteActivity")
                return node("ListView", label("Milk", id="item", on_tap=opening))
            return column(button(button_name, on_tap=lambda: (setattr(self, "is_gone", True), self.back())))

    session = fake_session(Stale)
    with nullcontext() if is_reported else pytest.raises(SetAside, match="changed something"):
        found = diagnosed(session, run_of(session, "Milk"), run_of(session, "Milk", button_name, "Milk"))
        assert found.title.endswith("it shows EmptyActivity instead of NoteActivity")


@pytest.mark.parametrize(("answer", "deletions"), [("OK", [2]), ("Cancel", [])])
def test_a_deletion_from_a_menu_takes_effect_by_the_answer_to_its_question(answer, deletions):
    class Asking(ScriptedApp):
        popup = None

        def render(self):
            if self.stack[-1] == "MainActivity":
                return node("ListView", label("Milk", id="item", on_tap=partial(self.stack.append, "NoteActivity")))
            close = partial(setattr, self, "popup", None)
            question = dialog(button("OK", on_tap=lambda: (close(), self.back())), button("Cancel", on_tap=close))
            menu = dialog(button("Delete", on_tap=partial(setattr, self, "popup", question)))
            return self.popup or column(button("More", on_tap=partial(setattr, self, "popup", menu)))

    run = run_of(fake_session(Asking), "Milk", "More", "Delete", answer)
    assert run.deletions(range(len(run))) == deletions


@pytest.mark.parametrize(
    ("then", "reason"),
    [
        ([], "those steps have changed something, which explains it"),
        ([Relaunch()], None),
        ([PressKey("home"), Launch(), Relaunch()], "those steps have left the app, which may come back on other pages"),
    ],
)
def test_a_change_is_blamed_only_if_a_rebuild_has_hidden_it(then, reason):
    session, read = fake_session(Reminder), Reader()
    choice, last_move = run_of(session, "Friday", "Remind").moves
    odd = Run(follow(session, [choice, *map(Move, then), last_move], read), read)
    found = Contrast(run_of(session, "Remind"), odd, tuple(range(len(odd) - 1)), Claim(None))
    assert reason_to_set_aside(found) == reason
