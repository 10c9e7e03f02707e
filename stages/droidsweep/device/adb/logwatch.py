"""Follows logcat for the app's log, crashes and hangs. It is never cleared, since others may be reading it too."""

import re
import secrets
import threading
from collections import deque
from collections.abc import Callable

from droidsweep.device.adb.link import Link, line
from droidsweep.device.port import DeviceLost
from droidsweep.failures.logcat import LogcatReader, LoggedFailure
from droidsweep.gui.log import LogEntry
from droidsweep.gui.trace import Failure

_COMMAND = "logcat -v threadtime -b main -b system -b crash -T 1 '*:V'"
_THREADTIME = re.compile(r"\S+ \S+ +(\d{1,9}) +\d+ ([VDIWEF]) (.*?) *:(?: |$)(.*)")
_MOST_LINES = 10_000  # of all processes, between two observations
_REST_OF_REPORT_S = 0.2
_TOMBSTONE_S = 5.0  # the backtrace of a native crash is written by another process, a good while later
_MARK_S = 0.5
_SYSTEM_DIED = ("android.os.DeadSystemException", "android.os.DeadSystemRuntimeException", "IN SYSTEM PROCESS")


class LogWatch:
    """Collects failures from logcat. A *mark* is a line that we log: once it is read, so is all before it."""

    def __init__(self, link: Link, timeout: float) -> None:
        self._link = link
        self._timeout = timeout
        self._changed = threading.Condition()
        self._reader = LogcatReader()
        self._found: list[LoggedFailure] = []
        self._lines: deque[tuple[int, LogEntry]] = deque(maxlen=_MOST_LINES)  # each with its process
        self._tail = ""
        self._mark = ""
        self._marked = False
        self._awaits_tombstone = False
        self._pids: set[int] = set()
        self._stream = link.follow(_COMMAND, self._take)

    @property
    def has_news(self) -> bool:
        return self._reader.pending or bool(self._found)

    def mark(self) -> str:
        """The command that logs a new mark."""
        with self._changed:
            self._mark, self._marked = f"mark-{secrets.token_hex(4)}", False
        return line("log", "-p", "e", "-t", "droidsweep", self._mark)

    def forget(self) -> None:
        """Drops all that was logged so far. logcat may still be starting, and then misses a mark."""
        for _ in range(max(1, round(self._timeout / _MARK_S))):
            self._link.script([self.mark()])
            if self._wait(lambda: self._marked, _MARK_S):
                with self._changed:
                    self._reader, self._found, self._pids = LogcatReader(), [], set()
                    self._lines.clear()
                    self._awaits_tombstone = False
                return
        raise DeviceLost(f"logcat shows nothing on {self._link.serial}; turn logging on in its developer options")

    def failures(self, package: str, alive: set[int]) -> tuple[Failure, ...]:
        """The app's failures, up to the last mark. `alive` is the ids of its running processes."""
        if not self._wait(lambda: self._marked, self._timeout):
            raise DeviceLost(f"logcat has stalled on {self._link.serial}")
        if self._reader.pending:
            self._wait(lambda: not self._awaits_tombstone, _TOMBSTONE_S)
            self._wait(lambda: not self._reader.pending, _REST_OF_REPORT_S)
        with self._changed:
            found, self._found = self._found + self._reader.flush(), []
            self._awaits_tombstone = False
        if any(words in logged.failure.raw for logged in found for words in _SYSTEM_DIED):
            raise DeviceLost(f"Android's system process died on {self._link.serial}")
        self._pids |= alive
        ours = [f for f in found if f.belongs_to(package) or (f.process is None and f.pid in self._pids)]
        self._pids |= {logged.pid for logged in ours if logged.pid}  # it may have died before it was seen alive
        # What only the app's own handler logged is a crash if the process is gone, and else a caught exception.
        return tuple(logged.failure for logged in ours if not (logged.handled and logged.pid in alive))

    def entries(self) -> tuple[LogEntry, ...]:
        """What the app has logged since the last call, without the report of a crash, which is a failure."""
        with self._changed:
            lines, self._lines = self._lines, deque(maxlen=_MOST_LINES)
        return tuple(entry for pid, entry in lines if pid in self._pids and entry.tag != "AndroidRuntime")

    def close(self) -> None:
        self._stream.close()

    def _wait(self, condition: Callable[[], bool], seconds: float) -> bool:
        with self._changed:
            met = self._changed.wait_for(lambda: condition() or self._stream.ended, seconds)
        if self._stream.ended:
            raise DeviceLost(f"logcat has ended on {self._link.serial}, so a crash could go unseen")
        return met

    def _take(self, text: str) -> None:
        with self._changed:
            *complete, self._tail = (self._tail[:10_000] + text).split("\n")
            errors = []
            for logged in complete:
                if found := _THREADTIME.match(logged.rstrip("\r")):
                    self._lines.append((int(found[1]), LogEntry(found[2], found[3], found[4])))
                if not found or found[2] in "EF":
                    errors.append(f"{logged}\n")
            lines = "".join(errors)
            self._found += self._reader.feed(lines)
            self._marked |= bool(self._mark) and self._mark in lines
            signal, written = lines.rfind("Fatal signal "), lines.rfind("Tombstone written to")
            if signal != written:
                self._awaits_tombstone = signal > written
            self._changed.notify_all()
