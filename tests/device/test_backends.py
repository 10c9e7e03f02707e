import runpy
from dataclasses import replace
from types import SimpleNamespace

import pytest

from droidsweep.base.errors import BadInput
from droidsweep.device.backend import backend_of, require_known
from droidsweep.device.settings import DeviceSettings
from droidsweep.gui.actions import KINDS, Action, BoundAction, Fidelity
from tests.support.fake_device import fake_session


class Pinch(Action):
    kind = "pinch"


def embedded():
    return runpy.run_module("droidsweep.device.embedded.device")["EmbeddedDevice"](35).profile.supported


def adb():
    supported = runpy.run_module("droidsweep.device.adb.device")["_supported"]
    return supported(SimpleNamespace(serial="emulator-5554"), SimpleNamespace(api=35, is_phone=False))


@pytest.mark.filterwarnings("ignore:.*found in sys.modules")
@pytest.mark.parametrize("load", [embedded, adb])
def test_a_new_action_is_not_supported_until_a_backend_lists_it(monkeypatch, load):
    monkeypatch.setitem(KINDS, Pinch.kind, Pinch)
    session = fake_session()
    session.device.profile = replace(session.device.profile, supported=load())
    session.begin()
    assert ("tap", Fidelity.FAITHFUL) in session.device.profile.supported
    with pytest.raises(BadInput, match="has no faithful pinch"):
        session.perform(BoundAction(Pinch()))


@pytest.mark.parametrize(("name", "has_pool"), [("Embedded", False), ("adb", True), (" ADB:a,b", True)])
def test_a_backend_is_found_by_its_name(name, has_pool):
    settings = DeviceSettings(device=name)
    require_known(settings)
    assert (backend_of(settings).name, backend_of(settings).has_pool) == (settings.backend, has_pool)


@pytest.mark.parametrize("name", ["pixel", "embedded:a", "adb:", "..port"])
def test_an_unknown_device_is_refused(name):
    with pytest.raises(BadInput, match="unknown device"):
        require_known(DeviceSettings(device=name))
