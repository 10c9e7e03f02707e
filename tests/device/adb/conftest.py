import contextlib

import pytest

from droidsweep.device.adb.pool import Pool
from droidsweep.device.port import Environment
from droidsweep.execute.session import Session
from tests.rig.fixtures import TIMING, notes_app, rig  # noqa: F401  pytest finds the fixture here
from tests.support.fake_device import FakeDevice, ListRecorder


@pytest.fixture
def app(tmp_path):
    return notes_app(tmp_path)


@pytest.fixture
def phone(rig, app):  # noqa: F811
    return rig.add(FakeDevice(), app)


@pytest.fixture
def begin(phone, app):
    """Opens a session on the phone, with the app freshly wiped."""
    with contextlib.ExitStack() as stack:

        def opened(timing=TIMING, **environment):
            device = stack.enter_context(contextlib.closing(Pool(timing).lease()))
            session = Session(device, app, Environment(**environment), ListRecorder())
            session.begin()
            return session

        yield opened


@pytest.fixture
def session(begin):
    return begin()
