import contextlib
import subprocess

import psutil
import pytest

from droidsweep.cli.demo import sample_file
from droidsweep.store.store import Store
from tests.support.command import COMMAND, ENVIRONMENT, as_json, wait_for
from tests.support.sweeps import query

pytestmark = pytest.mark.device


def is_gone(process):
    with contextlib.suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


def test_a_killed_sweep_leaves_no_process_and_resumes_without_losing_or_doubling_a_trace(tmp_path):
    store, apk = tmp_path / "store", sample_file("sample-fixed.apk")
    flags = ["--budget", "600ev", "--techniques", "ape", "--workers", "2", "--store", store]
    with subprocess.Popen([*COMMAND, "sweep", apk, *flags], env=ENVIRONMENT, stderr=subprocess.DEVNULL) as process:
        wait_for(lambda: any(store.glob("sweeps/*/exploration.1/claims/w1*")), "the second wave", 900, every=0.02)
        children = psutil.Process(process.pid).children(recursive=True)
        assert "java" in [child.name() for child in children]
        process.kill()
    wait_for(lambda: all(map(is_gone, children)), "the workers and their JVMs to end", 60)

    for (view,) in query(store, "SHOW TABLES"):
        query(store, f"FROM {view}")
    assert query(store, "SELECT status FROM sweeps") == [("partial",)]
    run = Store(store).sweep().latest("exploration").id
    kept = as_json("sql", "SELECT trace, steps FROM traces", "--run", run, "--store", store)

    assert as_json("sweep", apk, "--resume", "--store", store)["status"] == "complete"
    traces = query(store, "SELECT trace, steps FROM traces")
    assert kept
    assert {tuple(row.values()) for row in kept} < set(traces)
    assert len(dict(traces)) == len(traces)
    assert query(store, "SELECT count(*), count(DISTINCT unit) FROM attempts WHERE stage = 'exploration'") == [(6, 6)]
    assert 540 <= sum(steps for _, steps in traces) <= 610
