"""Text that fits a field. Addresses and phone numbers are reserved ones (RFC 2606, RFC 5737, 555-01xx)."""

import re
from collections import deque
from enum import StrEnum
from random import Random
from typing import NamedTuple

from droidsweep.gui.tree import Flag, Tree
from droidsweep.screens.text import words


class Style(StrEnum):
    VALID = "valid"
    EMPTY = "empty"
    HUGE = "huge"
    MALFORMED = "malformed"
    UNICODE = "unicode"
    REPEATED = "repeated"  # what was typed into such a field before


SHARES = {Style.VALID: 64, Style.EMPTY: 8, Style.HUGE: 6, Style.MALFORMED: 8, Style.UNICODE: 4, Style.REPEATED: 10}

# Words that apps seldom use, so that they stand out in a report and are not taken for the app's own.
_WORDS = ("Quokka", "Narwhal", "Axolotl", "Pangolin", "Okapi", "Tapir", "Wombat", "Capybara", "Dugong", "Numbat")
# Past 1,024 characters. One word is longer than a line or a file's name, but no more: Android's layout of a word takes
# the square of its length, and every list that shows it pays that again and again.
_LONG_TEXT = ("Quokka" * 45 + " narwhal tusk" * 60, "Narwhal tusk " * 80)
_LONG_NUMBERS = ("99999999999", "9" * 20)  # past 32 and 64 bits
_UNICODE = (
    "Okapi żółć ß İı",
    "Tapir 漢字かな",
    "Wombat \U0001f600\U0001f1e8\U0001f1ed",
    "Dugong مرحبا",
    "Numbat e\u0301",
)
_BAD_TEXT = ('Quokka\'s "a/b" 5% <&> \\ (*', 'Tapir\'s "x"; %s {0} [/', " ")

_MARKUP = (
    "# Quokka\n\n**bold** *italic* ~~gone~~ `code` [link](https://example.invalid) ![Okapi](okapi.png) &amp;\n\n"
    "- one\n- [ ] two\n\n1. first\n\n> quote\n\n```\nblock\n```\n\n| a | b |\n|---|--:|\n| 1 | 2 |\n\n---\n"
    "[Tapir][1] <https://example.invalid>\n\n[1]: https://example.invalid\n\n<p>Dugong</p>",
    "(A) Narwhal #tag @home +work due:2025-06-16 at 14:30\n"
    "https://example.invalid/a narwhal@example.invalid 2025550100\nx 2025-06-14 Wombat, $12.50",
    "Pangolin <h1>title</h1><p><b>bold</b> <i>it</i> <a href='https://example.invalid'>link</a><br></p>"
    "<ul><li>one</li></ul>",
)


class _Content(NamedTuple):
    words: str  # a pattern for the field's hint, id or label
    valid: tuple[str, ...]  # templates; see `Inputs._valid`
    malformed: tuple[str, ...]
    huge: tuple[str, ...] = _LONG_TEXT


# The first whose words match wins.
_CONTENTS = {
    "password": _Content("password|passphrase|passwd|pwd", ("Quokka-4821!",), _BAD_TEXT),  # one, so that repeats agree
    "pin": _Content("pin|passcode|otp", ("4821",), (" ", "-"), _LONG_NUMBERS),
    "mail": _Content("e ?mail|mail|jid", ("{lower}@example.invalid",), ("quokka@", "@", "okapi@@ example.invalid")),
    "ip": _Content("ip", ("192.0.2.{small}",), ("192.0.2.", "999.0.2.1.")),
    "port": _Content("port", ("8080",), ("65536", "-1"), _LONG_NUMBERS),
    "host": _Content("host|hostname|domain", ("example.invalid",), ("no such quokka", ":", "[")),
    "url": _Content(
        "url|uri|link|website|server|feed|stream|https?",
        ("https://example.invalid/{lower}", "http://example.invalid/{lower}.mp3"),
        ("no such quokka", "http://", "://example.invalid:x/%"),
    ),
    "phone": _Content("phone|mobile|tel|fax", ("20255501{day}",), ("+", "#*"), _LONG_NUMBERS),
    "year": _Content("year", ("{year}",), ("0", "-1"), _LONG_NUMBERS),
    "date": _Content("date|birthday|dob|yyyy", ("{year}-{month}-{day}", "{month}/{day}/{year}"), ("2023-02-31", "//")),
    "time": _Content("time|hh", ("{month}:{day}",), ("25:61", ":")),
    "decimal": _Content(
        "amount|price|cost|weight|height|rate|balance|lat|latitude|lon|longitude|distance|volume",
        ("{small}.5", "{small}"),
        (".", "-", "0", "-1", "1,5"),
        _LONG_NUMBERS,
    ),
    "number": _Content(
        "number|num|count|quantity|qty|age|size|days|hours|minutes|seconds|interval|period|duration|limit|mileage",
        ("{small}",),
        ("0", "-1", "-"),
        _LONG_NUMBERS,
    ),
    "postcode": _Content("zip|postcode|postal", ("12345",), ("-", "0"), _LONG_NUMBERS),
    "login": _Content("user|username|login|nick|nickname", ("{lower}{small}",), _BAD_TEXT),
    "search": _Content("search|query|filter|find", ("a", "e", "{word}"), _BAD_TEXT),  # a letter matches something
    "text": _Content("name|title|note|description|comment", ("{word}", "{word} {small}"), _BAD_TEXT),
}
_LONGEST_CLUE = 100  # a longer one is an example or an essay, and may hold any word
_PATTERNS = {name: re.compile(rf"\b(?:{content.words})\b") for name, content in _CONTENTS.items()}
# Zero is left out: it is also what many fields hold from the start.
_MALFORMED = frozenset(text for content in _CONTENTS.values() for text in content.malformed) - {"0"}

# android.text.InputType: a class in the low four bits, and a variation in the next eight.
_CLASS, _VARIATION, _NUMBER, _DECIMAL = 0xF, 0xFF0, 0x2, 0x2000
_MULTI_LINE = 0x20000
_INPUT_TYPES = {0x11: "url", 0x21: "mail", 0xD1: "mail", 0x61: "text", 0x12: "pin", 0x3: "phone", 0x4: "date",
                0x14: "date", 0x24: "time"}  # fmt: skip


class Inputs:
    def __init__(self, rng: Random) -> None:
        self.rng = rng
        self._typed: dict[str, deque[str]] = {name: deque(maxlen=3) for name in _CONTENTS}

    def style(self) -> Style:
        """Mostly valid, so that forms submit."""
        return self.rng.choices(list(SHARES), list(SHARES.values()))[0]

    def text(self, tree: Tree, position: int, style: Style | None = None) -> str:
        name = content_of(tree, position)
        match style or self.style():
            case Style.EMPTY:
                return ""
            case Style.HUGE:
                return self.rng.choice(_CONTENTS[name].huge)
            case Style.MALFORMED:
                return self.rng.choice(_CONTENTS[name].malformed)
            case Style.UNICODE:
                return self.rng.choice(_UNICODE)
            case Style.REPEATED if self._typed[name]:
                return self.rng.choice(self._typed[name])
            case _:
                self._typed[name].append(text := self._valid(name))
                return text

    def markup(self, tree: Tree, position: int) -> str | None:
        """For a field that takes prose: the notations that editors highlight, link or render."""
        takes_prose = tree[position].input_type & _MULTI_LINE and content_of(tree, position) == "text"
        return self.rng.choice(_MARKUP) if takes_prose else None

    def _valid(self, name: str) -> str:
        word, between = self.rng.choice(_WORDS), self.rng.randint
        return self.rng.choice(_CONTENTS[name].valid).format(
            word=word,
            lower=word.lower(),
            small=between(1, 30),
            year=between(1990, 2030),
            month=f"{between(1, 12):02}",
            day=f"{between(1, 28):02}",
        )


def content_of(tree: Tree, position: int) -> str:
    """What the field is for. Its input type knows best, then its hint, its id, its label and what it holds."""
    widget = tree[position]
    if declared := _INPUT_TYPES.get(widget.input_type & (_CLASS | _VARIATION)):
        return declared
    if widget.has(Flag.PASSWORD):
        return "password"
    guess = _guess(tree, position)
    if widget.input_type & _CLASS != _NUMBER:
        return guess
    if widget.input_type & _DECIMAL:
        return "decimal"
    return guess if guess in ("pin", "port", "year", "phone", "postcode") else "number"


def _guess(tree: Tree, position: int) -> str:
    """The name of a clue's string resource stands in for the clue where that is not English."""
    widget = tree[position]
    for clue in (widget.hint, widget.description, widget.short_id, field_label(tree, position)):
        for phrase in (clue, tree.names.get(clue, "")) if len(clue) <= _LONGEST_CLUE else ():
            for name, pattern in _PATTERNS.items():
                if pattern.search(words(phrase)):
                    return name
    return "number" if re.fullmatch(r"\d{1,9}", widget.text) else "text"


def field_label(tree: Tree, position: int) -> str:
    """The words inside the field, which is where Compose puts them, else the last ones before it."""
    for near in (*tree.subtree(position)[1:], *range(position - 1, max(position - 8, -1), -1)):
        if tree[near].has(Flag.EDITABLE):
            break
        if tree[near].text:
            return tree[near].text
    return ""


def style_of(text: str) -> Style:
    """The style that a text is in; a repeated one is valid."""
    if not text:
        return Style.EMPTY
    if len(text) > 1000 or text in _LONG_NUMBERS:
        return Style.HUGE
    if text in _MALFORMED:
        return Style.MALFORMED
    return Style.UNICODE if text in _UNICODE else Style.VALID
