from functools import partial
from random import Random

import pytest

from droidsweep.diagnose.reproducer import flow_of
from droidsweep.execute.executor import Executor
from droidsweep.execute.scenario import Scenario, moves_of
from droidsweep.flows import Outcome, parse_flow, run_flow
from droidsweep.flows.recorded import is_reproducer
from droidsweep.flows.rules import check_rules
from droidsweep.gui import actions as a
from droidsweep.gui.trace import EndReason
from droidsweep.history.outcome import outcome_of
from droidsweep.techniques.crud import histories
from droidsweep.techniques.crud.driver import Driver
from droidsweep.techniques.crud.learning import learn
from droidsweep.techniques.crud.model import Model
from droidsweep.techniques.crud.operations import Collection
from droidsweep.techniques.crud.oracle import CrudOracle, finding_of
from tests.support.chores_app import BUGS, ChoresApp
from tests.support.fake_device import act, fake_session
from tests.support.nights import ButtonApp
from tests.support.sweeps import fake_sweep, opener, query
from tests.support.trees import button, column, dialog, field, label, node, row


def learned(script=ChoresApp, **options):
    session = fake_session(script, **options)
    session.begin()
    act(session, a.Tap, "b1")
    return session, learn(session, session.end(EndReason.DONE), Random(0), adds_in_place=False)


def findings(session, collection, at_random=0):
    """The evidence of each, by its title."""
    found = {}
    randoms = [histories.at_random(collection, Random(seed)) for seed in range(at_random)]
    for history in *histories.examples(collection), *histories.planned(collection), *randoms:
        driver = Driver(session, collection)
        violation, trace = histories.run(driver, history).violation, driver.end()
        if violation:
            oracle = CrudOracle.parse(CrudOracle(collection, finding_of(collection.listing, violation)).argument)
            evidence = oracle.check(trace)
            found.setdefault(evidence.title.removeprefix("In MainActivity, "), evidence)
    return found


@pytest.mark.parametrize("chores", [0, 9], ids=["short list", "list that scrolls"])
def test_it_learns_every_operation_from_what_it_does_and_a_sound_app_breaks_none(chores):
    session, collection = learned(chores=chores)
    kinds = {operation.kind for operation in collection.operations}
    assert kinds == {"create", "edit", "delete", "tick", "cancel", "read", "search", "restart", "rebuild"}
    assert collection.listing.tally.base == chores
    assert Collection.from_json(collection.to_json()) == collection
    assert findings(session, collection, at_random=4) == {}


@pytest.mark.parametrize(("bug", "chores"), [*((bug, 0) for bug in BUGS), ("quote", 9)])
def test_a_bug_is_found_and_its_flow_passes_once_it_is_fixed(bug, chores):
    session, collection = learned(bugs=[bug], chores=chores)
    evidence = findings(session, collection)[BUGS[bug]]
    flow = parse_flow(flow_of(session, evidence))
    assert run_flow(session, flow).fails_last_assertion_of(flow)
    assert run_flow(fake_session(ChoresApp, chores=chores), flow).outcome is Outcome.PASSED


class Named(ChoresApp):
    """Its editor's buttons have telling ids. It saves on Back, and the button in `bugs` does not do as it says."""

    def editor(self):
        buttons = (button("Zing", id=name, on_tap=partial(self.press, name)) for name in ("save", "cancel", "delete"))
        return column(*super().editor().children[:-1], *buttons)

    def press(self, name):
        if name == "save" and name in self.bugs:
            self.draft["name"] = ""
            return
        if name == "delete" and name not in self.bugs:
            self.chores[:] = [chore for chore in self.chores if chore is not self.edited]
            self.count = len(self.chores)
        if name == "save" or (name == "cancel" and name in self.bugs):
            self.back()
        else:
            self.stack.pop()

    def back(self):
        if self.stack[-1] == "EditActivity" and self.draft["name"]:
            self.stack.append("Saving")  # which saving leaves again
            self.save()
        super().back()


@pytest.mark.parametrize(
    ("bug", "titles"),
    [
        (None, set()),
        ("save", {"a new item is not listed"}),
        ("cancel", {"a name that was cancelled is listed"}),
        ("delete", {"a deleted item is still listed"}),
    ],
)
def test_a_button_that_never_does_what_its_name_says_is_the_bug(bug, titles):
    found = findings(*learned(Named, bugs=[bug])).keys()
    assert found >= titles
    assert bool(found) == bool(bug)


@pytest.mark.parametrize("more", ["+{} more", "Show all"])
def test_a_list_that_holds_its_further_items_back_has_lost_none(more):
    class Folding(ChoresApp):
        def main(self):
            chores, self.chores = self.chores, self.chores[:2]
            page, self.chores = super().main(), chores
            return column(*page.children, label(more.format(len(chores) - 2) if chores[2:] else ""))

    assert not [title for title in findings(*learned(Folding)) if "gone" in title or "not listed" in title]


@pytest.mark.parametrize("is_kept", [False, True])
def test_a_search_that_narrows_the_list_itself_may_outlast_a_restart(is_kept):
    class Filtering(ChoresApp):
        def main(self):
            held = self.data if is_kept else vars(self)
            chores = self.chores
            self.chores = [chore for chore in chores if held.get("filter", "").lower() in chore["name"].lower()]
            page, self.chores = super().main(), chores
            search = field(held.get("filter", ""), id="filter", on_text=partial(held.__setitem__, "filter"))
            return column(search, *page.children)

    session, collection = learned(Filtering)
    assert ("delete" in {each.kind for each in collection.operations if each.variant == "found"}) is not is_kept
    assert findings(session, collection) == {}


def test_a_cancel_that_stays_in_the_editor_cancels_no_edit():
    class Asking(ChoresApp):
        """Back saves. Up asks whether to drop the changes."""

        is_leaving = False

        def render(self):
            stay = button("Cancel", id="android:id/button2", on_tap=partial(setattr, self, "is_leaving", False))
            return dialog(label("Drop it?"), stay) if self.is_leaving else super().render()

        def editor(self):
            up = button("Navigate up", on_tap=partial(setattr, self, "is_leaving", True))
            return column(up, *super().editor().children)

        def back(self):
            if self.is_leaving:
                self.is_leaving = False
                return
            if self.stack[-1] == "EditActivity" and self.draft["name"]:
                self.stack.append("Saving")  # which saving leaves again
                self.save()
            super().back()

    assert findings(*learned(Asking)) == {}


def test_a_list_may_show_a_title_that_an_edit_of_the_text_leaves_alone():
    class Titled(ChoresApp):
        def line(self, chore):
            title = chore.setdefault("title", chore["name"])
            return row(label(title, id="name", on_tap=partial(self.edit, chore)))

        def editor(self):
            return column(*super().editor().children[:-1], button("Save", on_tap=self.save))

    assert findings(*learned(Titled)) == {}


def test_an_editor_on_the_lists_own_page_may_stay_open_after_back():
    class InPlace(ChoresApp):
        def main(self):
            name = field(self.query, id="f_name", on_text=partial(setattr, self, "query"))
            rows = (label(chore["name"], id="name", on_tap=partial(self.edit, chore)) for chore in self.chores)
            keys = [button("Keys", id="keys")] * bool(self.draft)
            return column(name, button("Save", id="save", on_tap=self.save), node("ListView", *rows), *keys)

        def edit(self, chore):
            self.edited, self.query, self.draft = chore, chore["name"], chore

        def save(self):
            if self.query and self.edited:
                self.edited["name"] = self.query
            elif self.query:
                self.chores.append({"name": self.query})
            self.edited, self.query, self.draft = None, "", None

        def back(self):
            self.draft = None

    session = fake_session(InPlace)
    session.begin()
    collection = learn(session, session.end(EndReason.DONE), Random(0), adds_in_place=True)
    assert collection.all("edit") and collection.all("cancel")
    assert findings(session, collection) == {}


def test_an_unusual_name_is_not_blamed_for_what_a_plain_one_suffers_too(tmp_path):
    class Forgetting(Named):
        """It does not store a new name."""

        def __init__(self, data):
            super().__init__(data)
            for chore in self.chores:
                chore["name"] = chore.get("stored", "")

        def save(self):
            super().save()
            for chore in self.chores:
                chore.setdefault("stored", chore["name"])

    sweep = fake_sweep(tmp_path / "store", opener(Forgetting), budget="4000ev", techniques="crud")
    titles = [found["title"] for found in outcome_of(sweep).listed if "old name after" in found["title"]]
    assert titles == ["In MainActivity, an edited item is still listed under its old name after a restart"]


def test_what_a_cancel_has_changed_is_one_finding_wherever_it_shows(tmp_path):
    class Leaking(ChoresApp):
        """A name that was cancelled takes effect with the next save, rebuild or start."""

        def __init__(self, data):
            super().__init__(data)
            self.recreate()

        def back(self):
            if self.stack[-1] == "EditActivity" and self.edited and self.draft["name"]:
                self.edited["typed"] = self.draft["name"]
            super().back()

        def save(self):
            self.recreate()
            super().save()

        def recreate(self):
            for chore in self.chores:
                chore["name"] = chore.pop("typed", chore["name"])

    sweep = fake_sweep(tmp_path / "store", opener(Leaking), budget="6000ev", techniques="crud")
    assert len(outcome_of(sweep).listed) == 1


def test_a_cancel_that_loses_an_item_does_not_hide_one_that_doubles_it(tmp_path):
    class Pending(ChoresApp):
        """A new item replaces one whose edit was cancelled, and a second cancel doubles that one."""

        pending = None

        def back(self):
            if self.stack[-1] == "EditActivity" and self.edited and self.draft["name"] != self.edited["name"]:
                self.chores += [dict(self.edited)] * (self.pending is self.edited)
                self.pending = self.edited
            super().back()

        def save(self):
            if self.pending in self.chores and not self.edited and self.draft["name"]:
                self.chores.remove(self.pending)
                self.count -= 1
            super().save()

    sweep = fake_sweep(tmp_path / "store", opener(Pending), budget="6000ev", techniques="crud")
    problems = {found["title"].split(" after ")[0] for found in outcome_of(sweep).listed}
    assert problems == {"In MainActivity, an item is gone", "In MainActivity, an item is listed once too often"}


class Nested(ChoresApp):
    """An item's name is changed in a dialog, whose OK keeps nothing until the editor's Save is pressed."""

    is_naming = False

    def render(self):
        name = super().editor().children[0] if self.is_naming else None
        return dialog(name, button("OK", id="android:id/button1", on_tap=self.back)) if name else super().render()

    def editor(self):
        if not self.edited:
            return super().editor()
        rename = button("Rename", on_tap=partial(setattr, self, "is_naming", True))
        return column(label(self.draft["name"]), rename, button("Save", on_tap=self.save))

    def back(self):
        if not self.is_naming:
            super().back()
        self.is_naming = False


def test_a_dialogs_ok_is_no_save_while_the_form_beneath_has_one():
    session, collection = learned(Nested)
    assert collection.all("edit")
    assert findings(session, collection) == {}


def test_a_save_that_opens_a_dialog_has_not_saved_yet():
    class Copying(ChoresApp):
        is_asking = False

        def render(self):
            return dialog(label("Where to?"), field(id="folder")) if self.is_asking else super().render()

        def editor(self):
            return column(super().editor(), button("Save as", on_tap=partial(setattr, self, "is_asking", True)))

        def back(self):
            if not self.is_asking:
                super().back()
            self.is_asking = False

    session, collection = learned(Copying)
    assert collection.all("edit")
    assert findings(session, collection) == {}


def test_no_run_with_steps_cut_out_shows_a_bug_in_a_sound_app():
    session, collection = learned()
    driver, rng, executor = Driver(session, collection), Random(1), Executor(session)
    assert len(histories.run(driver, histories.at_random(collection, rng)).done) >= 9
    moves = moves_of(driver.end())
    for start in range(len(moves)):
        for size in 1, 2, 3:
            run = executor.run(Scenario(moves[:start] + moves[start + size :], "skip"))
            assert Model(collection, run.steps).violation is None


def test_a_form_whose_items_do_not_outlast_the_app_is_no_collection():
    session = fake_session(lambda _: ChoresApp({}))
    session.begin()
    act(session, a.Tap, "b1")
    assert learn(session, session.end(EndReason.DONE), Random(0), adds_in_place=False) is None


def test_a_sweep_verifies_the_bug_and_writes_rules_that_hold_on_the_fixed_app(tmp_path):
    config = tmp_path / "config.toml"
    config.write_text("[weights]\nexploration = 0.3\n[crud]\nhistories = 0\n")
    sweep = fake_sweep(
        tmp_path / "store", opener(ChoresApp, bugs=["ticks"]), budget="2000ev", techniques="crud", config=config
    )
    (found,) = outcome_of(sweep).listed
    assert (found["title"], found["technique"], found["verdict"]) == (
        f"In MainActivity, {BUGS['ticks']}",
        "crud",
        "verified",
    )
    assert found["steps"] <= 10
    rules = {path.stem.split("-")[2]: path.read_text() for path in sorted(sweep.folder.glob("crud.1/rules/*.yaml"))}
    assert rules.keys() == {"create", "edit", "delete", "tick", "cancel", "read", "search"}
    for text in rules.values():
        check_rules([parse_flow(text)])
        assert not is_reproducer(text)
        assert text.partition("---\n")[2].startswith("- assertVisible")
        assert run_flow(fake_session(ChoresApp), parse_flow(text)).outcome is Outcome.PASSED

    class Undeleting(ChoresApp):
        def delete(self):
            self.asking = None

    assert run_flow(fake_session(Undeleting), parse_flow(rules["delete"])).outcome is Outcome.ASSERTION_FAILED


def test_an_app_with_no_form_pays_nothing(tmp_path):
    def events(techniques):
        sweep = fake_sweep(
            tmp_path / techniques, opener(ButtonApp, buttons={"Go": None}), budget="60ev", techniques=techniques
        )
        return query(sweep.store_root, "SELECT stage, sum(steps) FROM traces GROUP BY stage")

    assert events("ape,crud") == events("ape")
