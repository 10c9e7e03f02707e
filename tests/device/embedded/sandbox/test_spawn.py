import os
import shutil
import socket
import subprocess
import sys
import threading
from contextlib import contextmanager
from pathlib import Path

import psutil
import pytest

import droidsweep
from droidsweep.base.errors import BadInput, Incomplete
from droidsweep.device.embedded import sandbox
from droidsweep.device.embedded.jdk import find_jdk
from droidsweep.device.embedded.sandbox import Confinement, Status, macos, relay
from tests.support.probe import Probe, echo_server, probe_command, probe_jar

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux's sandboxes are tested")


@pytest.fixture
def use(monkeypatch):
    def choose(kind):
        monkeypatch.setenv("DROIDSWEEP_SANDBOX", kind)
        if sandbox.status().kind is None:
            pytest.skip(sandbox.status().detail)

    return choose


@contextmanager
def started(scratch, readable=(), **options):
    ours, theirs = socket.socketpair()
    jar = probe_jar()
    options.setdefault("confinement", Confinement())
    paths = {"readable": [jar, find_jdk().home, *readable], "scratch": scratch}
    with theirs:
        process = sandbox.spawn(probe_command(jar), **paths, stdin=theirs, stdout=theirs, log=2, **options)
    with ours, ours.makefile("rwb") as channel:
        probe = Probe(channel, channel)
        probe.process = process
        try:
            yield probe
        finally:
            process.kill()


def run_true(scratch, **options):
    options = {"readable": [], "confinement": Confinement(), **options}
    return sandbox.spawn(["true"], scratch=scratch, stdin=subprocess.DEVNULL, log=2, **options).wait()


@pytest.mark.device
@pytest.mark.parametrize("kind", ["namespaces", "landlock"])
def test_only_the_allowed_hosts_and_ports_open(use, tmp_path, monkeypatch, kind):
    use(kind)
    resolve = socket.getaddrinfo
    monkeypatch.setattr(socket, "getaddrinfo", lambda host, *a: resolve(host.replace("api.test", "127.0.0.1"), *a))
    with echo_server() as named, echo_server() as emulated, echo_server() as local, echo_server() as closed:
        ports = {server: server.server_address[1] for server in (named, emulated, local, closed)}
        allow = (f"API.test:{ports[named]}", f"10.0.2.2:{ports[emulated]}", f"localhost:{ports[local]}")
        with (
            echo_server(("127.0.0.2", ports[local])) as neighbour,
            started(tmp_path, confinement=Confinement(allow)) as app,
        ):
            assert app.ask("connect", "api.test", ports[named], 3_000_000) == "ok 3000000"
            assert app.ask("connect", "10.0.2.2", ports[emulated], 5) == "ok 5"
            assert app.ask("connect", "localhost", ports[local], 5) == "ok 5"
            assert not app.can("connect", "localhost", ports[closed], 5)
            assert not app.can("connect", "localhost", ports[named], 5)
            assert not app.can("connect", "127.0.0.2", ports[local], 5)
            for _ in range(relay.MAX_CONNECTIONS + 1):
                assert app.can("connect", "localhost", ports[local], 1)
        assert (closed.connections, neighbour.connections, named.connections) == (0, 0, 1)
    for thread in threading.enumerate():
        if thread.name == "relay":
            thread.join(10)
            assert not thread.is_alive()


def test_addresses_of_both_families_and_low_ports_can_be_allowed(use, tmp_path):
    use("namespaces")
    six = ("[::1]:443", "[2001:db8::1]:443") if Path("/proc/net/if_inet6").exists() else ()
    assert run_true(tmp_path, confinement=Confinement(("a.test:443", "b.test:443", "192.0.2.1:80", *six))) == 0


@pytest.mark.parametrize(
    "entry",
    [
        "a.test",
        "a.test:0",
        "a.test:65536",
        "*.a.test:443",
        ":80",
        "0.0.0.0:80",
        "1.2.3:80",
        "[a]:80",
        "a b:80",
        "a\nb:80",
    ],
)
def test_a_bad_entry_is_refused(entry):
    with pytest.raises(BadInput, match="write one host and port"):
        Confinement((entry,))


def test_a_refused_entry_shows_no_password():
    with pytest.raises(BadInput, match=r"'https://a\.test/'"):
        Confinement(("https://me:hunter2@a.test/?key=hunter2",))


@pytest.mark.device
def test_folders_have_fixed_names_inside(use, tmp_path):
    use("namespaces")
    for name in "scratch", "data", "my apps":
        (tmp_path / name).mkdir()
    (tmp_path / "my apps" / "real.apk").write_text("app")
    (link := tmp_path / "link.apk").symlink_to(tmp_path / "my apps" / "real.apk")
    with started(tmp_path / "scratch", [link], mounts={"/data": tmp_path / "data"}) as app:
        assert app.can("write", sandbox.scratch_inside(tmp_path) / "a") and app.can("write", "/data/b")
        assert app.ask("variable", "HOME") == "ok /scratch"
        assert app.ask("read", link) == "ok app"
        assert not app.can("write", "/c")
    assert (tmp_path / "scratch" / "a").exists() and (tmp_path / "data" / "b").exists()


def test_a_link_left_in_the_scratch_folder_is_not_followed(use, tmp_path):
    use("namespaces")
    (tmp_path / "scratch").mkdir()
    (tmp_path / "scratch" / ".tmp").symlink_to(tmp_path)
    with pytest.raises(Incomplete, match="symbolic link"):
        run_true(tmp_path / "scratch")


@pytest.mark.device
@pytest.mark.parametrize("kind", ["namespaces", "landlock"])
def test_the_process_stands_for_the_command(use, tmp_path, kind):
    use(kind)
    with started(tmp_path) as app:
        app.ask("exit", 7)
        assert app.process.wait() == 7
    with started(tmp_path) as app:
        assert app.can("hang")
        [jvm] = psutil.Process(app.process.pid).children()
        app.process.kill()
        assert not jvm.is_running() and app.process.returncode == -9


def test_a_missing_program_is_named(tmp_path):
    with pytest.raises(Incomplete, match=r"cannot start /no/java .*No such file"):
        sandbox.spawn(
            ["/no/java"], readable=[], scratch=tmp_path, confinement=Confinement(unconfined_ok=True), stdin=0, log=2
        )


def test_with_no_sandbox_the_flag_is_needed(monkeypatch, tmp_path):
    monkeypatch.setattr(sandbox, "status", lambda: Status(None, "there is no sandbox here", "get one"))
    with pytest.raises(BadInput, match=r"no sandbox here; get one, or pass --allow-unconfined"):
        run_true(tmp_path)
    assert run_true(tmp_path, confinement=Confinement(unconfined_ok=True)) == 0


def test_macos_opens_the_network_only_with_the_flag(monkeypatch):
    monkeypatch.setattr(sandbox, "status", lambda: Status("sandbox-exec", ""))
    with pytest.raises(BadInput, match="--allow-unconfined to open the whole network"):
        sandbox.require(Confinement(("a.test:443",)))
    sandbox.require(Confinement(("a.test:443",), unconfined_ok=True))


def test_landlock_takes_over_where_namespaces_are_restricted(use):
    use("landlock")
    use("namespaces")
    if not shutil.which("unshare"):
        pytest.skip("needs unshare, of util-linux")
    # The limit belongs to the throw-away namespace that unshare makes, not to the machine.
    script = 'echo 0 > /proc/sys/user/max_user_namespaces && exec "$0" -c "$1"'
    report = "from droidsweep.device.embedded.sandbox import status; print(status())"
    env = {"PATH": os.environ["PATH"], "PYTHONPATH": str(Path(droidsweep.__file__).parents[1])}
    found = subprocess.check_output(["unshare", "-Ur", "sh", "-c", script, sys.executable, report], env=env, text=True)
    assert "kind='landlock'" in found and "allow user namespaces" in found


def test_windows_is_told_to_use_wsl():
    assert sandbox._status("win32", "") == Status(
        None, "there is no sandbox here (none exists for win32)", "use Linux or WSL 2"
    )


def test_no_path_becomes_part_of_the_macos_profile(tmp_path):
    odd = tmp_path / 'a") (allow default) ("'
    command = macos.wrap(sandbox._bare_plan("sandbox-exec", odd))
    profile = command[command.index("-p") + 1]
    assert "(allow default)" not in profile and "(deny network*)" in profile
    assert any(word.endswith(f"={odd}") for word in command)
