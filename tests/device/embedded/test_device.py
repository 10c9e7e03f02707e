from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

from droidsweep.apk.load import load_app
from droidsweep.base.errors import BadInput
from droidsweep.device.embedded.device import API_LEVELS, EmbeddedDevice, default_api, prepare
from droidsweep.gui.actions import Tap, Wait
from tests.support.apk_builder import app_or_skip, link_resources
from tests.support.fake_device import APP
from tests.support.user import User


@pytest.mark.parametrize(("min_sdk", "target_sdk", "api"), [(3, 11, 28), (21, 28, 28), (21, 29, 35), (30, 37, 35)])
def test_the_default_level_suits_the_app(min_sdk, target_sdk, api):
    assert default_api(replace(APP, min_sdk=min_sdk, target_sdk=target_sdk)) == api


@pytest.mark.parametrize(("min_sdk", "remedy"), [(30, "--api 35"), (36, "--device adb")])
def test_a_level_below_the_apps_minimum_is_refused(min_sdk, remedy):
    with pytest.raises(BadInput, match=remedy):
        prepare(replace(APP, min_sdk=min_sdk), 28)


@pytest.mark.device
def test_racing_threads_and_the_date_repeat_across_resets_and_jvms():
    app, statuses = load_app(app_or_skip("contract")), []
    for _ in range(2):
        with closing(EmbeddedDevice(28)) as device:
            for _ in range(3):
                user = User(device, app)
                user.tap("Work", "Race")
                statuses.append(user.status)
    assert statuses[0].startswith("01234567 ")
    assert set(statuses) == {statuses[0]}


@pytest.mark.device
def test_without_settling_delayed_work_stays_pending():
    with closing(EmbeddedDevice(28)) as device:
        user = User(device, load_app(app_or_skip("contract")))
        user.tap("Faults")
        hurried = user.on("Dead window", Tap, settle=False)
        assert (hurried.settled, hurried.failures) == (False, ())
        assert user.do(Wait(0)).failures


@pytest.mark.device
@pytest.mark.parametrize("api", API_LEVELS)
def test_a_splits_resources_are_used(tmp_path, api):
    options = ("--split", "xhdpi")
    base = load_app(app_or_skip("split", aapt_options=options))
    link_resources(Path(__file__).parents[2] / "apps" / "split", tmp_path / "app.apk", options)
    [split] = tmp_path.glob("app_*.apk")
    with closing(EmbeddedDevice(api)) as device:
        assert User(device, replace(base, apks=(*base.apks, split))).texts == ["from the split"]
