"""Splits a line of a log into its prefix and its message."""

import re
from typing import NamedTuple

MAX_PREFIX = 300

# logcat's own formats are those of `android_log_formatLogLine` in liblog's logprint.cpp.
_TIME = r" *+(?:(?:\d{4}-)?\d\d-\d\d \d\d:\d\d:\d\d|\d{1,10})\.\d{3,9}(?: [+-]\d{4})?"
_LEVEL = r"(?P<level>[VDIWEFA])"
_PID = r"(?P<pid>\d{1,9})"
_UID_PID = rf" *+(?:\w++: *+)??{_PID}"
# What starts a line of a report, and is therefore no tag.
_NO_TAG = r"(?!(?:Process|PID|pid|Reason|backtrace|Suppressed|\w+\.[\w.$]+(?:Exception|Error)):)"
_FORMATS = tuple(
    re.compile(pattern)
    for pattern in (
        rf"{_TIME} ++(?:\w++ ++)??{_PID} ++\d++ {_LEVEL} (?P<tag>.*?):(?: |$)",  # threadtime
        rf"{_TIME} ++{_PID}-\d++/(?P<process>\S++) {_LEVEL}/(?P<tag>.*?):(?: |$)",  # Android Studio before 2022
        rf"{_TIME} ++{_PID}-\d++ ++(?P<tag>\S++) ++(?P<process>\S++) ++{_LEVEL}(?:  |$)",  # Android Studio
        rf"(?:{_TIME} ++)?{_LEVEL}/(?P<tag>[^(]*+)\({_UID_PID}\):(?: |$)",  # time, brief
        rf"\[ {_TIME} {_UID_PID}: *+\w++ {_LEVEL}/(?P<tag>.*)\]$",  # long: the message follows
        rf"{_LEVEL}\({_UID_PID}\) (?=(?P<message>.*)  \((?P<tag>[^()]*+)\)$)",  # process: the tag comes last
        rf"{_LEVEL}\({_UID_PID}: *+\w++\)(?: |$)",  # thread
        rf"(?:{_TIME} ++)?{_LEVEL}(?:/| {_NO_TAG})(?P<tag>[^\s:]++) *+:(?: |$)",  # tag, or trimmed by hand
    )
)
# What a CI server or a log viewer puts first on each line.
_TIMESTAMP = re.compile(r"\[?(?:[\d/-]{5,10}[T ])?\d\d:\d\d:\d\d\S*+(?: |$)")


class Source(NamedTuple):
    level: str = ""
    tag: str = ""
    pid: int | None = None
    process: str | None = None
    prefix: str = ""  # the pattern of an `UnknownPrefix`


def split_line(line: str) -> tuple[Source | None, str]:
    """A line's source, or None in an unknown format, and its message. Leading timestamps are always dropped."""
    for _ in range(3):
        for pattern in _FORMATS:
            if found := pattern.match(line):
                fields = found.groupdict()
                pid = int(fields["pid"]) if "pid" in fields else None
                process = None if fields.get("process") == "?" else fields.get("process")
                source = Source(fields["level"], fields.get("tag", "").strip(), pid, process)
                return source, fields.get("message", line[found.end() :])
        if not (stamp := _TIMESTAMP.match(line)):
            break
        line = line[stamp.end() :]
    return None, line


class UnknownPrefix:
    """The words before a report's first line. Later lines repeat them with other numbers, or leave some out."""

    def __init__(self, text: str) -> None:
        words = [
            re.sub(r"\d+", r"\\d++", re.escape(word)) + (r"\b" if word[-1].isalnum() else "")
            for word in re.findall(r"[^\s:]+:?|:", text)
        ]
        gap = rf"\s{{0,{len(text) - len(text.rstrip())}}}"
        self._pattern = re.compile("".join(rf"(\s*+{word})?+" for word in words) + gap)
        self.source = Source(prefix=" ".join(words))

    def cut(self, line: str) -> tuple[bool, str]:
        """Whether the line has the whole prefix, and the line without the words of it that it has."""
        found = self._pattern.match(line)
        assert found  # every word is optional
        return all(found.groups()), line[found.end() :] if any(found.groups()) else line
