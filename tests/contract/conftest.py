"""What any backend must do. To hold another one to it, add it to BACKENDS."""

from contextlib import closing

import pytest

from droidsweep.apk.load import load_app
from droidsweep.device.embedded.device import EmbeddedDevice
from droidsweep.gui.actions import Fidelity
from tests.support.apk_builder import app_or_skip
from tests.support.user import User

# Each is a context manager that gives a device.
BACKENDS = {
    "embedded-28": lambda: closing(EmbeddedDevice(28)),
    "embedded-35": lambda: closing(EmbeddedDevice(35)),
}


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
