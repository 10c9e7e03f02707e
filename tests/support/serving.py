"""Serves the pages: in a thread, for the fake device, or by the command, as a user does."""

import contextlib
import subprocess
import threading
from functools import partial

from droidsweep.live.app import LiveApp
from droidsweep.live.saving import Folder
from droidsweep.runner.config import load_settings
from droidsweep.runner.sessions import Builds
from droidsweep.store.store import Store
from droidsweep.web.inspector import Inspector
from droidsweep.web.server import listen, server_of, url_of
from droidsweep.web.viewer import Viewer
from tests.support.command import COMMAND, ENVIRONMENT
from tests.support.fake_app import NotesApp
from tests.support.fake_device import APP, FakeDevice


def fake_live_app(script=NotesApp, **options):
    live = LiveApp(Builds(APP), load_settings(), lambda _: FakeDevice(partial(script, **options)))
    live.restart()
    return live


@contextlib.contextmanager
def served(routes):
    """Yields the address."""
    with listen(0) as listener:
        server = server_of(routes)
        thread = threading.Thread(target=server.run, args=([listener],))
        url = url_of(listener)
        thread.start()
        try:
            yield url
        finally:
            server.should_exit = True
            thread.join()


def viewing(store, folder):
    return served(Viewer(partial(Store, store), load_settings(), Inspector(Folder(folder))).routes())


@contextlib.contextmanager
def running(*words, **variables):
    """Yields the address that the command prints. It must end cleanly when it is told to."""
    with subprocess.Popen([*COMMAND, *map(str, words)], stdout=subprocess.PIPE, env=ENVIRONMENT | variables) as process:
        try:
            url = process.stdout.readline().decode().strip()
            assert url.startswith("http://127.0.0.1:")
            yield url
        finally:
            process.terminate()
    assert process.returncode == 0


def idle(browser):
    browser.until("document.body.ariaBusy == 'false'")


def point_of(browser, words):
    """Where on the page the live app shows the widget with these words."""
    return browser.evaluate(f"""{{
        const row = [...document.querySelectorAll("[data-position]")].find(
            row => row.querySelector("b")?.textContent == {words!r});
        const [left, top, right, bottom] = row.dataset.box.split(" ").map(Number);
        const [width, height] = row.parentElement.dataset.size.split(" ");
        const box = document.getElementById("screen").getBoundingClientRect();
        [box.x + box.width * (left + right) / 2 / width, box.y + box.height * (top + bottom) / 2 / height] }}""")


def touch(browser, words, typed=None):
    """Clicks a widget on the live app's picture, and types into it."""
    browser.click_at(*point_of(browser, words))
    if typed is not None:
        browser.type(typed)
        browser.press("Enter")
    idle(browser)
