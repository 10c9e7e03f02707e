"""Finds crashes and ANRs in logcat's output, or in a thread dump. An exception that was only logged is no failure."""

import re
from collections import deque
from dataclasses import dataclass, field
from typing import Literal

from droidsweep.failures.logline import MAX_PREFIX, Source, UnknownPrefix, split_line
from droidsweep.failures.stack import ends_frames, opens_throwable, parse_frame, parse_header
from droidsweep.gui.trace import Failure, FailureKind

MAX_LINE = 16_384  # characters; logcat itself cuts an entry at about 4,000
MAX_REPORT_LINES = 5_000
_MAX_GAP = 500  # lines of others after which a report counts as complete
_REMEMBERED = 1_000

_Origin = Literal["runtime", "handler", "monkey", "signal", "tombstone", "anr", "monkey-anr", "dump"]
_KINDS: dict[_Origin, FailureKind] = {
    "runtime": "crash",
    "handler": "crash",
    "monkey": "crash",
    "signal": "native",
    "tombstone": "native",
    "anr": "anr",
    "monkey-anr": "anr",
    "dump": "anr",
}
# The tags that may print a report, and its first line. "" is a log whose prefixes were cut off.
_OPENINGS: tuple[tuple[_Origin, tuple[str, ...], re.Pattern[str]], ...] = (
    ("runtime", ("AndroidRuntime", ""), re.compile(r"(\*\*\* )?FATAL EXCEPTION(?! [a-z])")),
    ("handler", ("ACRA", ""), re.compile(r"ACRA caught a ")),
    ("monkey", ("Monkey", ""), re.compile(r"// CRASH: ")),
    ("signal", ("libc", ""), re.compile(r"Fatal signal \d+ ")),
    ("tombstone", ("DEBUG", ""), re.compile(r"\*\*\* \*\*\* \*\*\* ")),
    ("anr", ("ActivityManager", ""), re.compile(r"ANR in \S")),
    ("monkey-anr", ("Monkey", ""), re.compile(r"(// )?NOT RESPONDING: ")),
    ("dump", ("",), re.compile(r"----- pid \d+ at ")),
)
ANY_OPENING = re.compile("|".join(pattern.pattern for _, _, pattern in _OPENINGS))
# Before an opening, these show an exception's message, Monkey's copy of a tombstone, or a shell command.
_QUOTES_AN_OPENING = re.compile(r"\w(Exception|Error)\w*: |// $| [\"'`]$")
_REPORT_LINE = re.compile(r"//|at |Caused by:|Suppressed:|\.\.\. \d|Process: |PID: |Reason: ")
_PRELIMINARY = ("signal", "handler")  # a fuller report of the same failure mostly follows these
_OWN_HANDLER = re.compile(r"crash(?!lytics)|uncaught", re.IGNORECASE)
_IDENTITIES = tuple(
    re.compile(pattern)
    for pattern in (
        r"(?:Process: (?P<process>[^\s,]+), )?PID: (?P<pid>\d{1,9})$",
        r"(?:// )?(?:CRASH|NOT RESPONDING): (?P<process>\S+) \(pid (?P<pid>\d{1,9})\)",
        r"ACRA caught a \S+ (?:exception )?for (?P<process>[\w.]*\w)",
        r"Fatal signal .*, pid (?P<pid>\d{1,9}) \((?P<process>[^)]*)\)",
        r"pid: (?P<pid>\d{1,9}), .*>>> (?P<process>\S+) <<<",
        r"(?:ANR in|Cmd line:) (?P<process>\S+)",
        r"----- pid (?P<pid>\d{1,9}) at ",
    )
)
_ANR_DETAIL = ("ANR in ", "PID: ", "Reason: ", "Parent: ")
_THREAD_NAME_LENGTH = 15


@dataclass(frozen=True, slots=True)
class LoggedFailure:
    failure: Failure
    process: str | None  # None for a command-line tool, such as a UI Automator client
    pid: int | None
    handled: bool = False  # only the app's own crash handler logged it

    @property
    def package(self) -> str | None:
        return self.process.partition(":")[0] if self.process else None

    def belongs_to(self, package: str) -> bool:
        """Whether the process is the package's. A native crash with no tombstone names only its last 15 characters."""
        cut = self.failure.kind == "native" and self.process == package[-_THREAD_NAME_LENGTH:]
        return cut or self.package == package


@dataclass(slots=True)
class _Report:
    origin: _Origin
    process: str | None
    pid: int | None
    last_line: int
    doubtful: bool  # its first line had an unknown prefix, and may only mention a failure
    lines: list[str] = field(default_factory=list)
    in_frames: bool = False
    complete: bool = False

    def take(self, message: str) -> None:
        """Adds the line if it is part of the report, and notices when the report is over."""
        words = message.strip()
        if not self.in_frames:
            self._identify(words)
        if self.origin == "monkey":
            self.complete = not words.startswith("//")
            message = message.lstrip().removeprefix("//").removeprefix(" ")
        if not self.complete and self._wants(message.strip()) and len(self.lines) < MAX_REPORT_LINES:
            self.lines.append(message.rstrip())

    def _wants(self, words: str) -> bool:
        if self.origin in ("anr", "monkey-anr"):
            self.complete = words.startswith(("Reason: ", "Load: ", "CPU usage"))
            return words.startswith(_ANR_DETAIL)
        if self.origin == "dump":
            return self._in_main_thread(words)
        if self.origin == "signal":
            self.complete = True
        elif self.origin == "tombstone":
            self.complete = self.in_frames and not words.startswith(("#", "NOTE:"))
            self.in_frames |= words == "backtrace:"
            return not self.complete
        elif parse_frame(words) or ends_frames(words):
            self.in_frames = True
        elif opens_throwable(words):
            self.in_frames = False
        elif self.in_frames or words == "Error reporting crash":
            self.complete = True
            return False
        return True

    def _in_main_thread(self, words: str) -> bool:
        if words.startswith('"'):
            self.complete, self.in_frames = self.in_frames, words.startswith('"main"')
            if self.in_frames:
                self.lines.append(f"ANR in {self.process}")
        return self.in_frames and words.startswith(("at ", "- "))

    def _identify(self, words: str) -> None:
        # Only a heading says whose report it is: an exception's message may hold anything.
        if _KINDS[self.origin] == "crash" and len(self.lines) > 1:
            return
        for pattern in _IDENTITIES:
            if found := pattern.match(words[:500]):
                fields = found.groupdict()
                self.process = fields.get("process") or self.process
                self.pid = int(fields["pid"]) if "pid" in fields else self.pid

    def is_failure(self) -> bool:
        if not self.doubtful or self.pid:
            return bool(self.lines)
        return any(parse_header(line) or line.startswith("Reason: ") for line in self.lines[1:3])

    def is_same_failure(self, other: "_Report") -> bool:
        """Whether both are one failure, as printed by two parts of the system."""
        same = self.pid == other.pid if self.pid and other.pid else self.process == other.process
        return same and self.origin != other.origin and _KINDS[self.origin] == _KINDS[other.origin]

    def result(self) -> LoggedFailure:
        kind, lines = _KINDS[self.origin], self.lines
        if self.origin == "monkey" and any(line.startswith("Short Msg: Native crash") for line in lines):
            kind = "native"
        elif self.origin == "monkey":  # its heading repeats the message, which may have several lines
            lines = lines[next((i + 1 for i, line in enumerate(lines) if line.startswith("Build Time:")), 0) :]
        return LoggedFailure(Failure(kind, "\n".join(lines)), self.process, self.pid, self.origin == "handler")


class LogcatReader:
    """Reads a log that may still be growing. Failures come out once each, in the order in which they began."""

    def __init__(self) -> None:
        self._partial = ""
        self._count = 0
        self._source = Source()
        self._after_heading = False  # of `logcat -v long`
        self._prefix: UnknownPrefix | None = None
        self._open: dict[Source, _Report] = {}
        self._waiting: deque[_Report] = deque()
        self._reported: deque[_Report] = deque(maxlen=_REMEMBERED)
        self._dumped = False

    @property
    def pending(self) -> bool:
        """Whether a report has begun that may have more lines to come."""
        return bool(self._waiting)

    def feed(self, text: str) -> list[LoggedFailure]:
        """Takes the next piece, cut anywhere, and returns the failures that it completes."""
        *lines, partial = (self._partial + text).split("\n")
        self._partial = partial[:MAX_LINE]
        failures = []
        for line in lines:
            self._read(line[:MAX_LINE].rstrip("\r"))
            failures += self._release()
        return failures

    def flush(self) -> list[LoggedFailure]:
        """Returns the reports that were waiting for more lines. Feeding may go on afterwards."""
        return self._release(everything=True)

    def _read(self, line: str) -> None:
        self._count += 1
        source, message = self._split(line)
        if source is None:
            return
        self._source = source
        if not message.strip() or message.startswith("--------- "):
            return
        report = self._open.get(source)
        if origin := self._opening(source, message.strip(), None if report is None or report.complete else report):
            if report:
                report.complete = True
            from_the_app = origin in ("runtime", "handler", "signal")
            process, pid = (source.process, source.pid) if from_the_app else (None, None)
            report = self._open[source] = _Report(origin, process, pid, self._count, bool(source.prefix))
            self._waiting.append(report)
        if report and not report.complete:
            report.last_line = self._count
            report.take(message)

    def _split(self, line: str) -> tuple[Source | None, str]:
        """Whose line it is, and its message. Under an unknown prefix, only the lines of a report have a source."""
        source, message = split_line(line)
        if source:
            self._after_heading = not message
            return source, message
        continues = self._source.level and (self._after_heading or message[:1].isspace())
        if not continues and (found := ANY_OPENING.search(message, 0, MAX_PREFIX)):
            before = message[: found.start()]
            if not before.strip():
                return Source(), message
            if not _QUOTES_AN_OPENING.search(before):
                self._prefix = UnknownPrefix(before)
                return self._prefix.source, message[found.start() :]
        if self._prefix and not continues:
            whole, rest = self._prefix.cut(message)
            if whole:
                return self._prefix.source, rest
            if self._source.prefix:
                belongs = message[:1].isspace() or _REPORT_LINE.match(rest.lstrip()) or parse_header(rest)
                return self._source if belongs else None, rest
        return self._source, message

    def _opening(self, source: Source, words: str, current: _Report | None) -> _Origin | None:
        for origin, tags, pattern in _OPENINGS:
            if source.tag in tags and pattern.match(words):
                if origin == "dump":  # the process that hung comes first; the others are bystanders
                    first, self._dumped = not self._dumped, True
                    return origin if first else None
                return None if origin == "anr" and current and current.origin == "monkey-anr" else origin
        if current is None and source.level in ("E", "F", "A") and _OWN_HANDLER.search(source.tag):
            thrown = parse_header(words)
            return "handler" if thrown and thrown.cls.endswith(("Exception", "Error")) else None
        return None

    def _release(self, *, everything: bool = False) -> list[LoggedFailure]:
        failures = []
        while self._waiting and (everything or self._is_done(self._waiting[0])):
            report = self._waiting.popleft()
            self._open = {source: other for source, other in self._open.items() if other is not report}
            if report.is_failure() and not self._is_duplicate(report):
                failures.append(report.result())
                report.lines = []
                self._reported.append(report)
        return failures

    def _is_done(self, report: _Report) -> bool:
        return (report.complete and report.origin not in _PRELIMINARY) or self._count - report.last_line > _MAX_GAP

    def _is_duplicate(self, report: _Report) -> bool:
        if report.origin in _PRELIMINARY and any(report.is_same_failure(later) for later in self._waiting):
            return True
        return any(report.is_same_failure(earlier) for earlier in self._reported)


def parse_logcat(text: str) -> list[LoggedFailure]:
    reader = LogcatReader()
    return reader.feed(text + "\n") + reader.flush()
