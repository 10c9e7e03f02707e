import os
from functools import partial

import pytest

from droidsweep.device.port import DeviceLost
from droidsweep.history.outcome import outcome_of
from droidsweep.runner import local, steps, workers
from droidsweep.runner.registry import STAGES
from droidsweep.store.store import Store
from droidsweep.store.views import open_views
from tests.support.fake_app import Crash, NotesApp
from tests.support.fake_device import FakeDevice
from tests.support.sweeps import Unwatched, fake_sweep, new_sweep, opener, query

pytestmark = pytest.mark.slow

EXPLORED = """
    SELECT unit, seq, action, arguments, tree_after FROM steps JOIN traces USING (trace)
    WHERE stage = 'exploration' ORDER BY trace, seq"""
STATES = "SELECT state, activity, trees FROM states ORDER BY ALL"


class Failing(FakeDevice):
    """Calls `fault` in place of its fortieth action."""

    def __init__(self, fault, settings):
        super().__init__()
        self.fault, self.actions = fault, 0

    def perform(self, *arguments, **options):
        self.actions += 1
        if self.actions == 40:
            self.fault()
        return super().perform(*arguments, **options)


def lose():
    raise DeviceLost("the cable came out")


def interrupt():
    raise KeyboardInterrupt


def die():
    os._exit(9)


def once(marker, fault):
    try:
        marker.touch(exist_ok=False)
    except FileExistsError:
        return
    fault()


def ape_sweep(root, open_device=None, **options):
    return fake_sweep(root, open_device, techniques="ape", **options)


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory):
    root = tmp_path_factory.mktemp("undisturbed") / "store"
    ape_sweep(root, workers=2)
    return query(root, EXPLORED)


def test_a_long_sweep_analyses_in_another_process_with_the_same_result(tmp_path, monkeypatch):
    ape_sweep(tmp_path / "short")
    here, work = set(), steps.work

    def noted(sweep, run, *rest):
        here.add(run.record.stage)
        work(sweep, run, *rest)

    monkeypatch.setattr(steps, "work", noted)
    monkeypatch.setattr(workers, "LONG_S", 0)
    assert not outcome_of(ape_sweep(tmp_path / "long")).problems
    assert "exploration" in here and "model-mining" not in here
    assert query(tmp_path / "long", STATES) == query(tmp_path / "short", STATES) != []


def test_a_sweep_finds_the_crash_and_fails(tmp_path):
    outcome = outcome_of(ape_sweep(tmp_path / "store", budget="4000ev"))  # enough for shortening to finish
    [finding] = [row for row in outcome.listed if row["top_app_frame"].endswith("SettingsActivity.export")]
    assert (finding["verdict"], finding["novelty"], finding["hits"], finding["tries"]) == ("verified", "new", 3, 3)
    assert finding["steps"] == 4
    assert (outcome.exit_status, outcome.sweep.status) == (1, "complete")


def test_the_fixed_app_passes_within_its_budget(tmp_path):
    outcome = outcome_of(ape_sweep(tmp_path / "store", opener(fixed=True)))
    assert (outcome.findings, outcome.exit_status) == ([], 0)
    assert 540 <= outcome.events <= 600


def test_another_seed_explores_otherwise(tmp_path, undisturbed):
    ape_sweep(tmp_path / "store", workers=2, seed=1)
    assert query(tmp_path / "store", EXPLORED) != undisturbed


def test_a_lost_device_costs_an_attempt_and_changes_nothing(tmp_path, undisturbed):
    root = tmp_path / "store"
    sweep = ape_sweep(root, partial(Failing, partial(once, tmp_path / "marker", lose)), workers=2)
    assert query(root, "SELECT error FROM attempts WHERE error NOT NULL") == [("DeviceLost: the cable came out",)]
    assert sweep.status == "complete"
    assert query(root, EXPLORED) == undisturbed


def test_a_dead_worker_changes_nothing(tmp_path, undisturbed):
    sweep = ape_sweep(tmp_path / "store", partial(Failing, partial(once, tmp_path / "marker", die)), workers=2)
    assert (tmp_path / "marker").exists()
    assert sweep.status == "complete"
    assert query(tmp_path / "store", EXPLORED) == undisturbed


def test_a_device_that_stays_lost_is_no_pass(tmp_path):
    outcome = outcome_of(ape_sweep(tmp_path / "store", partial(Failing, lose)))
    assert (outcome.exit_status, outcome.sweep.status) == (3, "partial")
    assert any("the cable came out" in problem for problem in outcome.problems)


def test_an_app_that_never_starts_is_no_pass(tmp_path):
    class Broken(NotesApp):
        def render(self):
            raise Crash("java.lang.IllegalStateException: no start", "MainActivity.onCreate")

    outcome = outcome_of(ape_sweep(tmp_path / "store", opener(Broken)))
    assert outcome.exit_status == 3
    assert "IllegalStateException: no start" in outcome.start_failure


def test_resuming_gives_what_an_undisturbed_sweep_gives(tmp_path):
    class Interrupter(Unwatched):
        def stage(self, name, wave, waves):
            if (name, wave) == ("exploration", 1):
                device.actions = 0

    device = Failing(interrupt, None)
    device.actions = 41
    sweep = new_sweep(tmp_path / "store", techniques="ape")
    with pytest.raises(KeyboardInterrupt):
        local.run_sweep(sweep, Interrupter(), lambda _: device)
    assert list(sweep.latest("exploration").commits()) == ["w0u0000"]
    assert outcome_of(sweep).exit_status == 3

    local.run_sweep(local.unfinished_sweep(Store(tmp_path / "store"), sweep.app), Unwatched(), opener())
    ape_sweep(tmp_path / "whole")
    assert sweep.status == "complete"
    assert query(tmp_path / "store", EXPLORED) == query(tmp_path / "whole", EXPLORED)


def test_a_rerun_needs_no_device_and_leaves_the_old_run_queryable(tmp_path):
    root = tmp_path / "store"
    sweep = ape_sweep(root)
    before, first = query(root, STATES), sweep.current()["model-mining"]
    local.rerun(sweep, [STAGES["model-mining"]], [], Unwatched(), None)
    assert query(root, STATES) == before != []

    local.rerun(sweep, [STAGES["model-mining"]], ["adaptive=false"], Unwatched(), None)
    assert query(root, STATES) != before
    assert query(root, "FROM refinements") == []
    assert open_views(Store(root), run=first).connection.execute(STATES).fetchall() == before


def test_a_rerun_marks_its_dependants_stale(tmp_path):
    root = tmp_path / "store"
    sweep = ape_sweep(root, budget="200ev")
    local.rerun(sweep, [STAGES["exploration"]], ["policy=random"], Unwatched(), opener())
    stale = dict(query(root, "SELECT stage || generation, stale FROM runs"))
    assert stale["exploration1"] and stale["model-mining1"] and stale["diagnosis1"]
    assert not stale["exploration2"]
    assert query(root, "SELECT count(DISTINCT run) FROM traces WHERE stage = 'exploration'") == [(1,)]
