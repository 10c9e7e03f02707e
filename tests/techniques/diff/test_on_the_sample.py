"""Real builds of the sample app, on the embedded device."""

import runpy
import shutil
from contextlib import closing

import pytest

from droidsweep.apk.load import load_app
from droidsweep.cli.demo import sample_file
from droidsweep.device.embedded.device import EmbeddedDevice
from droidsweep.device.port import Environment
from droidsweep.gui.actions import Launch, Rotate, SetFontScale, Stop
from droidsweep.techniques.diff.code import Code, changed_methods, changed_resources
from tests.support.apk_builder import NO_AAPT, app_or_skip
from tests.support.command import as_json
from tests.support.user import User

FIXED, NEXT = sample_file("sample-fixed.apk"), sample_file("sample-next.apk")
ONLY_RENAME = "-dontoptimize\n-dontshrink\n-repackageclasses %s\n"


def methods_between(old, new):
    return list(changed_methods(Code(load_app(old), None), Code(load_app(new), None)))


def renamed(name, package):
    if not shutil.which("aapt"):
        pytest.skip(NO_AAPT)
    return runpy.run_path(str(sample_file("build.py")))["build"](name, ONLY_RENAME % package)


def test_only_the_edited_methods_and_resources_differ():
    classes = {change.source_name.split(".")[3].partition("$")[0] for change in methods_between(FIXED, NEXT)}
    assert classes == {"AboutActivity", "Database", "ShoppingActivity"}
    resources = [change.name for change in changed_resources(load_app(FIXED), load_app(NEXT))]
    assert resources == ["resources.arsc", "string/use_one"]


def test_a_changed_manifest_is_a_changed_resource():
    assert "AndroidManifest.xml" in [
        change.name for change in changed_resources(load_app(FIXED), load_app(app_or_skip("hybrid")))
    ]


@pytest.mark.device
def test_the_demo_finds_each_planted_change_once(tmp_path):
    result = as_json("demo", "--diff", "--store", tmp_path)
    assert sorted(finding["severity"] for finding in result["findings"]) == ["major", "major", "major", "minor"]
    assert result["changed_methods"] and all(method["reached"] for method in result["changed_methods"])
    dead = next(finding for finding in result["findings"] if "nothing happens" in finding["title"])
    assert "ShoppingActivity" in dead["evidence"]


@pytest.mark.device
def test_an_upgrade_leaves_the_phone_as_it_is():
    old, new = load_app(sample_file("sample.apk")), load_app(FIXED)
    with closing(EmbeddedDevice(35)) as device:
        user = User(device, old)
        upright = user.seen.tree
        for action in Rotate("landscape"), SetFontScale(130), Stop(), Launch():
            user.do(action)
        assert device.upgrade(new).tree == user.seen.tree != upright
        device.reset(old, Environment())
        assert device.upgrade(new).tree == upright


@pytest.mark.device
def test_renaming_by_r8_is_no_change(tmp_path):
    one = renamed("sample-fixed.apk", "one")
    assert 0 < len(methods_between(one, renamed("sample-next.apk", "other"))) <= 8
    flags = "--techniques", "diff,upgrade", "--budget", "400ev", "--workers", 1, "--store", tmp_path
    result = as_json("sweep", one, "--against", FIXED, *flags)
    assert result["findings"] == [] and "steps compared" in result["effort"]["diff"]
