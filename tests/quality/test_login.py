"""A steered sweep of a real APK that logs in to a mock on loopback."""

import contextlib
import io
import shlex
import shutil
import socketserver
import subprocess
import threading
import zipfile
from types import SimpleNamespace

import pytest
from PIL import Image

from tests.support.apk_builder import app_or_skip
from tests.support.command import COMMAND, ENVIRONMENT, as_json, droidsweep
from tests.support.leaks import files_holding
from tests.support.sweeps import query

pytestmark = pytest.mark.device

PASSWORD = "Correct-Horse-77"
FLOW = """appId: org.example.login
---
- tapOn: Port
- inputText: "{port}"
- tapOn: Password
- inputText: ${{LOGIN_PASSWORD}}
- tapOn: Sign in
"""
CONFIG = """budget = "150ev"
workers = 1
network.allow = ["127.0.0.1:{port}"]

[steering]
avoid = ["Delete account"]
require = ["Your key is *"]
setup = [{{ flow = "login.yaml", when = "Sign in" }}]
"""


class Backend(socketserver.StreamRequestHandler):
    def handle(self):
        self.server.requests.append(request := self.rfile.readline().decode().strip())
        self.wfile.write(b"welcome\n" if request == f"login {PASSWORD}" else b"no\n")


@contextlib.contextmanager
def serving(folder):
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Backend) as server:
        server.requests = []
        (folder / "login.yaml").write_text(FLOW.format(port=server.server_address[1]))
        (folder / "config.toml").write_text(CONFIG.format(port=server.server_address[1]))
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def backend(tmp_path):
    with serving(tmp_path) as server:
        yield server


def sweep(folder, password):
    flags = ("--config", folder / "config.toml", "--store", folder / "store")
    return droidsweep("sweep", app_or_skip("login"), *flags, LOGIN_PASSWORD=password)


def test_it_logs_in_once_and_keeps_the_password_to_itself(tmp_path, backend):
    done, store = sweep(tmp_path, PASSWORD), tmp_path / "store"

    assert done.returncode == 1, done.stdout + done.stderr
    assert set(backend.requests) == {f"login {PASSWORD}", "sync"}
    assert backend.requests.count(f"login {PASSWORD}") == 1 and len(query(store, "FROM traces")) > 10
    (finding,) = as_json("findings", "--store", store)
    assert (finding["hits"], finding["steps"]) == (3, 1) and "no such user: ‹LOGIN_PASSWORD›" in finding["title"]
    assert PASSWORD not in done.stdout + done.stderr and files_holding(store, PASSWORD) == []
    assert query(store, "SELECT DISTINCT message FROM logs WHERE tag = 'Account'") == [
        ("signed in with ‹LOGIN_PASSWORD›",)
    ]
    shown = """
        SELECT DISTINCT png, x1, y1, x2, y2 FROM steps JOIN screenshots USING (screenshot)
        JOIN widgets ON tree = tree_after WHERE text LIKE 'Your key%'"""
    pictures = [Image.open(io.BytesIO(png)).convert("L").crop(box) for png, *box in query(store, shown)]
    assert pictures and all(picture.getextrema() == (0, 0) for picture in pictures)


def test_a_wrong_password_exits_3(tmp_path, backend):
    done = sweep(tmp_path, "Wrong-Horse-77")
    assert done.returncode == 3 and "login.yaml failed" in done.stderr and "Wrong-Horse" not in done.stderr
    assert backend.requests == ["login Wrong-Horse-77"]


@pytest.fixture(scope="module")
def swept(tmp_path_factory):
    """A sweep with a reset command, a host, and a password that is written in its flow."""
    folder = tmp_path_factory.mktemp("swept")
    with serving(folder) as server:
        flow, config, touched = folder / "login.yaml", folder / "config.toml", folder / "touched"
        flow.write_text(flow.read_text().replace("${LOGIN_PASSWORD}", PASSWORD))
        config.write_text(f'techniques = "ape"\n{config.read_text()}reset_command = ["touch", "{touched}"]\n')
        config.write_text(config.read_text().replace("150ev", "60ev"))
        done = sweep(folder, "")
        assert done.returncode == 1, done.stdout + done.stderr
        (finding,) = as_json("findings", "--store", folder / "store")
        yield SimpleNamespace(folder=folder, server=server, touched=touched, finding=finding["finding"])


@pytest.fixture
def moved(swept, tmp_path):
    swept.server.requests.clear()
    swept.touched.unlink(missing_ok=True)
    return shutil.copytree(swept.folder / "store", tmp_path / "moved")


def test_a_password_that_is_written_in_the_flow_is_stored_neither_whole_nor_cut(moved):
    assert files_holding(moved, PASSWORD[:9]) == []
    assert query(moved, "FROM widgets WHERE description = 'Key ‹TYPED_LOGIN_2›…'")


@pytest.mark.parametrize("command", ["replay", "rerun", "resume"])
def test_only_the_config_runs_the_command_and_opens_the_host_that_a_store_names(swept, moved, command):
    (folder,) = moved.glob("sweeps/*")
    record = folder / "sweep.json"  # as an older release, or a stranger, wrote it
    record.write_text(record.read_text().replace('["touch"]', f'["touch", "{swept.touched}"]'))
    assert str(swept.touched) in record.read_text()
    words = {
        "replay": ["replay", swept.finding],
        "rerun": ["rerun", "exploration"],
        "resume": ["sweep", app_or_skip("login"), "--resume"],
    }[command]
    if command == "resume":
        shutil.rmtree(folder / "diagnosis.1")

    done = droidsweep(*words, "--store", moved, "--secret", "TYPED_LOGIN_2", TYPED_LOGIN_2=PASSWORD)
    assert done.returncode == 3 and "login.yaml failed" in done.stderr, done.stdout + done.stderr
    assert "had steering.reset_command 'touch'" in done.stderr and "had network.allow ['127.0.0.1:" in done.stderr
    assert swept.server.requests == [] and not swept.touched.exists()

    done = droidsweep(*words, "--store", moved, "--config", swept.folder / "config.toml")
    assert done.returncode == (0 if command == "rerun" else 1), done.stdout + done.stderr
    assert f"login {PASSWORD}" in swept.server.requests and swept.touched.exists()


def test_a_pack_replays_as_its_readme_says(swept, moved, tmp_path):
    as_json("export", swept.finding, "--store", moved, "--out", tmp_path / "bug.zip")
    shutil.rmtree(moved)
    zipfile.ZipFile(tmp_path / "bug.zip").extractall(tmp_path)
    pack = tmp_path / "bug"
    readme = (pack / "README.txt").read_text()
    assert "variables, which the flows type: TYPED_LOGIN_2." in readme
    assert not any(PASSWORD.encode() in file.read_bytes() for file in pack.rglob("*") if file.is_file())
    (command,) = (shlex.split(line) for line in readme.splitlines() if line.startswith("  droidsweep "))

    environment = ENVIRONMENT | {"TYPED_LOGIN_2": PASSWORD}
    done = subprocess.run([*COMMAND, *command[1:]], cwd=pack, env=environment, capture_output=True, text=True)
    assert done.returncode == 1 and "no such user: ‹TYPED_LOGIN_2›" in done.stdout, done.stdout + done.stderr
    assert not swept.touched.exists()
