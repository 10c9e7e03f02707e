import pytest

from droidsweep.device.embedded import sandbox
from droidsweep.device.embedded.device import API_LEVELS, EmbeddedDevice
from tests.support.probe import echo_server
from tests.support.system_phone import Phone


@pytest.fixture(scope="module", params=API_LEVELS)
def booted(request):
    with echo_server() as server:
        port = server.server_address[1]
        device = EmbeddedDevice(request.param, sandbox.Confinement(allow=(f"127.0.0.1:{port}",)))
        yield Phone(device, port)
        device.close()


@pytest.fixture
def phone(booted):
    return booted.reset()
