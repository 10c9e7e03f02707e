"""The app's own native libraries, as their makers publish them."""

from contextlib import closing

import pytest

from droidsweep.apk.load import load_app
from droidsweep.device.embedded.device import API_LEVELS, EmbeddedDevice
from droidsweep.failures.signature import signature_of
from droidsweep.gui import actions as a
from tests.support.native_app import native_app
from tests.support.screen_phone import ScreenPhone

pytestmark = pytest.mark.device


@pytest.fixture(scope="module")
def booted():
    with closing(EmbeddedDevice(API_LEVELS[-1])) as device:
        yield ScreenPhone(device, load_app(native_app()))


def limit(phone):
    return signature_of(phone.seen.failures[0], phone.app.package).device_limit


@pytest.mark.parametrize("store", ["mmkv", "sqlcipher", "sqlite", "realm"])
def test_a_row_outlasts_the_process_and_not_a_reset(phone, store):
    assert f"{store} 1" in phone.tap(store).texts
    assert f"{store} 2" in phone.perform(a.Stop()).perform(a.Launch()).tap(store).texts
    assert f"{store} 1" in phone.reset().tap(store).texts


@pytest.mark.parametrize(
    ("button", "reason"),
    [
        ("arm only", "libarm.so, but the app has no build of it for x86_64"),
        ("damaged", "libdamaged.so, but it is damaged"),
        ("lacking", "liblacking.so calls AAssetManager_openDir, which the embedded device lacks"),
    ],
)
def test_a_library_that_cannot_run_costs_only_its_screen(phone, button, reason):
    assert reason in limit(phone.tap(button, may_crash=True))
    assert "mmkv 1" in phone.perform(a.Launch()).tap("mmkv").texts


def test_a_native_crash_ends_the_app_and_not_the_device(phone):
    assert "its native code crashed in" in limit(phone.tap("mmkv").tap("wild pointer", may_crash=True))
    assert "mmkv 2" in phone.perform(a.Launch()).tap("mmkv").texts
