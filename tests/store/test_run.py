import threading
from datetime import UTC, datetime

import pytest

from droidsweep.store.durable import Damaged
from droidsweep.store.log import Log
from droidsweep.store.records import Attempt, Commit, Output
from droidsweep.store.schema import METHODS, SCREENSHOTS, STEPS
from tests.support.sweeps import new_sweep


@pytest.fixture
def run(tmp_path):
    run = new_sweep(tmp_path / "store").open_run("exploration", 1, {}, [])
    run.plan_wave(0, [{}, {}], Output(), [])
    return run


def commit(run, unit, *names, pictures=()):
    writer = run.writer(unit, [METHODS, SCREENSHOTS])
    writer.extend(METHODS, enumerate(names))
    writer.extend(SCREENSHOTS, [(picture, picture.encode()) for picture in pictures])
    return run.commit(Commit(attempt=Attempt(unit=unit, started=datetime.now(UTC)), **dict(writer.finish())))


def names(run):
    return Log([run]).column("SELECT name FROM methods")


def test_competing_attempts_have_one_winner(run):
    won = {}
    threads = [threading.Thread(target=lambda n=n: won.update({n: commit(run, "w0u0000", n)})) for n in "abcdefgh"]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert len(won) == 8
    assert names(run) == [name for name, did in won.items() if did]
    assert len(names(run)) == 1


def test_an_attempt_without_a_commit_is_invisible(run):
    writer = run.writer("w0u0000", [METHODS])
    writer.add(METHODS, method=0, name="lost")
    writer.finish()
    assert names(run) == []


def test_sealing_compacts_in_unit_order_and_keeps_one_of_each_picture(run):
    commit(run, "w0u0001", "c", pictures=["y", "z"])
    commit(run, "w0u0000", "a", "b", pictures=["x", "y"])
    seal = run.close()
    assert seal.status == "complete"
    assert {file.table: file.rows for file in seal.files} == {"methods": 3, "screenshots": 3}
    assert names(run) == ["a", "b", "c"]


def test_a_missing_unit_makes_the_seal_partial_and_its_late_commit_invisible(run):
    commit(run, "w0u0000", "a")
    assert run.close().problems == ("unit w0u0001 did not finish",)
    commit(run, "w0u0001", "late")
    assert run.close().status == "partial"
    assert names(run) == ["a"]


def test_a_commit_after_the_next_wave_was_planned_is_invisible(run):
    commit(run, "w0u0000", "a")
    run.plan_wave(1, [], Output(), run.commits())
    commit(run, "w0u0001", "late")
    assert names(run) == ["a"]


def test_the_first_plan_stands(run):
    run.plan_wave(0, [{"other": 1}], Output(), [])
    assert [unit.task for unit in run.wave(0).units] == [{}, {}]


def test_a_claimed_or_committed_unit_is_not_claimed_again(run):
    unit = run.wave(0).units[0]
    with run.claim(unit) as first, run.claim(unit) as second:
        assert (first, second) == (True, False)
    commit(run, unit.name, "a")
    with run.claim(unit) as third:
        assert not third


def test_a_truncated_compacted_file_is_read_from_its_units(run):
    commit(run, "w0u0000", "a")
    commit(run, "w0u0001", "b")
    (run.folder / run.close().files[0].path).write_bytes(b"PAR1")
    assert names(run) == ["a", "b"]


def test_a_truncated_file_with_no_other_copy_is_named(run):
    commit(run, "w0u0000", "a")
    path = run.folder / run.close().files[0].path
    path.write_bytes(b"")
    with pytest.raises(Damaged, match=path.parent.name):
        Log([run]).require_intact()


def test_half_an_emoji_is_stored(run):
    commit(run, "w0u0000", "cut \ud83d")
    assert names(run) == ["cut ?"]


def test_a_stage_cannot_write_a_table_that_it_does_not_declare(run):
    with pytest.raises(TypeError, match="steps"):
        run.writer("w0u0000", [METHODS]).add(STEPS, trace="t")
