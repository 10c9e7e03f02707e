"""Every technique under the real scheduler, on two devices of the adb rig."""

import contextlib
from types import SimpleNamespace

import pytest

from droidsweep.cli.demo import sample_file
from droidsweep.device.embedded.device import EmbeddedDevice
from droidsweep.device.embedded.sandbox import Confinement
from droidsweep.store.store import Store
from tests.rig.fixtures import running_rig
from tests.support.airflow import Api, free_port, started
from tests.support.command import COMMAND, ENVIRONMENT, wait_for
from tests.support.sweeps import query

pytestmark = pytest.mark.device

SETTINGS = """
budget = "700ev"
techniques = "ape,genie,odin"
weights = {exploration = 1, weighted-exploration = 0.8, seed-generation = 0.6, input-calibration = 0.4}
adb = {quiet = 0, timeout = 300, settle = 60}
seed-generation = {length = 6}
"""
ROWS = {
    "model-mining": "transitions",
    "seed-generation": "seeds",
    "mutant-execution": "mutant_runs",
    "input-calibration": "inputs",
    "clustering": "beliefs",
    "diagnosis": "findings",
}


@pytest.fixture(scope="module")
def chain(tmp_path_factory):
    pytest.importorskip("airflow", reason="Airflow is not installed")
    folder, port = tmp_path_factory.mktemp("chain"), free_port()
    (folder / "app.toml").write_text(SETTINGS)
    (folder / "nightly.toml").write_text('host = [{device = "adb", slots = 2}]')
    store, log = folder / "store", folder / "log"
    command = [*COMMAND, "airflow", "--config", folder / "nightly.toml", "--port", port, "--store", store]
    with contextlib.ExitStack() as stack:
        devices = [stack.enter_context(contextlib.closing(EmbeddedDevice(35, Confinement((), False)))) for _ in "ab"]
        rig = stack.enter_context(running_rig(tmp_path_factory.mktemp("adb")))
        serials = {rig.add(device).serial for device in devices}
        process = stack.enter_context(started(command, log, env=ENVIRONMENT | rig.server.variables))
        wait_for(lambda: "Ctrl-C" in log.read_text() or process.poll() is not None, "Airflow")
        assert process.poll() is None, log.read_text()
        api = Api(port, folder / "store-airflow")
        options = {"apk": str(sample_file("sample.apk")), "config": str(folder / "app.toml")}
        run = api.trigger("droidsweep_sweep_adb", device=f"adb:{','.join(serials)}", **options)
        yield SimpleNamespace(api=api, store=store, serials=serials, end=api.ending(run))


@pytest.mark.parametrize(("stage", "table"), ROWS.items())
def test_each_stage_produces_rows(chain, stage, table):
    assert chain.end == "success"
    count = f"SELECT count(*) FROM raw.{table} JOIN runs USING (run) WHERE runs.stage = ?"
    assert query(chain.store, count, stage)[0][0] > 0


def test_device_stages_are_sharded_over_both_devices(chain):
    used = dict(query(chain.store, "SELECT stage, count(DISTINCT serial) FROM traces GROUP BY stage"))
    assert {serial for (serial,) in query(chain.store, "SELECT DISTINCT serial FROM traces")} == chain.serials
    assert max(used[stage] for stage in ("seed-generation", "mutant-execution", "extension")) == 2


def test_the_rerun_dag_clusters_again_with_no_device(chain):
    run = chain.api.trigger("droidsweep_rerun_adb", stage="clustering", set=["threshold=2"])
    assert chain.api.ending(run) == "success"
    assert {task["pool"] for task in chain.api.tasks(run) if task["state"] != "skipped"} == {"default_pool"}
    record = Store(chain.store).sweep().current()["clustering"].record
    assert (record.generation, record.params["threshold"]) == (2, 2)
