"""Leases, refusals, outages and AVDs."""

import contextlib
import os
import subprocess
import sys
import types

import psutil
import pytest
from typer.testing import CliRunner

from droidsweep.base.errors import BadInput
from droidsweep.cli.app import app as cli
from droidsweep.cli.demo import sample_file
from droidsweep.device.adb import lease as lease_module
from droidsweep.device.adb.pool import NoneFree, Pool
from droidsweep.device.port import DeviceLost, Environment
from droidsweep.device.settings import Adb
from droidsweep.gui import actions as a
from droidsweep.gui.actions import BoundAction
from droidsweep.pipeline.settings import Settings
from droidsweep.runner import devices
from tests.rig.fixtures import TIMING
from tests.rig.phone import SETTINGS
from tests.rig.server import until
from tests.support.command import ROOT
from tests.support.fake_device import FakeDevice, act

pytestmark = pytest.mark.slow


def refusal(tmp_path, *words):
    """The one line with which a sweep of the sample app is refused."""
    store = tmp_path / "store"
    done = CliRunner().invoke(cli, ["sweep", str(sample_file("sample.apk")), "--store", str(store), *words])
    assert (done.exit_code, store.exists()) == (2, False), done.output
    [line] = done.stderr.splitlines()
    return line


@pytest.mark.parametrize("flag", ["--device", "--confirm-on"])
def test_no_device_is_refused(rig, tmp_path, flag):
    assert "adb lists no device; start an emulator" in refusal(tmp_path, flag, "adb")
    assert "R58M is not connected; check the serial" in refusal(tmp_path, flag, "ADB:R58M")
    assert "unknown device 'adb:'" in refusal(tmp_path, flag, "adb:")


@pytest.mark.parametrize(
    ("options", "faults", "words"),
    [
        ({"state": "offline"}, {}, "is offline; plug it in again"),
        ({"state": "unauthorized"}, {}, "is unauthorised; unlock it and accept"),
        ({}, {"booted": False}, "has not finished booting"),
        ({"api": 22}, {}, "use a device with API 24"),
        ({"physical": True}, {}, "is a physical device, and a sweep wipes"),
        ({}, {"other_client": True}, "another automation client"),
        ({}, {"install_error": "Failure [INSTALL_FAILED_NO_MATCHING_ABIS: res=-113]\n"}, "another processor"),
        ({}, {"install_error": "Failure [INSTALL_FAILED_UPDATE_INCOMPATIBLE: no]\n"}, "uninstall com.example.pantry"),
        ({}, {"install_error": "Failure [INSTALL_FAILED_OLDER_SDK: newer sdk]\n"}, "use a newer device"),
        ({}, {"install_error": "Failure [INSTALL_FAILED_INSUFFICIENT_STORAGE]\n"}, "out of space"),
        ({}, {"free_bytes": 1024}, "out of space"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_a_device_that_cannot_be_used_is_named_with_the_remedy(rig, tmp_path, options, faults, words):
    phone = rig.add(FakeDevice(), **options)
    vars(phone).update(faults)
    line = refusal(tmp_path, "--device", "adb")
    assert phone.serial in line
    assert words in line
    assert ("pm", "clear", "com.example.pantry") not in phone.received


def test_a_phone_is_used_only_when_named_or_allowed(rig, app):
    phone, emulator = rig.add(FakeDevice(), app, physical=True), rig.add(FakeDevice(), app)
    settings = devices.prepare(Settings(device="adb"), app)
    assert (settings.workers, bool(emulator.installed), phone.files) == (1, True, {})
    assert {words[:2] for words in phone.received if words[0] != "echo"} == {
        ("getprop",),
        ("wm", "size"),
        ("wm", "density"),
        ("am", "get-current-user"),
    }
    assert any(phone.serial in note for note in settings.limits)
    assert devices.prepare(Settings(device="adb", allow_phones=True), app).workers == 2
    with contextlib.closing(Pool(TIMING, (phone.serial,)).lease()) as device:
        assert "set-network" not in dict(device.profile.supported)  # it is reached over that network


def test_devices_of_several_api_levels_make_no_pool(rig, tmp_path):
    phones = [rig.add(FakeDevice(), api=api) for api in (30, 35)]
    assert "the devices run APIs 30, 35" in refusal(tmp_path, "--device", "adb")
    assert [phone.installed for phone in phones] == [{}, {}]


def test_doctor_lists_each_device(rig, phone):
    locked = rig.add(FakeDevice(), state="unauthorized")
    done = CliRunner().invoke(cli, ["doctor", "--device", "adb"])
    assert done.exit_code == 0
    assert f"{phone.serial}, an emulator with API 35" in done.stdout
    assert f"{locked.serial} is unauthorised" in done.stdout


def test_splits_are_installed_together_and_only_when_they_change(phone, app):
    for change, commits in ("", 1), ("", 1), ("new", 2):
        if change:
            app.apks[1].write_text(change)
        devices.prepare(Settings(device="adb"), app)
        assert phone.received.count(("pm", "install-commit", "77")) == commits
    assert [phone.files[path] for path in phone.installed[app.package][1]] == [b"base.apk", b"new"]


def test_a_lease_holds_across_processes_and_ends_with_its_holder(phone):
    script = "from tests.rig.fixtures import *; from droidsweep.device.adb.pool import Pool;"
    script += "device = Pool(TIMING).lease(); print('leased', flush=True); input()"
    with subprocess.Popen([sys.executable, "-c", script], stdin=-1, stdout=-1, env=child_environment()) as holder:
        assert holder.stdout.readline() == b"leased\n"
        with pytest.raises(NoneFree, match="in use by another") as refused:
            Pool(TIMING).lease()
        assert refused.value.busy
        holder.kill()
    Pool(TIMING).lease().close()


def child_environment():
    return os.environ | {"PYTHONPATH": os.pathsep.join([str(ROOT / "stages"), str(ROOT)])}


@pytest.mark.parametrize("fault", ["cut off", "hang", "dead service"])
def test_an_action_that_gets_no_answer_is_not_sent_again(phone, begin, fault):
    session = begin()
    session.device._link.device._client.timeout = 1

    def strike(method):
        if method == "click":
            {"cut off": phone.cable.cut_off, "hang": phone.cable.hang}.get(fault, str)()
            return "android.os.DeadObjectException"
        return None

    phone.on_call = strike
    with pytest.raises(DeviceLost, match=phone.serial):
        act(session, a.Tap, "Add")
    phone.cable.come_back()
    assert [words[0] for words in phone.received].count("click") == 1


def test_the_death_of_android_is_no_crash_of_the_app(session, phone, app):
    stack = (
        f"FATAL EXCEPTION: main\nProcess: {app.package}, PID: 1\njava.lang.RuntimeException: x\n\tat a.B.c(B.java:1)"
    )
    phone.write_log(1, "E", "AndroidRuntime", f"{stack}\nCaused by: android.os.DeadSystemException\n\t... 1 more")
    with pytest.raises(DeviceLost, match="system process died"):
        session.perform(BoundAction(a.Wait(0)))


def test_a_lost_device_sits_out_then_returns_and_gets_its_settings_back(rig, phone, app):
    pool, leased = Pool(TIMING), []
    device = pool.lease()
    device.reset(app, Environment())
    device.perform(BoundAction(a.SetNetwork(False)), a.Fidelity.FAITHFUL)
    phone.cable.cut_off()
    with pytest.raises(DeviceLost):
        device.reset(app, Environment())
    device.close()
    assert phone.settings != SETTINGS
    rig.server.ask(f"host:disconnect:{phone.serial}")  # as adb does after a minute
    phone.cable.come_back()

    def lease():
        with contextlib.suppress(NoneFree):
            leased.append(pool.lease())
        return leased

    until(lease, "the device to return")
    leased[0].close()
    assert phone.settings == SETTINGS


def test_quarantine_doubles_with_each_loss(tmp_path, monkeypatch):
    monkeypatch.setenv("DROIDSWEEP_CACHE", str(tmp_path))
    now = [1000.0]
    monkeypatch.setattr(lease_module, "time", types.SimpleNamespace(time=lambda: now[0]))
    lease = lease_module.Lease("server", "serial")
    for seconds in 1, 2, 4:
        lease.record_loss("it hung")
        now[0] += seconds - 0.1
        assert lease_module.Lease("server", "serial").quarantine() == "it hung"
        now[0] += 0.2
        assert lease.quarantine() is None


@pytest.fixture
def sdk(rig, tmp_path, monkeypatch):
    command = tmp_path / "emulator" / "emulator"
    command.parent.mkdir()
    command.write_text(f'#!/bin/sh\n"{sys.executable}" -m tests.rig.emulator "$@"\n')  # a launcher, with a child
    command.chmod(0o755)
    monkeypatch.setenv("ANDROID_HOME", str(tmp_path))
    monkeypatch.setenv("PYTHONPATH", child_environment()["PYTHONPATH"])
    return tmp_path


def test_an_avd_starts_headless_from_its_snapshot_and_ends_with_the_device(sdk, app):
    settings = devices.prepare(Settings(device="adb", adb=Adb(avd="Pixel_8", snapshot="clean", quiet=0)), app)
    with devices.DeviceSlot() as slot:
        device = slot.get(settings)
        assert device.profile.serial.startswith("emulator-")
        assert device.reset(app, Environment()).tree
    [started] = sdk.glob("started-*")
    assert {"-no-window", "-read-only", "-no-snapshot-save"} < set(started.read_text().split())
    assert "-snapshot clean" in started.read_text()
    with contextlib.suppress(psutil.NoSuchProcess):
        assert psutil.Process(int(started.name.partition("-")[2])).status() == psutil.STATUS_ZOMBIE


def test_an_avd_that_is_missing_or_cannot_start_is_named(sdk, app):
    with pytest.raises(BadInput, match="no AVD named 'Pixel'; choose from Pixel_8, Broken"):
        devices.prepare(Settings(device="adb", adb=Adb(avd="Pixel")), app)
    with pytest.raises(BadInput, match="requires hardware acceleration"):
        Pool(TIMING).start("Broken", None)
