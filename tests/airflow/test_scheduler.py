"""The DAGs under the real scheduler that `droidsweep airflow` starts."""

import ipaddress
import itertools
from types import SimpleNamespace

import psutil
import pytest

from droidsweep.cli.demo import sample_file
from droidsweep.store.store import Store
from tests.support.airflow import Api, family, free_port, started
from tests.support.command import COMMAND, ENVIRONMENT, as_json, wait_for
from tests.support.sweeps import query

pytestmark = pytest.mark.device

SETTINGS = 'budget = "200ev"\nworkers = 2\nseed = 3\ntechniques = "ape"\n'
NIGHTLY = f"""
schedule = "0 0 29 2 *"
host = [{{slots = 1}}]
app = [
  {{name = "buggy", apk = '{sample_file("sample.apk")}', config = "app.toml"}},
  {{name = "twin", apk = '{sample_file("sample.apk").parent}/*-fixed.apk', config = "app.toml", channel = "twin"}},
]
"""
STEPS = """
    SELECT stage, unit, seq, action, arguments, tree_after FROM steps JOIN traces USING (sweep, trace)
    WHERE sweep = ? ORDER BY stage, trace, seq"""


@pytest.fixture(scope="module")
def airflow(tmp_path_factory):
    pytest.importorskip("airflow", reason="Airflow is not installed")
    folder, port = tmp_path_factory.mktemp("scheduler"), free_port()
    (folder / "app.toml").write_text(SETTINGS)
    (folder / "nightly.toml").write_text(NIGHTLY)
    store, log = folder / "store", folder / "log"
    command = [*COMMAND, "airflow", "--config", folder / "nightly.toml", "--port", port, "--store", store]
    with started(command, log, env=ENVIRONMENT) as process:
        wait_for(lambda: "Ctrl-C" in log.read_text() or process.poll() is not None, "Airflow")
        assert process.poll() is None, log.read_text()
        api = Api(port, folder / "store-airflow")
        night = api.trigger("droidsweep_nightly")
        yield SimpleNamespace(api=api, store=store, folder=folder, process=process, night=night, end=api.ending(night))
        services = family(process)
        process.terminate()
        assert process.wait() == 0
        assert psutil.wait_procs(services, timeout=30)[1] == []


def test_the_nightly_dag_sweeps_both_apps_within_its_pool(airflow):
    assert airflow.end == "success"
    assert query(airflow.store, "SELECT channel, status FROM sweeps ORDER BY 1") == [
        ("main", "complete"),
        ("twin", "complete"),
    ]
    tasks = [task for task in airflow.api.tasks(airflow.night) if task["state"] == "success"]
    spans = sorted((task["start_date"], task["end_date"]) for task in tasks if task["pool"] == "droidsweep_embedded")
    assert len(spans) >= 6
    assert all(end <= start for (_, end), (start, _) in itertools.pairwise(spans))


def test_airflow_and_the_command_line_agree(airflow):
    [(theirs,)] = query(airflow.store, "SELECT sweep FROM sweeps WHERE channel = 'main'")
    store = airflow.folder / "cli"
    config = airflow.folder / "app.toml"
    ours = as_json("sweep", sample_file("sample.apk"), "--config", config, "--store", store, status=1)["sweep"]
    assert query(store, STEPS, ours) == query(airflow.store, STEPS, theirs) != []
    keys = "SELECT finding FROM findings WHERE sweep = ? ORDER BY 1"
    assert query(store, keys, ours) == query(airflow.store, keys, theirs) != []


def test_a_stage_that_fails_fails_the_run_and_leaves_a_partial_report(airflow):
    sweep = Store(airflow.store).sweep()
    for steps in sweep.current()["exploration"].folder.rglob("steps.parquet"):
        steps.write_bytes(b"")
    run = airflow.api.trigger("droidsweep_rerun", stage="model-mining")
    assert airflow.api.ending(run) == "failed"
    assert sweep.status == "partial"
    assert "incomplete" in next(sweep.folder.rglob("*.html")).read_text().lower()


def test_it_listens_on_loopback_only(airflow):
    listening = [c.laddr for p in family(airflow.process) for c in p.net_connections() if c.status == "LISTEN"]
    assert listening
    assert all(ipaddress.ip_address(address.ip).is_loopback for address in listening)
