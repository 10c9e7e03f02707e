"""Prints results. App text is data: it never reaches the terminal as a control sequence."""

import json
import os
import re
import shlex
from pathlib import Path
from typing import Any

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def say(text: str = "") -> None:
    print(printable(text))


def printable(text: str) -> str:
    return _CONTROL.sub(lambda match: f"\\x{ord(match[0]):02x}", text)


def print_json(value: Any) -> None:
    print(json.dumps(value, indent=2, default=str))


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def shown(path: str | os.PathLike[str]) -> str:
    """The path as it is printed: relative, if it lies under the working folder."""
    full = Path(path)
    return str(full.relative_to(Path.cwd()) if full.is_relative_to(Path.cwd()) else full)


def command(words: str, store: str) -> str:
    """A droidsweep command that can be pasted."""
    from droidsweep.store.location import locate

    place = locate(store)
    name = shown(place) if isinstance(place, Path) else place
    return f"droidsweep {words}" + ("" if place == locate(None) else f" --store {shlex.quote(name)}")
