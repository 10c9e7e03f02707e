"""A restart that keeps the app's classes is as clean as one that loads them again."""

from contextlib import closing

import pytest

from droidsweep.apk.load import load_app
from droidsweep.device.embedded.device import EmbeddedDevice
from droidsweep.device.port import Environment
from droidsweep.failures.signature import signature_of
from droidsweep.gui.actions import Kill, Launch
from tests.support.apk_builder import app_or_skip
from tests.support.user import User

pytestmark = pytest.mark.device

COLD = Environment(cold=True)
CLEAN = "1 1 1 1 1 1 1"


@pytest.fixture(scope="module")
def app():
    return load_app(app_or_skip("stateful"))


@pytest.fixture(scope="module")
def device():
    with closing(EmbeddedDevice(35)) as device:
        yield device


def status_after(user, *taps):
    user.tap(*taps)
    return user.status


@pytest.mark.parametrize(
    ("taps", "status"),
    [
        ((), CLEAN),
        (("Initialise",), "parent interface child by-name by-field Sent"),
        (("Enums",), "true true true true"),
        (("Contend",), "initialised"),
        (("Drop a cursor",), "forgotten"),
    ],
)
def test_every_start_is_clean(device, app, taps, status):
    starts = [Environment()] * 3 + [COLD, Environment()]
    assert [status_after(User(device, app, env), *taps) for env in starts] == [status] * len(starts)


def test_a_new_process_within_a_run_is_clean(device, app):
    user = User(device, app)
    user.do(Kill())
    user.do(Launch())
    assert user.status == CLEAN


def test_only_a_cold_start_loads_the_classes_again(device, app):
    warm, cold = ({status_after(User(device, app, env), "Loader") for _ in range(3)} for env in (Environment(), COLD))
    assert (len(warm), len(cold - warm)) == (1, 3)


@pytest.mark.parametrize("button", ["Break", "Break twice"])
def test_an_initialiser_fails_in_each_process_as_it_does_cold(device, app, button):
    [first], [second], [cold] = (User(device, app, env).tap(button).failures for env in (Environment(),) * 2 + (COLD,))
    assert first.raw == second.raw
    assert signature_of(first, app.package) == signature_of(cold, app.package)
    assert "Stateful$Broken.<clinit>" in first.raw


def test_an_app_whose_warm_runs_differ_falls_back_to_cold(app):
    with closing(EmbeddedDevice(35)) as device:
        seen = [status_after(User(device, app), "Leak") for _ in range(5)]
    assert seen == ["clean", "leaked", "clean", "clean", "clean"]
