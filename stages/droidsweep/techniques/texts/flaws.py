"""The ways in which a value shows that it was never made fit for a person to read."""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

LONGEST = 100  # characters; a longer text may be a log, a licence or a manual

_MOST_WORDS = 4  # a sentence may well be about `null`
_LOG_LINE = re.compile(r"\d\d:\d\d:\d\d[.,]\d{3}")
_WORD = re.compile(r"[^\W\d_]{2,}")
_NUMBER = re.compile(r"-?\d++(?:[.,]\d++)*+")


class Flaw(NamedTuple):
    pattern: re.Pattern[str]
    what: str
    # If set, the pattern has harmless readings too, and the widget must at other times show a text that matches this.
    sound: str = ""


FLAWS = {
    "null": Flaw(re.compile(r"(?<![\w/])null(?!\w)"), "“null” in place of a value"),
    "placeholder": Flaw(re.compile(r"%\d\$[sd]"), "a placeholder that was not filled in"),
    "nan": Flaw(re.compile(r"\bNaN\b"), "“NaN” in place of a number"),
    "infinity": Flaw(re.compile(r"-?\bInfinity\b"), "“Infinity” in place of a number", _NUMBER.pattern),
    "rounding": Flaw(
        re.compile(r"(?=[0.]*[1-9](?:\.?\d){14})\d+\.\d{0,4}(?:0{9,}|9{9,})\d\d?(?![\dE])"),
        "a number that was not rounded",
    ),
    "minute": Flaw(re.compile(r"(?<![\d:.])\d\d?:\d(?![\d:.])"), "a time whose minute lacks a digit", r"\d\d?:\d\d"),
}


def flaws_in(text: str) -> Iterator[tuple[str, re.Match[str]]]:
    """Each by its name."""
    for name, flaw in FLAWS.items() if len(text) <= LONGEST and not _LOG_LINE.search(text) else ():
        if (found := flaw.pattern.search(text)) and len(_WORD.findall(text.replace(found[0], ""))) <= _MOST_WORDS:
            yield name, found


def is_borne_out(name: str, found: re.Match[str], others: Collection[str]) -> bool:
    """By the `others`, which the same widget has shown: one reads alike, with a sound value in that place."""
    if not (sound := FLAWS[name].sound):
        return True
    around = (_NUMBER.pattern.join(map(re.escape, _NUMBER.split(part))) for part in found.string.split(found[0], 1))
    return any(map(re.compile(sound.join(around)).fullmatch, others))
