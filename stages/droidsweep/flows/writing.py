"""Writes YAML by hand, because commands carry comments. Whatever text goes in is read back as the same text."""

import re
from collections.abc import Iterator, Mapping

_PLAIN = re.compile(r"[^\W\d_](?:[\w ./-]*[\w.])?")
_NOT_TEXT = ("y", "n", "yes", "no", "on", "off", "true", "false", "null")
_ESCAPES = {"\n": "\\n", "\t": "\\t", '"': '\\"', "\\": "\\\\"}


def command(name: str, value: object = None, comment: str = "") -> str:
    note = f"  {comment}" if comment else ""
    if value is None:
        return f"- {name}{note}"
    if isinstance(value, Mapping):
        return "\n".join([f"- {name}:{note}", *_block(value, "    ")])
    return f"- {name}: {scalar(value)}{note}"


def short(selector: Mapping[str, object]) -> object:
    return selector["text"] if list(selector) == ["text"] else selector


def comment_lines(text: str) -> list[str]:
    return ["# " + "".join(c if c.isprintable() else " " for c in line).rstrip() for line in text.splitlines()]


def scalar(value: object) -> str:
    if isinstance(value, tuple):
        return f"[{', '.join(map(scalar, value))}]"
    if not isinstance(value, str):
        return str(value).lower()
    if value.isprintable() and _PLAIN.fullmatch(value) and value.lower() not in _NOT_TEXT:
        return value
    if value.isprintable() and ("\\" in value or '"' in value):
        return "'" + value.replace("'", "''") + "'"
    return '"' + "".join(map(_escaped, value)) + '"'


def _block(keys: Mapping[str, object], indent: str) -> Iterator[str]:
    for key, value in keys.items():
        if isinstance(value, Mapping):
            yield f"{indent}{key}:"
            yield from _block(value, indent + "  ")
        else:
            yield f"{indent}{key}: {scalar(value)}"


def _escaped(character: str) -> str:
    if character in _ESCAPES or character.isprintable():
        return _ESCAPES.get(character, character)
    return f"\\u{ord(character):04x}" if ord(character) <= 0xFFFF else f"\\U{ord(character):08x}"
