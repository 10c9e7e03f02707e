"""Starts uiautomator2's server on the device, and calls it.

The library's own client is not used: its timeouts do nothing, and after some errors it sends the action again.
"""

import contextlib
import hashlib
import json
import time
from typing import Any

from uiautomator2.core import AdbHTTPConnection

from droidsweep.base.errors import BadInput
from droidsweep.device.adb.link import Link
from droidsweep.device.adb.server_jar import private_server
from droidsweep.device.port import DeviceLost

# Not the library's port, so that another client's server is never mistaken for ours.
PORT = 9318

_JAR = "/data/local/tmp/droidsweep-u2.jar"
# NanoHTTPD leaks memory for each reply that it compresses.
_HEADERS = {"Content-Type": "application/json", "Accept-Encoding": ""}
_FATAL = ("UiAutomation not connected", "DeadObjectException", "DeadSystem")
_POLL_S = 0.05


class CallFailed(DeviceLost):
    """The server works, but the call threw an exception. A caller that expects it may go on."""


class Automation:
    def __init__(self, link: Link, timeout: float) -> None:
        self._link = link
        self._output = ""
        jar, self._route = private_server()
        if hashlib.md5(jar, usedforsecurity=False).hexdigest() not in link.run("md5sum", _JAR):
            link.push(jar, _JAR)
        if self._answers("/ping"):  # left by a run that was cut off
            self._answers("/stop")
            time.sleep(1)  # it looks twice a second whether it should exit
        self._server = link.follow(f"CLASSPATH={_JAR} app_process / com.wetest.uia2.Main -p {PORT}", self._keep)
        try:
            self._await_start(time.monotonic() + timeout)
        except BaseException:
            self.close()
            raise

    def call(self, method: str, *params: Any) -> Any:
        body = json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params})
        try:
            reply = json.loads(self._request("POST", self._route, body))
        except ValueError:
            raise DeviceLost(f"{self._link.serial} answered {method} with something that is no JSON") from None
        if error := reply.get("error"):
            kind = DeviceLost if any(words in str(error) for words in _FATAL) else CallFailed
            raise kind(f"{method} failed on {self._link.serial} with {error.get('message')}")
        return reply.get("result")

    def close(self) -> None:
        """Closes the server's connection, which ends it."""
        self._server.close()

    def _keep(self, text: str) -> None:
        self._output = (self._output + text)[-20_000:]

    def _await_start(self, deadline: float) -> None:
        while not self._answers("/ping"):
            ended = self._server.ended
            if "already registered" in self._output:
                raise BadInput(
                    f"another automation client holds {self._link.serial}, and Android allows only one; stop Appium, "
                    "Maestro, uiautomator2 or the test that is running there, or restart the device"
                )
            if ended or time.monotonic() > deadline:
                said = self._output.strip().rpartition("\n")[2][:200] or "nothing"
                raise DeviceLost(f"the automation server did not start on {self._link.serial}; it said: {said}")
            time.sleep(_POLL_S)

    def _answers(self, path: str) -> bool:
        with contextlib.suppress(DeviceLost):
            return bool(self._request("GET", path))
        return False

    def _request(self, verb: str, path: str, body: str | None = None) -> bytes:
        """Sends one request, on a new connection: if a kept one broke, the action might or might not have arrived."""
        with self._link.guarded(), AdbHTTPConnection(self._link.device, PORT) as connection:
            connection.request(verb, path, body and body.encode(), _HEADERS)
            data: bytes = connection.getresponse().read()
            return data
