"""The store's copies of the user's flows and hints.

Any text that they type may be a password. A copy has a variable in its place until it was typed into an ordinary field.
"""

import contextlib
import json
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

import yaml

from droidsweep.execute import hints
from droidsweep.flows.document import read_flow_file
from droidsweep.flows.variables import DISTINCT
from droidsweep.store import durable, locks

FOLDER = "steering"  # in a sweep's folder, or in a pack
LITERAL = "TYPED_"  # starts the name of each such variable

_NEVER_TYPED = ("appId", "id", "index", "times", "eraseText", "tapOn")


class Copies:
    def __init__(self, home: Path) -> None:
        self.folder = home / FOLDER
        self._marks = home / "typed"

    def of(self, original: str | Path) -> Path:
        """The path of a file's copy: the original's absolute path, below the folder."""
        return self.folder.joinpath(*Path(os.path.abspath(original)).parts[1:])  # noqa: PTH100

    def is_secret(self, name: str) -> bool:
        return (self._marks / f"{name}.secret").exists()

    def mark(self, name: str, text: str, *, is_secret: bool) -> bool:
        """Records whether a text was typed into a password field. Returns whether the record changed."""
        if self.is_secret(name) or (not is_secret and self.is_plain(name, text)):
            return False
        with self._lock():
            if is_secret:
                durable.write(self._marks / f"{name}.secret", "")
                durable.remove(self._marks / name)
            elif not self.is_secret(name):
                durable.write(self._marks / name, json.dumps(text))
        return True

    def write(self, flows: Iterable[Path], hints_file: Path | None, literals: Mapping[str, str]) -> None:
        with self._lock():
            withheld = {text: name for name, text in literals.items() if not self.is_plain(name, text)}
            for path in flows:
                durable.write(self.of(path), _flow_without(path, withheld))
            if hints_file:
                durable.write(self.of(hints_file), _hints_without(hints_file, withheld))

    def is_plain(self, name: str, text: str) -> bool:
        mark = self._marks / name
        return mark.exists() and mark.read_bytes() == json.dumps(text).encode()

    @contextlib.contextmanager
    def _lock(self) -> Iterator[None]:
        with locks.held(self._marks / ".lock"):
            durable.pull(self._marks)
            yield


def _flow_without(path: Path, withheld: Mapping[str, str]) -> str:
    """The file as written, but for the withheld texts, and with its includes as relative paths."""
    source, parts, done, key, previous = read_flow_file(path), [], 0, "", None
    for found in yaml.scan(source, yaml.SafeLoader):
        if isinstance(found, yaml.ScalarToken):
            value = found.value
            if isinstance(previous, yaml.KeyToken):
                key = value
            elif key in ("file", "runFlow"):
                included = path.parent / value.replace("\\", "/")
                value = value if "${" in value else Path(os.path.relpath(included, path.parent)).as_posix()
            elif value in withheld and key not in _NEVER_TYPED:
                value = f"${{{withheld[value]}}}"
            elif key not in ("appId", "id"):
                value = _without(value, withheld)
            start, end = found.start_mark.index, found.end_mark.index
            written = source[start:end] if value == found.value else json.dumps(value, ensure_ascii=False)
            line_end = "\n" if value != found.value and found.style in ("|", ">") else ""
            parts += [_without(source[done:start], withheld), written, line_end]
            done = end
        previous = found
    return "".join(parts) + _without(source[done:], withheld)


def _hints_without(path: Path, withheld: Mapping[str, str]) -> str:
    patterns = ((hint.name, hint.pattern) for hint in hints.read_hints(path))
    return "".join(f"{name}: {f'${{{withheld[text]}}}' if text in withheld else text}\n" for name, text in patterns)


def _without(text: str, withheld: Mapping[str, str]) -> str:
    distinct = sorted((literal for literal in withheld if len(literal) >= DISTINCT), key=len, reverse=True)
    pattern = "|".join([r"\$\{\w+\}", *map(re.escape, distinct)])
    return re.sub(pattern, lambda found: f"${{{withheld[found[0]]}}}" if found[0] in withheld else found[0], text)
