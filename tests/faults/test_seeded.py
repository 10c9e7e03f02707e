"""Faults at seeded random points. Nothing committed is lost, damage is named, and no run passes falsely."""

import errno
import os
import shutil
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from random import Random

import psutil
import pytest

from droidsweep.apk.load import load_app
from droidsweep.base.errors import BadInput
from droidsweep.cli.demo import sample_file
from droidsweep.history.outcome import outcome_of
from droidsweep.runner import devices, local
from droidsweep.runner.config import load_settings
from droidsweep.store.store import Store
from droidsweep.store.sweep import Sweep
from tests.support.command import ENVIRONMENT, ROOT
from tests.support.dying import failing_at
from tests.support.fake_device import FakeDevice
from tests.support.sweeps import Unwatched, fake_sweep, new_sweep, opener, query

pytestmark = pytest.mark.slow

FLAGS = {"techniques": "ape", "budget": "400ev"}
STEPS = """
    SELECT stage, unit, seq, action, arguments, tree_after FROM steps JOIN traces USING (trace)
    WHERE traces.sweep = ? ORDER BY stage, trace, seq"""


def result_of(sweep):
    outcome = outcome_of(Sweep(sweep.folder))
    findings = [(row["finding"], row["verdict"], row["steps"]) for row in outcome.findings]
    return outcome.exit_status, findings, query(sweep.store_root, STEPS, sweep.id)


def committed(sweep):
    return {(run.id, unit): commit for run in sweep.runs() for unit, commit in run.commits().items()}


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory):
    sweep = fake_sweep(tmp_path_factory.mktemp("undisturbed") / "store", **FLAGS)
    result = result_of(sweep)
    assert result[0] == 1
    return sweep, result


def survives(sweep, faults):
    """Each fault ends one go at the sweep, and the next resumes it."""
    kept = {}
    for fault in faults:
        fault()
        assert committed(sweep).items() >= kept.items()
        kept = committed(sweep)
        assert sweep.status == "partial" and sweep.problems()
    assert kept
    local.run_sweep(sweep, Unwatched(), opener())
    assert committed(sweep).items() >= kept.items()
    return result_of(sweep)


def test_the_process_is_killed_again_and_again(tmp_path, undisturbed):
    sweep, rng = new_sweep(tmp_path / "store", **FLAGS), Random(1)

    def kill(write):
        command = [sys.executable, "-m", "tests.support.dying", sweep.folder, str(write)]
        assert subprocess.run(command, cwd=ROOT, env=ENVIRONMENT).returncode == -signal.SIGKILL

    assert survives(sweep, [partial(kill, rng.randint(20, 50)) for _ in range(3)]) == undisturbed[1]


def test_the_disk_is_full_again_and_again(tmp_path, undisturbed):
    sweep, rng = new_sweep(tmp_path / "store", **FLAGS), Random(2)

    def no_space():
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    def fill(write):
        with pytest.MonkeyPatch.context() as patch, pytest.raises(OSError, match="No space left"):
            failing_at(write, no_space, patch.setattr)
            local.run_sweep(sweep, Unwatched(), opener())

    assert survives(sweep, [partial(fill, rng.randint(5, 30)) for _ in range(8)]) == undisturbed[1]


class Mortal(FakeDevice):
    """Kills its worker at an action, unless one has died already."""

    def __init__(self, marker, fatal, settings):
        super().__init__()
        self.marker, self.fatal = marker, fatal

    def perform(self, *arguments, **options):
        if len(self.performed) == self.fatal and not self.marker.exists():
            self.marker.touch()
            os.kill(os.getpid(), signal.SIGKILL)
        return super().perform(*arguments, **options)


def test_a_worker_is_killed(tmp_path):
    mortal = partial(Mortal, tmp_path / "died", Random(3).randint(50, 140))
    sweep = fake_sweep(tmp_path / "store", mortal, workers=2, **FLAGS)
    assert (tmp_path / "died").exists() and sweep.status == "complete"
    once = "SELECT count(*), count(DISTINCT unit) FROM attempts WHERE stage = 'exploration' AND error IS NULL"
    assert query(sweep.store_root, once) == [(6, 6)]


@pytest.mark.device
def test_the_jvm_is_killed(tmp_path):
    app, fatal = load_app(sample_file("sample-fixed.apk")), Random(4).randint(20, 60)
    settings = devices.prepare(load_settings(budget="90ev", techniques="ape", workers=1), app)
    sweep, others = local.create_sweep(Store(tmp_path), app, settings), set(psutil.Process().children(recursive=True))
    actions = iter(range(1000))

    def open_device(settings):
        device = devices.open_device(settings)
        perform = device.perform

        def after_a_kill(*arguments, **options):
            if next(actions) == fatal:
                ours = set(psutil.Process().children(recursive=True)) - others
                next(child for child in ours if child.name() == "java").kill()
            return perform(*arguments, **options)

        device.perform = after_a_kill
        return device

    local.run_sweep(sweep, Unwatched(), open_device)
    [(error,)] = query(tmp_path, "SELECT error FROM attempts WHERE error NOT NULL")
    outcome = outcome_of(sweep)
    assert error.startswith("DeviceLost") and (outcome.exit_status, outcome.findings) == (0, [])
    assert 80 <= outcome.events <= 92


@pytest.mark.parametrize("filler", [b"", b"\0"], ids=["cut off", "zeroed"])
def test_a_parquet_file_loses_its_end(tmp_path, undisturbed, filler):
    rng, statuses = Random(5), set()
    sweep = Sweep(shutil.copytree(undisturbed[0].store_root, tmp_path / "store") / "sweeps" / undisturbed[0].id)
    sealed = [run.folder / file.path for run in sweep.runs() for file in run.seal.files]
    for path in [path for path in sealed if path.stem in ("findings", "steps")] + rng.sample(sealed, 2):
        whole = path.read_bytes()
        kept = rng.randrange(len(whole))
        path.write_bytes(whole[:kept] + filler * (len(whole) - kept))
        outcome = outcome_of(Sweep(sweep.folder))
        statuses.add(outcome.exit_status)
        if outcome.exit_status == 3:
            assert any(str(path) in problem for problem in outcome.problems)
        else:  # the units' own files stood in
            assert (len(outcome.findings), outcome.events) == tuple(map(len, undisturbed[1][1:]))
        path.write_bytes(whole)
    assert statuses == {1, 3}


def test_two_sweeps_share_a_store_but_two_drivers_no_sweep(tmp_path, undisturbed):
    sweeps = [new_sweep(tmp_path / "store", channel=channel, **FLAGS) for channel in ("main", "beta")]
    with sweeps[0].driven(), pytest.raises(BadInput, match="another process"):
        local.run_sweep(Sweep(sweeps[0].folder), Unwatched(), opener())
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(lambda sweep: local.run_sweep(sweep, Unwatched(), opener()), sweeps))
    assert list(map(result_of, sweeps)) == [undisturbed[1]] * 2
