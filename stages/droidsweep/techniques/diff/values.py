"""Reads the figures in a text: which of them are values, which tell the time, and which only name the release."""

import functools
import re
from collections.abc import Sequence

from droidsweep.apk.app import App
from droidsweep.screens.mask import times_in
from droidsweep.screens.text import words
from droidsweep.techniques.diff.matching import Item, Shown

_MONTHS = "Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec"
_ENDINGS = "uary|ruary|ch|il|e|y|ust|tember|ober|ember"
_DAYS = "Mon|Tue|Wed|Thu|Fri|Sat|Sun"
_DAY_OR_MONTH = rf"\b(?:(?:{_MONTHS})(?:{_ENDINGS})?|(?:{_DAYS})(?:[a-z]{{0,3}}day)?)\b"
_OF_THE_BUILD = re.compile(r"\b(?:buil[dt]|compiled?|released?|version|revision|commit|copyright)\b")
_YEAR_HASH_OR_VERSION = re.compile(r"\b20\d\d|\b(?=\d*[a-f])[0-9a-f]{7,40}\b|\.\d+\.")
_IN_SECONDS = re.compile(r"\d+(?:[.,]\d+)?\s?(?:ms|s|secs?|seconds?)\b", re.IGNORECASE)
_PART = re.compile(r"(\d+(?:[.,]\d+)?)\s?([dhs]|m(?!s))", re.IGNORECASE)  # of a duration
_SECONDS = {"d": 86_400, "h": 3_600, "m": 60, "s": 1}
_HALF_OF_DAY = re.compile(r"([ap])\.?m\b", re.IGNORECASE)
_TOLERANCE_S = 90
_TOLERANCES = (1, 30, 120)  # of one, two or three bare numbers, in the unit of the last: "7:30" may be minutes


def figures(text: str) -> list[str]:
    return re.findall(rf"-?\d+|{_DAY_OR_MONTH}", text)


def is_other_time(old: str, new: str) -> bool:
    """Whether a clock time or a duration differs by more than two runs of the same steps can."""
    for times in zip(times_in(old), times_in(new), strict=False) if old != new else ():
        (one, tolerance), (other, of_other) = map(_amount, times)
        if tolerance and tolerance == of_other and abs(one - other) > tolerance:
            return True
    return False


def _amount(time: str) -> tuple[float, int]:
    """With the tolerance of its notation; that is 0 if it cannot be read, or is a mere count of seconds."""
    numbers = list(map(int, re.findall(r"\d+", time)[:3]))
    if parts := _PART.findall(time):
        seconds = sum(float(number.replace(",", ".")) * _SECONDS[unit.lower()] for number, unit in parts)
        return seconds, 0 if _IN_SECONDS.match(time) else _TOLERANCE_S
    if half := _HALF_OF_DAY.search(time):
        return 3600 * (numbers[0] % 12 + 12 * (half[1] in "pP")) + 60 * numbers[1], _TOLERANCE_S
    if not numbers or _IN_SECONDS.match(time):
        return 0, 0
    return functools.reduce(lambda total, part: 60 * total + part, numbers), _TOLERANCES[len(numbers) - 1]


def speaks_of_the_build(text: str) -> bool:
    return "©" in text or bool(_OF_THE_BUILD.search(words(text)))


def is_release_stamp(apps: Sequence[App], screens: Sequence[Shown], items: Sequence[Item]) -> bool:
    """A version, or a date or hash where the text, its id or its screen speaks of the build."""
    has_version = all(_has_version(app, item.text) for app, item in zip(apps, items, strict=True))
    if has_version and all(len(app.version) > len("1.0") for app in apps):
        return True
    is_named = all(speaks_of_the_build(f"{item.id} {item.row} {item.text}") for item in items)
    is_about = is_named or all(
        not screen.is_data(item.position)
        and any("." in app.version and not other.row and _has_version(app, other.text) for other in screen.items)
        for app, screen, item in zip(apps, screens, items, strict=True)
    )
    is_stamp = _YEAR_HASH_OR_VERSION.search(items[0].text) or (is_named and re.search(r"\d{4}", items[0].text))
    bare = {re.sub(rf"\w*\d\w*|{_DAY_OR_MONTH}|\W", "", item.text) for item in items}
    return is_about and len(bare) == 1 and (has_version or bool(is_stamp))


def _has_version(app: App, text: str) -> bool:
    return bool(app.version and re.search(rf"(?<![\d.]){re.escape(app.version)}(?!\d)", text))
