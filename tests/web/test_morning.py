"""A team's first day, in a real browser, with the commands and a real APK."""

import json
import re
import shlex
import socketserver
import threading

import pytest

from tests.support.apk_builder import app_or_skip
from tests.support.command import droidsweep
from tests.support.leaks import files_holding
from tests.support.serving import idle, running, touch

pytestmark = pytest.mark.device

PASSWORD = "Correct-Horse-77"


class Backend(socketserver.StreamRequestHandler):
    def handle(self):
        self.wfile.write(b"welcome\n" if self.rfile.readline().decode().strip() == f"login {PASSWORD}" else b"no\n")


@pytest.fixture
def port():
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Backend) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server.server_address[1]
        server.shutdown()


def test_record_a_login_sweep_with_it_read_the_finding_and_triage_it(browser, port, tmp_path):
    with running("inspect", app_or_skip("login"), "--allow-host", f"127.0.0.1:{port}", "--out", tmp_path) as url:
        browser.open(url)
        idle(browser)
        touch(browser, "Port", str(port))
        touch(browser, "Password", PASSWORD)
        touch(browser, "Sign in")
        browser.press("s", "Enter")
        browser.sees("Set APP_PASSWORD in the environment")
        assert PASSWORD not in browser.evaluate("document.documentElement.outerHTML")
        command = shlex.split(browser.text("#result .command"))[1:]
    assert "${APP_PASSWORD}" in (tmp_path / "login.yaml").read_text()

    def sweep():
        flags = ["--budget", "30ev", "--techniques", "ape", "--workers", 1, "--store", tmp_path / "store", "--json"]
        return droidsweep(*command, *flags, APP_PASSWORD=PASSWORD)

    assert (first := sweep()).returncode == 1, first.stdout + first.stderr

    flags = ("--store", tmp_path / "store", "--config", tmp_path / "login.toml")
    with running("view", *flags, APP_PASSWORD=PASSWORD) as url:
        browser.open(url)
        browser.press("j", "Enter")
        browser.sees("From a fresh install")
        assert browser.text("h1") == "Tap “Sync”: the app crashes" and "The app crashes" in browser.text("figure")
        assert re.search(r"(?s)Sync the server says no.*IllegalStateException", browser.text(".log .now"))
        browser.press("ArrowLeft", "t")
        assert "Tap “Sync”" in browser.text("[aria-current=step]") and "Delete account" in browser.text(".tree")
        assert browser.evaluate("document.querySelector('figure:not([hidden]) img').naturalWidth") == 720

        browser.press("o")
        idle(browser)
        touch(browser, "Sync")
        assert "no such user: ‹APP_PASSWORD›" in browser.text("#notice")
        browser.click("a", "Back to the finding")
        browser.sees("From a fresh install")
        browser.press("w")
        browser.sees("is marked Won't fix")

    second = sweep()
    assert second.returncode == 0 and json.loads(second.stdout)["unlisted"] == {"wont-fix": 1}
    assert files_holding(tmp_path, PASSWORD) == []
