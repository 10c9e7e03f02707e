import shutil
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

import pytest

from droidsweep.base.errors import BadInput
from droidsweep.history.outcome import outcome_of
from droidsweep.report import write_reports
from droidsweep.runner import local
from droidsweep.runner.registry import STAGES
from droidsweep.store.records import Decision
from droidsweep.store.store import Store
from tests.support.fake_app import ScriptedApp
from tests.support.fake_device import FakeDevice
from tests.support.nights import BuildsDevice, ButtonApp, night, standings
from tests.support.sweeps import Unwatched, fake_sweep, new_sweep, opener, query
from tests.support.trees import button, column, dialog, field, label

pytestmark = pytest.mark.slow

CRASH = "Main.save"


@pytest.fixture
def root(tmp_path):
    return tmp_path / "store"


@pytest.fixture(scope="module")
def template(tmp_path_factory):
    return night(tmp_path_factory.mktemp("history") / "store", "1", {"Save": CRASH})


@pytest.fixture
def first(template, root):
    """The store's first sweep, which found the crash. It is a copy, so these tests also show that history moves."""
    return Store(shutil.copytree(template.store_root, root)).sweep()


def only(sweep):
    (finding,) = outcome_of(sweep).listed
    return finding


def test_a_finding_is_new_known_fixed_and_regressed_in_turn(root):
    builds = [{"Save": CRASH}, {"Save": CRASH}, {"Save": None}, {"Save": None}, {"Save": CRASH}]
    sweeps = [night(root, str(number), build) for number, build in enumerate(builds)]
    assert [only(sweep)["novelty"] for sweep in sweeps] == ["new", "known", "fixed", "fixed", "regressed"]
    assert [outcome_of(sweep).exit_status for sweep in sweeps] == [1, 0, 0, 0, 1]
    assert {only(sweep)["first_seen"] for sweep in sweeps} == {sweeps[0].id}
    assert [(only(sweep)["hits"], only(sweep)["tries"]) for sweep in sweeps[1:]] == [
        (3, 3), (0, 3), (0, 1), (3, 3),
    ]  # fmt: skip


def test_with_no_history_no_device_is_opened_for_it(root, first):
    assert query(root, "SELECT count(*) FROM attempts WHERE stage = 'recheck'") == [(0,)]


def test_identity_survives_line_numbers_messages_and_labels(root, first):
    second = night(root, "2", {"Store": CRASH}, line=99, message="another text")
    assert only(second)["novelty"] == "known"
    assert query(root, "SELECT len(repairs) FROM checks") == [(1,)]


def test_a_repaired_reproducer_is_saved_and_needs_no_repair_next_time(root, first):
    _, third = (night(root, version, {"Store": CRASH}) for version in "23")
    assert query(root, "SELECT len(repairs), hits FROM checks WHERE sweep = ?", third.id) == [(0, 3)]
    assert "Store" in Path(only(third)["flow"]).read_text()


def test_a_reproducer_that_diverges_stays_open_and_shows_its_step(root, first):
    lost = only(night(root, "2", {}))
    assert (lost["novelty"], lost["open"]) == ("not-checked", True)
    assert "at line" in lost["reason"] and "tapOn" in lost["reason"]
    assert only(night(root, "3", {"Save": CRASH}))["novelty"] == "known"  # the baseline's sweep was incomplete


def test_a_bug_that_comes_back_after_its_button_was_gone_is_regressed(root):
    night(root, "1", {"Help": None, "Export": CRASH})
    assert only(night(root, "2", {"Help": None}))["novelty"] == "not-checked"
    assert only(night(root, "3", {"Help": None}, channel="other"))["novelty"] == "not-checked"
    for _ in range(2):
        assert only(night(root, "4", {"Help": None, "Export": CRASH}, channel="pr"))["novelty"] == "regressed"


def test_a_late_retry_keeps_its_baseline_and_becomes_no_others(root):
    builds = {"a": {"Save": None}, "b": {"Save": CRASH}, "c": {"Save": CRASH}}
    statuses = [outcome_of(night(root, name, builds[name], commit=name)).exit_status for name in "abcba"]
    assert statuses == [0, 1, 0, 1, 0]
    assert only(night(root, "d", {"Save": CRASH}, channel="pr"))["novelty"] == "known"


def test_a_branch_that_goes_back_to_its_baselines_apk_passes(root):
    night(root, "1", {"Help": None})
    night(root, "2", {"Help": None, "Export": CRASH}, channel="pr")
    assert only(night(root, "1", {"Help": None}, channel="pr"))["novelty"] == "fixed"


def test_a_minor_loss_that_has_become_major_is_new(root):
    class Rename(ScriptedApp):
        def __init__(self, data, *, has_field):
            super().__init__(data)
            self.has_field, self.is_open, self.name = has_field, False, ""

        def render(self):
            if not self.is_open:
                return column(button("Rename", on_tap=partial(setattr, self, "is_open", True)))
            name = field(self.name, id="name", on_text=partial(setattr, self, "name"), enabled=self.has_field)
            return dialog(
                label("New name"), name, button("Cancel", on_tap=self.recreate), button("OK", on_tap=self.recreate)
            )

        def recreate(self):
            self.is_open, self.name = False, ""

    builds = {"1": {"has_field": False}, "2": {"has_field": True}}
    sweeps = [fake_sweep(root, lambda _: BuildsDevice(builds, Rename), version=v, budget="250ev") for v in "122"]
    findings = [next(row for row in outcome_of(sweep).listed if "rotation" in row["title"]) for sweep in sweeps]
    assert len({finding["finding"] for finding in findings}) == 1
    assert [(f["severity"], f["novelty"]) for f in findings] == [("minor", "new"), ("major", "new"), ("major", "new")]


def test_a_fixed_finding_that_diverges_is_not_reopened_but_can_regress(root, first):
    night(root, "2", {"Save": None})
    last = night(root, "2b", {})
    assert (only(last)["novelty"], only(last)["open"]) == ("not-checked", False)
    assert only(night(root, "3", {"Save": CRASH}))["novelty"] == "regressed"


def test_another_crash_on_the_way_goes_to_diagnosis_and_clears_nothing(root, first):
    second = night(root, "2", {"Save": "Main.check"})
    assert standings(second) == {"Main.check": "new", CRASH: "not-checked"}


def test_a_clean_replay_on_the_same_build_is_no_fix(root, first):
    again = only(night(root, "1", {"Save": None}))
    assert (again["novelty"], again["open"]) == ("new", True) and "very build" in again["reason"]


def test_a_crash_that_moved_to_another_route_is_known(root, first):
    assert only(night(root, "2", {"Save": None, "Sync": CRASH}))["novelty"] == "known"


class Counting(FakeDevice):
    """Says that `Main.save` exists, and that it never runs."""

    def method_names(self, app):
        return [f"{app.package}.{CRASH}()V"]


def test_a_guessed_repair_that_never_reaches_the_faulty_method_is_no_fix(root):
    def unnamed(text, method):
        def render(app):
            return column(button(text, on_tap=partial(app.press, method)))

        return lambda _: Counting(partial(type("App", (ButtonApp,), {"render": render}), buttons={}))

    fake_sweep(root, unnamed("Save", CRASH), version="1", budget="40ev", techniques="ape")
    second = only(fake_sweep(root, unnamed("Help", None), version="2", budget="40ev", techniques="ape"))
    assert second["novelty"] == "not-checked" and "may have gone elsewhere" in second["reason"]


def test_lost_data_is_known_while_its_assertion_fails_and_fixed_once_it_holds(root):
    builds = {"1": opener(), "2": opener(), "3": opener(fixed=True)}
    for version, device in builds.items():
        fake_sweep(root, device, version=version, budget="500ev" if version == "1" else "80ev")
    sql = "SELECT novelty FROM findings JOIN sweeps USING (sweep) WHERE kind = 'data-loss' ORDER BY started"
    assert query(root, sql) == [("new",), ("known",), ("fixed",)]


def test_a_flavour_that_is_its_own_base_has_its_own_history(root, first):
    assert only(night(root, "1", {"Save": CRASH}, channel="beta", base="beta"))["novelty"] == "new"


def test_a_sweep_that_never_ran_breaks_no_history(root, first):
    new_sweep(root, version="2")
    assert only(night(root, "3", {"Save": CRASH}))["novelty"] == "known"


def test_what_the_budget_leaves_out_is_not_checked_and_goes_first_next_time(root):
    night(root, "1", {"Save": CRASH, "Sync": "Main.sync"})
    second, third = (night(root, version, {"Save": None, "Sync": None}, budget="4ev") for version in "23")
    assert sorted(standings(second).values()) == ["fixed", "not-checked"]
    (late,) = (name for name, novelty in standings(second).items() if novelty == "not-checked")
    assert standings(third)[late] == "fixed"


def test_triage_silences_a_finding_until_it_is_called_a_bug(root, first):
    decide = partial(Decision, sweep=first.id, package=first.app.package, finding=only(first)["finding"])
    Store(root).decide(decide(decision="not-a-bug", decided=datetime.now(UTC)))
    other_channel = night(root, "1", {"Save": CRASH}, channel="beta")
    assert [(o.listed, o.exit_status) for o in map(outcome_of, (first, other_channel))] == [([], 0), ([], 0)]
    Store(root).decide(decide(decision="bug", decided=datetime.now(UTC)))
    assert outcome_of(first).exit_status == 1


def decide(sweep, decision, **more):
    finding = only(sweep)["finding"]
    made = Decision(
        sweep=sweep.id, package=sweep.app.package, finding=finding, decision=decision, decided=datetime.now(UTC), **more
    )
    Store(sweep.store_root).decide(made)


def test_a_retry_repeats_regressed_and_fixed(root, first):
    fixed = [only(night(root, "2", {"Save": None})) for _ in range(2)]
    assert [(finding["novelty"], finding["was_open"]) for finding in fixed] == [("fixed", True)] * 2
    back = [night(root, "3", {"Save": CRASH}) for _ in range(2)]
    assert [(only(sweep)["novelty"], outcome_of(sweep).exit_status) for sweep in back] == [("regressed", 1)] * 2


def test_another_apk_of_the_same_commit_is_the_same_build(root):
    builds = {"1": CRASH, "1-rebuilt": CRASH, "1-rebuilt-and-missed": None}
    sweeps = [night(root, version, {"Save": crash}, commit="3fa9c1") for version, crash in builds.items()]
    assert [only(sweep)["novelty"] for sweep in sweeps] == ["new", "new", "new"]
    assert query(root, "SELECT DISTINCT commit, base FROM sweeps") == [("3fa9c1", "main")]


def test_a_new_bug_that_cannot_be_checked_fails_until_it_is_marked_fixed(root):
    night(root, "1", {"Save": None})
    night(root, "2", {"Save": CRASH}, channel="pr")
    gone = night(root, "3", {}, channel="pr")
    assert (only(gone)["novelty"], outcome_of(gone).fails(only(gone))) == ("new", True)
    decide(gone, "fixed")
    assert (only(gone)["novelty"], outcome_of(gone).fails(only(gone))) == ("fixed", False)
    back = night(root, "4", {"Save": CRASH}, channel="pr")
    assert (only(back)["novelty"], only(back)["triage"], outcome_of(back).exit_status) == ("new", None, 1)


def test_the_budget_does_not_decide_whether_a_branch_has_fixed_its_bugs(root):
    night(root, "1", {"Save": None, "Sync": None})
    night(root, "2", {"Save": CRASH, "Sync": "Main.sync"}, channel="pr")
    fixed = night(root, "3", {"Save": None, "Sync": None}, channel="pr", budget="4ev")
    assert list(standings(fixed).values()) == ["fixed", "fixed"]


def test_a_fixed_bug_whose_flow_diverges_is_unguarded_until_a_person_edits_the_flow(root, first):
    night(root, "2", {"Save": None})
    lost = night(root, "3", {})
    assert only(lost)["unguarded"] and "unguarded" in write_reports(lost).with_name("summary.md").read_text()
    decide(lost, "bug", flow=f"appId: {lost.app.package}\n---\n- launchApp\n- tapOn: Keep\n")
    for version in "45":
        guarded = only(night(root, version, {"Help": None, "Keep": None}))
        assert (guarded["novelty"], guarded["unguarded"]) == ("fixed", False)
        assert "tapOn: Keep" in Path(guarded["flow"]).read_text()


def test_an_assertion_that_fails_on_the_baseline_for_another_reason_makes_nothing_known(root):
    class Form(ScriptedApp):
        def __init__(self, data, *, word, loses):
            super().__init__(data)
            self.word, self.loses, self.is_open = word, loses, False

        def render(self):
            if self.is_open:
                close = partial(setattr, self, "is_open", False)
                return dialog(label(self.word), button("Cancel", on_tap=close), button("OK", on_tap=close))
            return column(button("About", on_tap=partial(setattr, self, "is_open", True)))

        def recreate(self):
            self.is_open &= not self.loses

    builds = {"1": {"word": "Version one", "loses": False}, "2": {"word": "Another text", "loses": True}}
    sweeps = [fake_sweep(root, lambda _: BuildsDevice(builds, Form), version=v, budget="200ev") for v in builds]
    assert only(sweeps[1])["novelty"] == "new" and "even without" in only(sweeps[1])["baseline_reason"]


def test_a_sweep_whose_history_is_damaged_is_no_pass(root, first):
    for file in first.folder.rglob("findings.parquet"):
        file.write_bytes(b"cut")
    assert "history may lack findings" in outcome_of(night(root, "2", {"Save": None})).problems[0]


def test_a_moved_store_keeps_its_history(root, first):
    moved = shutil.copytree(root, root.with_name("it's [moved]"))
    shutil.rmtree(root)
    assert only(night(moved, "2", {"Save": None}))["novelty"] == "fixed"


def test_a_rerun_checks_the_same_findings_when_earlier_sweeps_are_gone(root, first):
    second = night(root, "2", {"Save": CRASH})
    shutil.rmtree(first.folder)
    local.rerun(second, [STAGES["recheck"]], ["replays=5"], Unwatched(), opener(ButtonApp, buttons={"Save": CRASH}))
    assert (only(second)["novelty"], query(root, "SELECT hits FROM checks")) == ("known", [(5,)])


def test_a_mapping_gives_readable_signatures_that_survive_renaming(root, tmp_path):
    findings = []
    for version, shrunk in enumerate("ab"):
        mapping = tmp_path / "mapping.txt"
        mapping.write_text(f"org.example.notes.Editor -> org.example.notes.{shrunk}:\n    void save() -> {shrunk}\n")
        findings.append(only(night(root, str(version), {"Save": f"{shrunk}.{shrunk}"}, mapping=str(mapping))))
    assert [(f["top_app_frame"], f["novelty"]) for f in findings] == [
        ("org.example.notes.Editor.save", "new"),
        ("org.example.notes.Editor.save", "known"),
    ]
    assert query(root, "SELECT bool_and(raw LIKE '%Editor.save%' AND shrunk NOT LIKE '%Editor%') FROM failures")[0][0]


def test_a_file_that_is_no_mapping_is_refused_before_the_store_is_made(root, tmp_path):
    (tmp_path / "notes.txt").write_text("hello")
    (tmp_path / "config.toml").write_text('mapping = "notes.txt"')
    with pytest.raises(BadInput, match="maps no class"):
        new_sweep(root, config=tmp_path / "config.toml")
    assert not root.exists()


def taps(root, sweep):
    sql = "SELECT DISTINCT arguments ->> '$.target.label' FROM steps WHERE action = 'tap' AND sweep = ?"
    return {label for (label,) in query(root, sql, sweep.id)}


def test_exploration_begins_with_what_earlier_nights_left_untried(tmp_path):
    names = [first + second for first in ("red", "blue", "pale", "dark") for second in ("fox", "owl", "elk", "cod")]
    (tmp_path / "afresh.toml").write_text("exploration.inherit = false")
    reached = {}
    for config in None, tmp_path / "afresh.toml":
        root = tmp_path / f"store-{config is None}"
        sweeps = [night(root, "1", dict.fromkeys(names), budget="14ev", config=config) for _ in range(2)]
        reached[config is None] = set().union(*(taps(root, sweep) for sweep in sweeps))
    assert reached[False] < reached[True] == set(names)


def test_the_mined_model_does_not_depend_on_earlier_sweeps(root):
    first, second = (fake_sweep(root, opener(fixed=True), budget="150ev") for _ in range(2))
    sql = "SELECT source, action, target, count FROM transitions WHERE sweep = ? ORDER BY ALL"
    before = query(root, sql, second.id)
    shutil.rmtree(first.folder)
    local.rerun(second, [STAGES["model-mining"]], [], Unwatched())
    assert before and query(root, sql, second.id) == before
