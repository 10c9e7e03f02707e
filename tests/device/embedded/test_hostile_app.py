"""An app that misbehaves harms nothing, and the device goes on."""

import socket
import subprocess
import sys
from contextlib import closing, suppress
from pathlib import Path

import psutil
import pytest

from droidsweep.apk.load import load_app
from droidsweep.device.embedded.device import EmbeddedDevice
from droidsweep.device.port import DeviceLost, Environment
from droidsweep.gui.actions import Launch, SetText, Wait
from tests.support.apk_builder import app_or_skip
from tests.support.user import User

pytestmark = pytest.mark.device


@pytest.fixture(scope="module")
def app():
    return load_app(app_or_skip("hostile"))


@pytest.fixture(scope="module")
def device():
    with closing(EmbeddedDevice(28)) as device:
        yield device


@pytest.fixture
def user(device, app):
    return User(device, app)


def test_it_cannot_reach_a_listener(user):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        user.on("target", SetText, str(listener.getsockname()[1]))
        user.tap("Connect")
        assert user.status == "refused"
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()


@pytest.mark.parametrize("attempt", ["Read", "Write"])
def test_it_cannot_open_a_file_outside_its_folder(user, tmp_path, attempt):
    (outside := tmp_path / "outside.txt").write_text("mine")
    user.on("target", SetText, str(outside))
    user.tap(attempt)
    assert (user.status, outside.read_text()) == ("refused", "mine")


@pytest.mark.parametrize(
    ("name", "kind", "evidence"),
    [
        ("Spin", "anr", "at com.example.hostile.Hostile.spin("),
        ("Deadlock", "anr", "at com.example.hostile.Hostile.deadlock("),
        ("Hoard", "crash", "java.lang.OutOfMemoryError"),
    ],
)
def test_the_trace_goes_on_with_its_files_after(user, name, kind, evidence):
    [failure] = user.tap("Mark", name).failures
    assert (failure.kind, user.seen.tree) == (kind, None)
    assert evidence in failure.raw
    user.do(Launch())
    assert user.status == "marked"


def test_an_exit_ends_only_the_app(user):
    assert (user.tap("Exit").tree, user.seen.failures) == (None, ())
    assert user.do(Launch()).tree is not None


def test_a_thread_that_spins_neither_stops_the_step_nor_outlives_the_reset(user):
    assert user.tap("Spin behind", "Mark").failures == ()
    before = jvms()
    user.device.reset(user.app, Environment())
    assert before - jvms()


def test_a_thread_that_will_not_end_leaves_the_next_process_alone(user):
    user.tap("Linger")
    user.device.reset(user.app, Environment())
    user.do(Wait(2000))
    user.press("back")
    user.do(Launch())
    assert user.status == "fresh"


def test_a_thread_that_waits_on_a_reference_queue_ends_with_its_process(app):
    others = jvms()
    with closing(EmbeddedDevice(28)) as device:
        user = User(device, app)
        [jvm] = jvms() - others
        user.tap("Reap")
        assert "reaper" in thread_names(jvm)
        User(device, app).tap("Mark")
        assert jvm.is_running() and "reaper" not in thread_names(jvm)


def thread_names(process):
    names = set()
    for name in Path(f"/proc/{process.pid}/task").glob("*/comm"):
        with suppress(OSError):  # it has just ended
            names.add(name.read_text().strip())
    return names


def test_a_jvm_that_dies_is_a_lost_device_until_the_next_reset(app):
    others = jvms()
    with closing(EmbeddedDevice(28)) as device:
        user = User(device, app)
        [jvm] = jvms() - others
        jvm.kill()
        with pytest.raises(DeviceLost, match="ended during tap"):
            user.tap("Mark")
        assert User(device, app).status == "fresh"


def test_the_jvm_ends_with_a_killed_parent(app, tmp_path):
    script = (
        f"import sys; sys.path[:] = {sys.path!r}\n"
        "from pathlib import Path\n"
        "from droidsweep.apk.load import load_app\n"
        "from droidsweep.device.embedded.device import EmbeddedDevice\n"
        "from tests.support.user import User\n"
        f"import tempfile; tempfile.tempdir = {str(tmp_path)!r}\n"
        f"user = User(EmbeddedDevice(28), load_app(Path({str(app.apks[0])!r})))\n"
        "print(flush=True); user.tap('Spin')"
    )
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as parent:
        parent.stdout.readline()
        [jvm] = jvms(parent.pid)
        parent.kill()
    _, alive = psutil.wait_procs([jvm], timeout=5)
    assert all(process.status() == psutil.STATUS_ZOMBIE for process in alive)


def jvms(pid=None):
    return {child for child in psutil.Process(pid).children(recursive=True) if child.name() == "java"}


def test_it_cannot_take_the_disk_from_later_processes(user, device, app):
    user.tap("Uproot")
    fresh = device.reset(app, Environment())
    assert fresh.tree and not fresh.failures
