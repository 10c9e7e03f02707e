import errno
import os

import pytest
from filelock import FileLock

from droidsweep.history.outcome import outcome_of
from droidsweep.runner import local
from droidsweep.store.retention import Rule, collect
from droidsweep.store.store import Store
from tests.support.nights import ButtonApp, night, standings
from tests.support.sweeps import Unwatched, new_sweep, opener, query

pytestmark = pytest.mark.slow

CRASH = "Main.save"
NEWEST = Rule(keep=1, days=0)


@pytest.fixture
def root(tmp_path):
    return tmp_path / "store"


def files(root):
    return {path: path.stat().st_size for path in root.rglob("*") if path.is_file()}


def ids(root):
    return [sweep.id for sweep in Store(root).sweeps()]


def test_history_reads_the_same_after_old_sweeps_are_gone(root):
    night(root, "0", {"Save": CRASH, "Sync": "Main.sync"})
    baseline = night(root, "1", {"Save": CRASH, "Sync": "Main.sync"})
    last = night(root, "2", {"Save": CRASH, "Sync": None})
    findings, steps = outcome_of(last).findings, query(root, "FROM steps WHERE sweep = ?", last.id)
    done = collect(Store(root), NEWEST, dry_run=False)
    assert (ids(root), done.builds, len(list(root.glob("apks/*")))) == ([baseline.id, last.id], 1, 2)
    assert (outcome_of(last).findings, query(root, "FROM steps WHERE sweep = ?", last.id)) == (findings, steps)
    assert not outcome_of(last).problems
    third = night(root, "3", {"Save": CRASH, "Sync": "Main.sync"})
    assert standings(third) == {CRASH: "known", "Main.sync": "regressed"}


def test_a_retry_after_gc_has_the_same_baseline(root):
    night(root, "1", {"Save": CRASH, "Sync": None})
    for _ in range(3):
        assert standings(night(root, "2", {"Save": CRASH, "Sync": "Main.sync"})) == {CRASH: "known", "Main.sync": "new"}
        collect(Store(root), NEWEST, dry_run=False)
    assert len(ids(root)) == 2


def test_a_dry_run_reads_a_store_that_cannot_be_written(root, monkeypatch):
    for version in "123":
        night(root, version, {"Save": None}, budget="9ev")

    def refuse(*_, **__):
        raise PermissionError(errno.EACCES, "Permission denied")

    monkeypatch.setattr(FileLock, "acquire", refuse)  # root may write anywhere, so modes would not do
    assert len(collect(Store(root), NEWEST, dry_run=True).sweeps) == 1


def test_a_dry_run_removes_nothing_and_says_what_a_real_one_does(root):
    for version in "12":
        night(root, version, {"Save": CRASH})
    before = files(root)
    planned = collect(Store(root), NEWEST, dry_run=True)
    assert files(root) == before
    assert collect(Store(root), NEWEST, dry_run=False) == planned
    assert planned.leftovers and planned.bytes == sum(before.values()) - sum(files(root).values())
    assert collect(Store(root), NEWEST, dry_run=False).bytes == 0


def test_young_sweeps_and_other_channels_stay(root):
    sweeps = [night(root, "1", {}, channel=channel, budget="9ev") for channel in ("beta", "main", "main")]
    assert collect(Store(root), Rule(keep=1, days=1), dry_run=False).sweeps == []
    assert collect(Store(root), NEWEST, dry_run=False).sweeps == [sweeps[1].id]


def test_the_evidence_of_an_open_finding_stays(root):
    first, _, *rest = night(root, "1", {"Save": CRASH}), *(night(root, version, {}) for version in "234")
    done = collect(Store(root), NEWEST, dry_run=False)
    assert ids(root) == [sweep.id for sweep in (first, *rest)] and "refers to it" in done.spared[first.id]
    assert first.app.apks[0].exists()


def test_a_sweep_that_died_early_does_not_take_history_with_it(root):
    first = night(root, "1", {"Save": CRASH})
    with new_sweep(root, version="2").driven():
        pass
    collect(Store(root), NEWEST, dry_run=False)
    assert first.id in ids(root)


def test_nothing_that_a_running_sweep_reads_or_writes_is_touched(root):
    for version in "12":
        night(root, version, {"Save": CRASH})
    collected = []

    class Collecting(Unwatched):
        def add(self, tally):
            collected.append(collect(Store(root), NEWEST, dry_run=False))

    running = new_sweep(root, version="3", budget="60ev", techniques="ape")
    local.run_sweep(running, Collecting(), opener(ButtonApp, buttons={"Save": CRASH}))
    assert collected and not any(done.sweeps for done in collected)
    assert (standings(running), outcome_of(running).problems) == ({CRASH: "known"}, [])


def test_a_sweep_that_airflow_drives_counts_as_running_until_it_has_long_been_idle(root):
    old, *_ = (night(root, version, {"Save": None}, budget="9ev") for version in "012")
    queued = new_sweep(root, version="3")
    assert collect(Store(root), NEWEST, dry_run=True).sweeps == []
    os.utime(queued.folder / "sweep.json", (0, 0))
    assert collect(Store(root), NEWEST, dry_run=True).sweeps == [old.id]


def test_abandoned_attempts_go_and_the_sweep_still_resumes(root):
    class Interrupting(Unwatched):
        def stage(self, name, wave, waves):
            if (name, wave) == ("exploration", 2):
                raise KeyboardInterrupt

    sweep, device = new_sweep(root, budget="90ev", techniques="ape"), opener(ButtonApp, buttons={"Save": CRASH})
    with pytest.raises(KeyboardInterrupt):
        local.run_sweep(sweep, Interrupting(), device)
    attempt = sweep.latest("exploration").folder / "work" / "w2u0000.dead"
    attempt.mkdir()
    (attempt / "steps.parquet").write_bytes(b"half")
    assert collect(Store(root), NEWEST, dry_run=False).leftovers == 1 and not attempt.exists()
    local.run_sweep(sweep, Unwatched(), device)
    assert (standings(sweep), outcome_of(sweep).problems) == ({CRASH: "new"}, [])


def test_the_units_files_stay_while_a_compacted_one_is_damaged(root):
    sweep = night(root, "1", {})
    steps = query(root, "SELECT count(*) FROM steps")
    (compacted,) = sweep.folder.glob("exploration.1/sealed.*/steps.parquet")
    compacted.write_bytes(b"cut")
    collect(Store(root), NEWEST, dry_run=False)
    assert query(root, "SELECT count(*) FROM steps") == steps
