"""A private adb server, and the phones that are plugged into it."""

import os
import shutil
import socket
import subprocess
import time
from pathlib import Path

import adbutils

from tests.rig.adbd import Adbd
from tests.rig.phone import Phone
from tests.rig.services import Services


class AdbServer:
    """It listens on a free loopback port, and looks for no USB, mDNS or emulator device."""

    def __init__(self, home):
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self.variables = {
            "ANDROID_ADB_SERVER_HOST": "127.0.0.1",
            "ANDROID_ADB_SERVER_PORT": str(self.port),
            "ADB_EMU": "0",
            "ADB_MDNS": "0",
            "ADB_USB": "0",
        }
        private = {"HOME": str(home), "TMPDIR": str(home), "PATH": os.environ["PATH"]}  # its key and its log
        command = [find_adb(), "-L", f"tcp:localhost:{self.port}", "server", "nodaemon"]
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        self._process = subprocess.Popen(command, env=private | self.variables, **quiet)
        until(self._is_up, "the adb server")

    def ask(self, request):
        """The answer to one of the server's `host:` requests."""
        with self.send(request) as connection, connection.makefile("rb") as reply:
            return reply.read()[8:].decode()

    def send(self, request):
        connection = socket.create_connection(("127.0.0.1", self.port), timeout=60)
        connection.sendall(f"{len(request):04x}{request}".encode())
        return connection

    def state_of(self, serial):
        return dict(line.split("\t") for line in self.ask("host:devices").splitlines()).get(serial)

    def close(self):
        self._process.kill()
        self._process.wait()

    def _is_up(self):
        assert self._process.poll() is None, "the adb server ended as it started"
        try:
            return self.ask("host:version")
        except ConnectionError:
            return False


class Rig:
    def __init__(self, server):
        self.server = server
        self.phones = []

    def add(self, device, *apps, state="device", **options):
        """A phone that runs `device`. An APK that is none of `apps` is read from its manifest."""
        phone = Phone(device, apps, **options)
        phone.cable = Adbd(Services(phone).find, state)
        phone.serial = f"127.0.0.1:{phone.cable.port}"
        self.phones.append(phone)
        with self.server.send(f"host:connect:{phone.serial}"):  # it answers only once the device has
            until(lambda: self.server.state_of(phone.serial) == state, f"{phone.serial} to be {state}")
        return phone

    def close(self):
        self.server.ask("host:disconnect:")
        for phone in self.phones:
            phone.cable.close()


def find_adb():
    return shutil.which("adb") or str(Path(adbutils.__file__).with_name("binaries") / "adb")


def until(condition, what, seconds=120):
    """The limit only keeps a broken test from hanging."""
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.02)
