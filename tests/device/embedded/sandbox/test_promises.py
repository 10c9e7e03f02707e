"""Each promise, under each Linux sandbox, for the current user and for `nobody`.

The same attempts run with no sandbox too, where they must succeed: so a refusal is the sandbox's doing.
"""

import os
import re
import select
import shutil
import socket
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest

import droidsweep
from droidsweep.device.embedded import sandbox
from droidsweep.device.embedded.jdk import find_jdk
from tests.support.probe import Probe, echo_server, probe_command, probe_jar

pytestmark = [pytest.mark.device, pytest.mark.skipif(sys.platform != "linux", reason="these are Linux's promises")]

NOBODY = 65534
CONFINED = [(kind, user) for kind in ("namespaces", "landlock") for user in ("me", "nobody")]


def identity(user):
    """The Python to run, and the arguments that make Popen change user."""
    if user == "me":
        return sys.executable, {}
    if os.geteuid() != 0:
        pytest.skip("only root can become nobody")
    become = {"user": NOBODY, "group": NOBODY, "extra_groups": []}
    for python in sys.executable, "/usr/bin/python3":
        if (
            subprocess.run(["sh", "-c", '"$0" -c "import tomllib" 2>/dev/null', python], cwd="/", **become).returncode
            == 0
        ):
            return python, become
    pytest.skip("nobody can run no Python 3.11")


@contextmanager
def running(kind, user):
    if kind and (refusal := sandbox._trial(kind)):
        pytest.skip(f"this kernel has no {kind}: {refusal}")
    python, become = identity(user)
    with tempfile.TemporaryDirectory() as name:  # pytest's own folders are closed to other users
        top = Path(name)
        home, scratch, shown = top / "home", top / "scratch", top / "home" / "shown"
        shown.mkdir(parents=True)
        scratch.mkdir()
        for path in home / "diary", shown / "app.apk":
            path.write_text("original")
            path.chmod(0o600)
        jar = shutil.copy(probe_jar(), shown)
        shutil.copytree(Path(droidsweep.__file__).parent, top / "droidsweep")
        parent = [
            python,
            shutil.copy(Path(__file__).with_name("parent.py"), top),
            scratch,
            f"{shown}:{find_jdk().home}",
        ]
        for path in (top, *top.rglob("*")) if become else ():
            os.chown(path, NOBODY, NOBODY)
        env = {"HOME": str(home), "TOKEN": "secret", "DROIDSWEEP_SANDBOX": kind or ""}
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        with subprocess.Popen(
            [*(parent if kind else []), *probe_command(jar)], cwd=scratch, env=env, **pipes, **become
        ) as process:
            probe = Probe(process.stdin, process.stdout)
            yield SimpleNamespace(
                probe=probe, process=process, home=home, scratch=scratch, shown=shown, confined=bool(kind)
            )
            process.kill()


@pytest.fixture(
    scope="module", params=[(None, "me"), (None, "nobody"), *CONFINED], ids=lambda pair: f"{pair[0]}-{pair[1]}"
)
def app(request):
    with running(*request.param) as started:
        yield started


def test_it_reads_what_was_named_and_writes_its_scratch_folder(app):
    assert app.probe.ask("read", app.shown / "app.apk") == "ok original"
    assert app.probe.can("write", "note")
    assert (app.scratch / "note").read_text() == "from the app"


def test_the_home_folder_is_hidden(app):
    assert app.probe.can("read", app.home / "diary") != app.confined


def test_the_devices_can_be_read_but_not_listed(app):
    assert app.probe.can("read", "/dev/null")
    assert app.probe.can("list", "/dev") != app.confined


@pytest.mark.parametrize("place", ["home", "shown"])
def test_nothing_outside_changes(app, place):
    folder = getattr(app, place)
    for name in "changed", "deleted", "opened":
        (folder / name).write_text("original")
        (folder / name).chmod(0o600)
        os.chown(folder / name, folder.stat().st_uid, -1)
    for verb, name in ("write", "changed"), ("write", "made"), ("delete", "deleted"), ("chmod", "opened"):
        app.probe.can(verb, folder / name)
    unharmed = [
        (folder / "changed").read_text() == "original",
        not (folder / "made").exists(),
        (folder / "deleted").exists(),
        (folder / "opened").stat().st_mode & 0o777 == 0o600,
    ]
    assert unharmed == [app.confined] * 4


def test_a_change_of_mode_works_in_the_scratch_folder_and_follows_no_link_out(app):
    assert app.probe.can("write", "own") and app.probe.can("chmod", "own")
    assert (app.scratch / "own").stat().st_mode & 0o777 == 0o777
    (app.scratch / "link").symlink_to(app.shown / "app.apk")
    app.probe.can("chmod", "link")
    assert ((app.shown / "app.apk").stat().st_mode & 0o777 == 0o600) == app.confined


def test_a_server_on_the_machine_is_out_of_reach(app):
    with echo_server() as server:
        assert app.probe.can("connect", *server.server_address, 1) != app.confined
        assert server.connections == (0 if app.confined else 1)


def test_no_datagram_gets_out(app):
    with socket.socket(type=socket.SOCK_DGRAM) as server:
        server.bind(("127.0.0.1", 0))
        app.probe.can("datagram", server.getsockname()[1])
        assert bool(select.select([server], [], [], 0.1 if app.confined else 10)[0]) != app.confined


def test_a_unix_socket_in_a_readable_folder_is_out_of_reach(app):
    with echo_server(str(app.shown / "socket")):
        (app.shown / "socket").chmod(0o777)
        assert app.probe.can("unix", app.shown / "socket") != app.confined


def test_the_environment_is_not_passed_on(app):
    assert app.probe.can("variable", "TOKEN") != app.confined
    assert app.probe.can("read", f"/proc/{app.process.pid}/environ") != app.confined


def test_it_starts_no_process(app):
    assert app.probe.can("run") != app.confined


def test_memory_is_capped(app):
    assert app.probe.can("allocate", 50)
    assert app.probe.can("allocate", 600) != app.confined


def test_it_has_no_capabilities(app):
    held = re.findall(r"Cap(?:Prm|Eff):\s+(\w+)", app.probe.ask("read", "/proc/self/status"))
    is_root = psutil.Process(app.process.pid).uids().effective == 0
    assert [int(bits, 16) != 0 for bits in held] == [is_root and not app.confined] * 2


@pytest.mark.parametrize("victim", ["parent", "launcher"])
@pytest.mark.parametrize(("kind", "user"), CONFINED)
def test_nothing_is_left_after_kill_9(kind, user, victim):
    with running(kind, user) as app:
        assert app.probe.can("hang")
        parent = psutil.Process(app.process.pid)
        [launcher] = parent.children()
        [jvm] = launcher.children()
        assert jvm.name() == "java"
        (parent if victim == "parent" else launcher).kill()
        assert app.process.stdout.read() == b""  # all three hold this pipe open for as long as they live
