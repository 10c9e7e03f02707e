"""What `doctor APP.apk` says will run."""

import json
import shutil
import zipfile
from dataclasses import replace

import pytest
from typer.testing import CliRunner

from droidsweep.apk.load import load_app
from droidsweep.base.errors import BadInput
from droidsweep.cli.app import app as cli
from droidsweep.device.embedded import fit
from droidsweep.device.embedded.preparation import prepare
from tests.apk.test_load import DEX, ICON, SAMPLE, pack
from tests.support.apk_builder import link_resources

pytestmark = pytest.mark.device


def doctor(apk):
    done = CliRunner().invoke(cli, ["doctor", str(apk), "--json", "--store", str(apk.parent / "store")])
    return [f"{check['status']} {check['detail']}" for check in json.loads(done.stdout) if check["name"] == "app"]


def with_files(folder, *names):
    return pack(shutil.copy(SAMPLE, folder / "my app.apk"), dict.fromkeys(names, b""))


def declaring(folder, activity, application):
    (folder / "AndroidManifest.xml").write_text(
        '<manifest xmlns:android="http://schemas.android.com/apk/res/android" package="a.b">'
        f'<application {application}><activity android:name="{activity}">{ICON}</activity></application></manifest>'
    )
    link_resources(folder, apk := folder / "app.apk")
    with zipfile.ZipFile(apk, "a") as archive:
        archive.writestr("classes.dex", DEX)
    return apk


def test_a_plain_app_needs_no_adb(tmp_path):
    [line] = doctor(with_files(tmp_path))
    assert line.startswith("ok com.example.pantry") and "will run on API" in line


def test_each_library_is_loaded_or_lost(tmp_path):
    apk = with_files(tmp_path, "lib/x86_64/libboth.so", "lib/arm64-v8a/libboth.so", "lib/arm64-v8a/libarm.so")
    _, loaded, lost, command = doctor(apk)
    assert loaded.startswith("ok its native code (libboth.so) is loaded")
    assert "(libarm.so) is built only for arm64-v8a" in lost and "add x86_64 to its abiFilters" in lost
    assert f"`droidsweep sweep '{apk}' --device adb`" in command


def test_another_kind_of_machine_loads_no_library(monkeypatch):
    monkeypatch.setattr(fit.platform, "machine", lambda: "aarch64")
    [limit] = fit.limits(replace(load_app(SAMPLE), libraries=(("x86_64", "libown.so"),)))
    assert "(libown.so) is loaded only on Linux on x86-64" in limit


def test_flutter_needs_adb(tmp_path):
    first, *_, command = doctor(with_files(tmp_path, "lib/x86_64/libflutter.so"))
    assert first.startswith("note") and "built with Flutter" in first and "--device adb" in command


def test_a_packed_app_is_refused(tmp_path):
    apk = declaring(tmp_path, ".Hidden", 'android:name="stub.Unpacker"')
    assert doctor(apk)[0].startswith("problem a.b is packed or encrypted")
    with pytest.raises(BadInput, match="is packed"):
        prepare(load_app(apk), 28)


@pytest.mark.parametrize(
    ("activity", "application"),
    [
        (".Forgotten", ""),
        ("com.example.pantry.PantryActivity", 'android:name=".App"'),
        ("android.app.NativeActivity", 'android:name=".App"'),
    ],
)
def test_what_is_not_packed(tmp_path, activity, application):
    assert not load_app(declaring(tmp_path, activity, application)).is_packed
