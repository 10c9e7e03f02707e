"""Splits a line of logcat into its prefix and its message, whatever format it was printed in."""

import re
from typing import NamedTuple

_TIME = r"(?:(?:\d{4}-)?\d\d-\d\d \d\d:\d\d:\d\d|\d{1,10})\.\d{3,9}(?: [+-]\d{4})?"
_LEVEL = r"(?P<level>[VDIWEFA])"
_PID = r"(?P<pid>\d{1,9})"
_FORMATS = tuple(
    re.compile(pattern)
    for pattern in (
        rf" *+{_TIME} ++(?:\w++ ++)??{_PID} ++\d++ {_LEVEL} (?P<tag>.*?):(?: |$)",  # threadtime
        rf"{_TIME} ++{_PID}-\d++/(?P<process>\S++) {_LEVEL}/(?P<tag>.*?):(?: |$)",  # Android Studio before 2022
        rf"{_TIME} ++{_PID}-\d++ ++(?P<tag>\S++) ++(?P<process>\S++) ++{_LEVEL}(?:  |$)",  # Android Studio
        rf"(?:{_TIME} ++)?{_LEVEL}/(?P<tag>[^(]*+)\( *+{_PID}\):(?: |$)",  # time, brief
        rf"\[ {_TIME} ++(?:\w++: *+)??{_PID}: *+\w++ {_LEVEL}/(?P<tag>.*)\]$",  # long: the message follows
        rf"(?:{_TIME} ++)?{_LEVEL}[/ ](?P<tag>[^\s:]++) *+:(?: |$)",  # tag, and prefixes trimmed by hand
    )
)
_MAX_PREFIX = 300


class Source(NamedTuple):
    level: str = ""
    tag: str = ""
    pid: int | None = None
    process: str | None = None


def split_line(line: str) -> tuple[Source | None, str]:
    """The source is None for a line with no prefix, which continues the entry before it."""
    for pattern in _FORMATS:
        if found := pattern.match(line[:_MAX_PREFIX]):
            fields = found.groupdict()
            pid = int(fields["pid"]) if "pid" in fields else None
            process = None if fields.get("process") == "?" else fields.get("process")
            return Source(fields["level"], fields["tag"].strip(), pid, process), line[found.end() :]
    return None, line
