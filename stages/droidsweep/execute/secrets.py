"""Values that only the device may see. Everywhere else a secret is its `token`."""

import base64
import json
import os
import re
from collections.abc import Callable, Mapping
from urllib.parse import quote, quote_plus

from droidsweep.base.errors import BadInput

_SHORT = 3  # a secret of up to this length is found only as a whole word
_MIN_CUT = 5  # characters of a secret's start that are hidden even if no dots or stars follow them

_TOKEN = re.compile(r"‹(\w+)›")
_NEVER_HIDDEN = re.compile(r"(‹\w+›|^\tat \S+\([\w .:$-]*\)$)", re.MULTILINE)  # a token, or a stack frame
_CUT_MARK = re.compile(r" ?(…|\.\.\.|[*•]{2})")
_WORD = re.compile(r"([^\W\d_]+|\d+)[\W_]*")


def token(name: str) -> str:
    return f"‹{name}›"


def tokens_in(text: str) -> list[str]:
    """The names of the secrets whose tokens are in the text."""
    return _TOKEN.findall(text)


class Secrets:
    def __init__(self, worker: int = 1) -> None:
        self.literals: dict[str, str] = {}  # by name, the texts that flows and hints type; any may be a password
        self.parts: dict[str, list[str]] = {}  # the literals that a flow joins to make a text
        self.plain: set[str] = set()  # the names of the literals that were typed into an ordinary field
        self.labels: set[str] = set()  # what the user's files call the app's widgets, in lower case
        self.on_typed: Callable[[str, bool], None] = lambda name, is_secret: None  # of a literal
        self.issued: Mapping[str, str] = {}  # the tokens that a server gave the app, with their stand-ins
        self._worker = worker
        self._values: dict[str, str] = {}
        self._forms: list[str] = []  # the name of each group of the pattern
        self._pattern = re.compile("(?!)")

    def __len__(self) -> int:
        return len(self._values) + len(self.issued)

    @property
    def values(self) -> Mapping[str, str]:
        """By name."""
        return self._values

    def __contains__(self, name: str) -> bool:
        return name in self._values or name in self.literals

    def add(self, name: str) -> None:
        """Hides the literal or the environment variable of that name from now on, and lets its token be typed."""
        if name in self._values:
            return
        if not (value := self.literals.get(name) or os.environ.get(f"{name}_{self._worker}", os.environ.get(name))):
            raise BadInput(f"the secret {name} has no value; set {name} or {name}_{self._worker} in the environment")
        self._values[name] = value
        if name in self.literals:
            self.on_typed(name, True)
        forms = sorted(
            ((form, known) for known, secret in self._values.items() for form in _forms(secret)),
            key=lambda pair: (-len(pair[0]), pair),
        )
        self._forms = [known for _, known in forms]
        self._pattern = re.compile("|".join(f"({_pattern(form)})" for form, _ in forms), re.IGNORECASE)

    def typed(self, text: str, *, as_password: bool | None) -> None:
        """A literal becomes a secret when it is typed into a password field, alone or as a part of the text.

        None stands for an unknown field. That counts as one unless the literal is known to be plain: a shortened
        replay may well type with no field in focus.
        """
        typed = (text, *self.parts.get(text, ()))
        for name, literal in self.literals.items():
            if literal in typed and (as_password or (as_password is None and name not in self.plain)):
                self.add(name)
            elif literal in typed and name not in self._values:
                self.plain.add(name)
                self.on_typed(name, False)

    def reveal(self, text: str) -> str:
        """Replaces tokens with their values. A token may come from a store, so one that was not granted is refused."""
        for name in tokens_in(text):
            if name not in self:
                raise not_granted(name)
            self.add(name)
        return _TOKEN.sub(lambda found: self._values[found[1]], text)

    def hide(self, text: str) -> str:
        for value, stand_in in self.issued.items():
            text = text.replace(value, stand_in)
        if not self._values or not text:
            return text
        text = _between_tokens(text, self._hide_whole)
        return _between_tokens(text, self._hide_cut)

    def hide_label(self, text: str, *, is_button: bool = False) -> str:
        """As `hide`, but keeps labels that equal a secret by chance: "Password" for "password", or the key "7"."""
        is_named = text.strip().lower() in self.labels
        if is_named and not any(len(value) > _SHORT and value in text for value in self._values.values()):
            return text
        return text if is_button and len(text) <= _SHORT else self.hide(text)

    def _hide_whole(self, text: str) -> str:
        return self._pattern.sub(lambda found: token(self._forms[(found.lastindex or 1) - 1]), text)

    def _hide_cut(self, text: str) -> str:
        spans = []
        for name, value in self._values.items():
            spans += [(start, end, name) for start, end in _starts(text, value, needs_mark=False)]
            ends = _starts(text[::-1], value[::-1], needs_mark=True)
            spans += [(len(text) - end, len(text) - start, name) for start, end in ends]
        parts, done = [], 0
        for start, end, name in sorted(spans):
            parts += [text[done:start], token(name)] if start >= done else []
            done = max(done, end)
        return "".join(parts) + text[done:]


def not_granted(name: str) -> BadInput:
    return BadInput(
        f"a stored flow or hint types the secret {name}; "
        f"give the sweep's --config, or set {name} in the environment and add --secret {name}"
    )


def _between_tokens(text: str, change: Callable[[str], str]) -> str:
    return "".join(part if index % 2 else change(part) for index, part in enumerate(_NEVER_HIDDEN.split(text)))


def _forms(value: str) -> set[str]:
    """The ways in which a value may be written: on screen, in a URL, a request or an error message."""
    encoded = base64.b64encode(value.encode(errors="replace")).decode()
    escaped = (quote(value, safe="", errors="replace"), quote_plus(value, errors="replace"), json.dumps(value)[1:-1])
    encoded = encoded.rstrip("=") if len(value) > _SHORT else encoded
    return {value, value.upper(), value.strip() or value, encoded, *escaped}


def _pattern(form: str) -> str:
    if len(form) <= _SHORT:  # and no part of a number, a time or a dotted name
        return rf"(?<!\w)(?<!\w\.)(?<!\d[:,]){re.escape(form)}(?!\w|\.\w|[:,]\d)"
    return "[ -]?".join(form) if form.isdecimal() else re.escape(form)  # digits are often shown in groups


def _starts(text: str, value: str, *, needs_mark: bool) -> list[tuple[int, int]]:
    """The spans that show a prefix of the value. A whole first word counts only with a mark such as "…" after it."""
    spans = []
    for found in re.finditer(f"(?={re.escape(value[:2])})", text, re.IGNORECASE) if len(value) > 2 else ():
        start = end = found.start()
        while end - start < len(value) and text[end : end + 1].lower() == value[end - start].lower():
            end += 1
        word = _WORD.match(value)
        is_word = word is not None and word.end(1) <= end - start <= word.end()
        is_long, begins = end - start >= _MIN_CUT, not text[start - 1 : start].isalnum()
        is_marked = _CUT_MARK.match(text, end) or _CUT_MARK.match(text, end - 1)
        ends = not text[end : end + 1].isalnum()
        if (is_long or begins) if is_marked else (not needs_mark and is_long and begins and ends and not is_word):
            spans.append((start, end))
    return spans
