"""Headless Chromium, driven over its DevTools pipe. It can resolve no host, so it reaches only loopback."""

import base64
import json
import os
import select
import shutil
import subprocess

import pytest

from tests.support.command import wait_for

_PATIENCE_S = 120
_FLAGS = (
    "--headless",
    "--no-sandbox",  # its own sandbox will not start as root, nor in most containers
    "--disable-gpu",
    "--disable-background-networking",
    "--disable-component-update",
    "--no-first-run",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--remote-debugging-pipe",
)


def faults(events, home):
    """The page's errors, and its requests for anything that is not under `home`."""
    urls = [event["params"]["request"]["url"] for event in events if event["method"] == "Network.requestWillBeSent"]
    errors = [event for event in events if event["method"].startswith(("Log.", "Runtime.exception", "Runtime.console"))]
    return errors + [url for url in urls if not url.startswith((home, "data:", "blob:"))]


class Browser:
    def __init__(self, folder):
        if not (program := shutil.which("chromium") or shutil.which("google-chrome")):
            pytest.skip("chromium is not installed")
        # Chromium reads commands from descriptor 3, and answers on 4.
        command = ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null', "-", program, *_FLAGS]
        self._process = subprocess.Popen(
            [*command, f"--user-data-dir={folder}"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            bufsize=0,
        )
        self._unread, self._events, self._calls, self._session = b"", [], 0, {}

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._process.terminate()
        self._process.communicate()

    def open(self, url):
        """Returns the page's events, which the list goes on collecting."""
        if self._session:
            self.call("Page.close")
        self._session = {}
        target = self.call("Target.createTarget", url="about:blank")
        self._session = self.call("Target.attachToTarget", flatten=True, **target)
        for domain in "Page", "Network", "Log", "Runtime":
            self.call(f"{domain}.enable")
        self.resize(1400, 900)
        self._events.clear()
        self.call("Page.navigate", url=url)
        while not any(event["method"] == "Page.loadEventFired" for event in self._events):
            self._receive()
        return self._events

    def resize(self, width, height, scheme="light"):
        self.call("Emulation.setDeviceMetricsOverride", width=width, height=height, deviceScaleFactor=1, mobile=False)
        self.call("Emulation.setEmulatedMedia", features=[{"name": "prefers-color-scheme", "value": scheme}])

    def evaluate(self, expression):
        answer = self.call("Runtime.evaluate", expression=expression, returnByValue=True, awaitPromise=True)
        assert "exceptionDetails" not in answer, answer
        return answer["result"].get("value")

    def until(self, expression):
        """Returns its first true value. It may fail meanwhile, as when a page is loading."""

        def value():
            answer = self._answer("Runtime.evaluate", {"expression": expression, "returnByValue": True})
            return answer.get("result", {}).get("result", {}).get("value")

        return wait_for(value, expression, _PATIENCE_S, every=0.05)

    def text(self, selector="body"):
        """What a person sees in the elements."""
        shown = f"[...document.querySelectorAll({json.dumps(selector)})].filter(each => each.checkVisibility())"
        return self.evaluate(f"{shown}.map(each => each.innerText).join('\\n')")

    def sees(self, words):
        self.until(f"document.readyState == 'complete' && document.body.innerText.includes({json.dumps(words)})")

    def click(self, selector, words=""):
        """With the mouse, on the first shown element that has the words."""
        self.click_at(
            *self.evaluate(f"""{{
                const found = [...document.querySelectorAll({json.dumps(selector)})].find(
                    each => each.checkVisibility() && each.innerText.includes({json.dumps(words)}));
                found.scrollIntoView({{block: "center"}});
                const box = found.getBoundingClientRect();
                [box.x + box.width / 2, box.y + box.height / 2] }}""")
        )

    def click_at(self, x, y):
        for kind in "mouseMoved", "mousePressed", "mouseReleased":
            button = {} if kind == "mouseMoved" else {"button": "left", "clickCount": 1}
            self.call("Input.dispatchMouseEvent", type=kind, x=x, y=y, **button)

    def press(self, *keys):
        for key in keys:
            text = {"text": "\r", "windowsVirtualKeyCode": 13} if key == "Enter" else {"text": key}
            self.call(
                "Input.dispatchKeyEvent", type="keyDown", key=key, **(text if key == "Enter" or not key[1:] else {})
            )
            self.call("Input.dispatchKeyEvent", type="keyUp", key=key)

    def type(self, text):
        self.call("Input.insertText", text=text)

    def screenshot(self):
        return base64.b64decode(self.call("Page.captureScreenshot")["data"])

    def call(self, method, **params):
        answer = self._answer(method, params)
        assert "result" in answer, answer
        return answer["result"]

    def _answer(self, method, params):
        self._calls += 1
        message = {"id": self._calls, "method": method, "params": params} | self._session
        self._process.stdin.write(json.dumps(message).encode() + b"\0")
        while (answer := self._receive()).get("id") != self._calls:
            pass
        return answer

    def _receive(self):
        while b"\0" not in self._unread:
            assert select.select([self._process.stdout], [], [], _PATIENCE_S)[0], "Chromium does not answer"
            data = os.read(self._process.stdout.fileno(), 1 << 20)
            assert data, "Chromium has ended"
            self._unread += data
        text, _, self._unread = self._unread.partition(b"\0")
        if "method" in (message := json.loads(text)):
            self._events.append(message)
        return message
