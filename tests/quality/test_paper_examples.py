"""Each paper's motivating example, rebuilt in the sample app, is found by that paper's technique alone.

`test_sample.py` sweeps the twin with all five.
"""

import tomllib

import pytest

from droidsweep.apk.load import load_app
from droidsweep.cli.demo import is_planted, sample_file
from droidsweep.device.embedded.device import EmbeddedDevice
from droidsweep.history.outcome import outcome_of
from droidsweep.runner import local
from droidsweep.runner.config import load_settings
from droidsweep.store.store import Store
from tests.support.sweeps import Unwatched, query

pytestmark = pytest.mark.device

EVENTS = {"ape": 800, "appdoctor": 700, "apechecker": 30, "genie": 300, "odin": 1500}


class SharedDevice(EmbeddedDevice):
    """One JVM serves all the sweeps, as warming it up costs more than most of them."""

    def close(self):
        pass


@pytest.fixture(scope="module")
def device():
    yield (shared := SharedDevice(35))
    EmbeddedDevice.close(shared)


@pytest.mark.parametrize("technique", EVENTS)
def test_the_technique_alone_finds_its_example(technique, device, tmp_path):
    bugs = tomllib.loads(sample_file("planted.toml").read_text(encoding="utf-8"))["bug"]
    [example] = (bug for bug in bugs if bug.get("example") and bug["technique"] == technique)
    settings = load_settings(sample_file("demo.toml"), techniques=technique, budget=f"{EVENTS[technique]}ev")
    sweep = local.create_sweep(Store(tmp_path), load_app(sample_file("sample.apk")), settings)
    local.run_sweep(sweep, Unwatched(), lambda _: device)
    assert [found["technique"] for found in outcome_of(sweep).listed if is_planted(found, example)] == [technique]
    if technique == "ape":  # figure 3d: it tells the files apart
        assert query(tmp_path, "FROM refinements WHERE activity LIKE '%Recipes%' AND kind = 'action'")
