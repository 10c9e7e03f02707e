"""What any backend must do. To hold another one to it, add it to BACKENDS."""

import os
import tempfile
from contextlib import closing, contextmanager
from pathlib import Path

import pytest

from droidsweep.apk.load import load_app
from droidsweep.device.adb.backend import pool_of
from droidsweep.device.adb.pool import Pool
from droidsweep.device.embedded.device import EmbeddedDevice
from droidsweep.gui.actions import Fidelity
from droidsweep.pipeline.settings import Settings
from tests.rig.fixtures import TIMING, running_rig
from tests.support.apk_builder import app_or_skip
from tests.support.user import User


@contextmanager
def on_the_rig():
    with tempfile.TemporaryDirectory() as home, running_rig(home) as rig, closing(EmbeddedDevice(35)) as embedded:
        rig.add(embedded)
        with closing(Pool(TIMING).lease()) as device:
            yield device


# Each is a context manager that gives a device.
BACKENDS = {
    "embedded-28": lambda: closing(EmbeddedDevice(28)),
    "embedded-35": lambda: closing(EmbeddedDevice(35)),
    "adb-rig": on_the_rig,
}
if serial := os.environ.get("DROIDSWEEP_TEST_DEVICE"):
    BACKENDS["adb-yours"] = lambda: closing(pool_of(Settings(device=f"adb:{serial}")).lease())

# What docs/adb.md lists as missing over adb, by a part of the test's name.
NOT_OVER_ADB = ("approximate]", "approximate-", "the_gate", "first_entered", "saved_data", "enter_is_the_action_key")


def pytest_collection_modifyitems(config, items):
    """They are left out, and not skipped: a skip means that a tool is missing."""
    over_adb = [item for item in items if item.path.parent == Path(__file__).parent and "adb-" in item.name]
    left_out = [item for item in over_adb if any(part in item.name for part in NOT_OVER_ADB)]
    items[:] = [item for item in items if item not in left_out]
    config.hook.pytest_deselected(items=left_out)


@pytest.fixture(scope="session")
def app():
    return load_app(app_or_skip("contract"))


@pytest.fixture(scope="package", params=[pytest.param(name, marks=pytest.mark.device) for name in BACKENDS])
def device(request):
    with BACKENDS[request.param]() as device:
        yield device


@pytest.fixture
def user(device, app):
    return User(device, app)


@pytest.fixture(params=Fidelity)
def fidelity(request):
    """For actions that have two forms. Every backend has the faithful one."""
    return request.param
