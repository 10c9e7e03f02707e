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
_YEAR_HASH_OR_VERSION = re.compile(r"\d{4}|\b[0-9a-f]{7,40}\b|\.\d+\.")
_IN_SECONDS = re.compile(r"\d+(?:[.,]\d+)?\s?(?:ms|s|secs?|seconds?)\b", re.IGNORECASE)
_TOLERANCES = (1, 30, 120)  # of a time with one, two or three numbers, in the unit of its last


def figures(text: str) -> list[str]:
    return re.findall(rf"-?\d+|{_DAY_OR_MONTH}", text)


def is_other_time(old: str, new: str) -> bool:
    """Whether a clock time or a duration differs by more than two runs of the same steps can."""
    for times in zip(times_in(old), times_in(new), strict=False) if old != new else ():
        numbers = [list(map(int, re.findall(r"\d+", time)[:3])) for time in times]
        if numbers[0] and len(numbers[0]) == len(numbers[1]) and not any(map(_IN_SECONDS.match, times)):
            one, other = (functools.reduce(lambda total, part: 60 * total + part, parts) for parts in numbers)
            if abs(one - other) > _TOLERANCES[len(numbers[0]) - 1]:
                return True
    return False


def speaks_of_the_build(text: str) -> bool:
    return "©" in text or bool(_OF_THE_BUILD.search(words(text)))


def is_release_stamp(apps: Sequence[App], screens: Sequence[Shown], items: Sequence[Item]) -> bool:
    """A version, or a date or hash where the text, its id or its screen speaks of the build."""
    has_version = all(_has_version(app, item.text) for app, item in zip(apps, items, strict=True))
    if has_version and all(len(app.version) > len("1.0") for app in apps):
        return True
    is_about = all(
        speaks_of_the_build(f"{item.id} {item.row} {item.text}")
        or any("." in app.version and not other.row and _has_version(app, other.text) for other in screen.items)
        for app, screen, item in zip(apps, screens, items, strict=True)
    )
    bare = {re.sub(rf"\w*\d\w*|{_DAY_OR_MONTH}|\W", "", item.text) for item in items}
    return is_about and len(bare) == 1 and (has_version or bool(_YEAR_HASH_OR_VERSION.search(items[0].text)))


def _has_version(app: App, text: str) -> bool:
    return bool(app.version and re.search(rf"(?<![\d.]){re.escape(app.version)}(?!\d)", text))
