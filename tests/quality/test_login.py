"""A steered sweep of a real APK that logs in to a mock on loopback."""

import io
import socketserver
import threading

import pytest
from PIL import Image

from tests.support.apk_builder import app_or_skip
from tests.support.command import as_json, droidsweep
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


@pytest.fixture
def backend(tmp_path):
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Backend) as server:
        server.requests = []
        (tmp_path / "login.yaml").write_text(FLOW.format(port=server.server_address[1]))
        (tmp_path / "config.toml").write_text(CONFIG.format(port=server.server_address[1]))
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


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
    shown = """
        SELECT DISTINCT png, x1, y1, x2, y2 FROM steps JOIN screenshots USING (screenshot)
        JOIN widgets ON tree = tree_after WHERE text LIKE 'Your key%'"""
    pictures = [Image.open(io.BytesIO(png)).convert("L").crop(box) for png, *box in query(store, shown)]
    assert pictures and all(picture.getextrema() == (0, 0) for picture in pictures)


def test_a_wrong_password_exits_3(tmp_path, backend):
    done = sweep(tmp_path, "Wrong-Horse-77")
    assert done.returncode == 3 and "login.yaml failed" in done.stderr and "Wrong-Horse" not in done.stderr
    assert backend.requests == ["login Wrong-Horse-77"]
