"""Our end of the launcher."""

import contextlib
import dataclasses
import json
import os
import socket
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import IO, Any

import droidsweep
from droidsweep.device.embedded.sandbox import relay
from droidsweep.device.embedded.sandbox.plan import READY, Plan

Stream = int | IO[Any] | socket.socket

START_SECONDS = 60
STOP_SECONDS = 10
_RUN_LAUNCHER = f"""import sys; sys.path.insert(0, sys.argv[1])
from {__package__}.launcher import main; main(int(sys.argv[2]))"""


class LaunchFailed(Exception):
    pass


class Launched(subprocess.Popen[bytes]):
    """The launcher, which stands for the command: it has the command's streams and ends with its status."""

    def __init__(self, plan: Plan, routes: Sequence[relay.Route], stdin: Stream, stdout: Stream, log: Stream) -> None:
        self._listeners: list[socket.socket] = []
        ours, theirs = socket.socketpair()
        with ours:
            with theirs:
                source_root = Path(droidsweep.__file__).parents[1]
                super().__init__(
                    [sys.executable, "-I", "-c", _RUN_LAUNCHER, source_root, str(theirs.fileno())],
                    stdin=descriptor(stdin),
                    stdout=descriptor(stdout),
                    stderr=descriptor(log),
                    pass_fds=[theirs.fileno()],
                    start_new_session=True,  # the terminal, and its Ctrl-C, are for droidsweep alone
                )
            try:
                self._hand_over(plan, routes, ours)
            except BaseException:
                self.kill()
                raise

    def kill(self) -> None:
        """Returns once the command is gone, so that its scratch folder can be removed."""
        self.terminate()
        try:
            self.wait(STOP_SECONDS)
        except subprocess.TimeoutExpired:
            super().kill()

    def wait(self, timeout: float | None = None) -> int:
        status = super().wait(timeout)
        while self._listeners:
            relay.stop(self._listeners.pop())
        return status

    def _hand_over(self, plan: Plan, routes: Sequence[relay.Route], channel: socket.socket) -> None:
        """The channel closes when the command starts, or when the launcher has said why it cannot."""
        report = b""
        channel.settimeout(START_SECONDS)
        with contextlib.suppress(OSError):
            channel.sendall(json.dumps(dataclasses.asdict(plan)).encode() + b"\n")
            while (message := socket.recv_fds(channel, 1, 1))[0]:
                if message[1]:
                    self._serve(message[1][0], plan, routes)
                else:
                    report += message[0]
        if report != READY:
            raise LaunchFailed(report.removeprefix(READY).decode(errors="replace") or "the launcher gave no answer")

    def _serve(self, received: int, plan: Plan, routes: Sequence[relay.Route]) -> None:
        os.set_inheritable(received, False)
        if plan.kind == "landlock":
            from droidsweep.device.embedded.sandbox import broker  # needs fcntl, which Windows lacks

            broker.serve(received, routes, [plan.scratch, *plan.mounts.values()])
        else:
            listener = socket.socket(fileno=received)
            relay.serve(listener, routes[len(self._listeners)])
            self._listeners.append(listener)


def descriptor(stream: Stream) -> int:
    return stream if isinstance(stream, int) else stream.fileno()
