"""`${...}` in a flow: a variable's name, or JavaScript. What can be known before the flow runs is filled in then."""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace

from droidsweep.flows.document import Node, shown
from droidsweep.flows.scripts import Chance, ScriptError, Scripts, names_in, strings_in, syntax_error

MAX_EXPANDED = 16_000_000  # characters, over a whole flow

_EXPRESSION = re.compile(r"(\\?)\$\{([\w\s]*+|[^$]*)\}")  # as in Maestro, a script goes on to the last brace
_NAME = re.compile(r"[^\W\d]\w*")
_REPEATED = re.compile(r'("(?:[^"\\\x00-\x1f]|\\["\\nrtbf]|\\u[0-9a-fA-F]{4})*+")\.repeat\(([0-9]{1,9})\)')
_CONSTANTS = ("true", "false", "null", "undefined")
_COMPACT_FROM = 200
DISTINCT = 4  # from this length on, a text that may be a password is looked for inside other text too


class Pending(str):
    """A text, as written, whose value is known only once the flow runs."""


@dataclass(slots=True)
class ExternalVariables:
    """The variables that come from outside the flow's files. Those that are read count as secrets."""

    given: Mapping[str, str]
    read: dict[str, str] = field(default_factory=dict)
    expanded: int = 0
    parts: dict[str, list[str]] = field(default_factory=dict)  # of each expanded text, as the files hold them
    pending: int = 0  # how many texts were `Pending`
    has_scripts: bool = False
    quoted: dict[str, None] = field(default_factory=dict)  # the texts that scripts and the clipboard start from


@dataclass(frozen=True, slots=True)
class Scope:
    external: ExternalVariables
    defined: Mapping[str, str]
    scripts: Scripts | None = None  # once the flow runs
    may_not_run: bool = False  # so a name with no value is an error only if it does

    def with_values(self, values: Mapping[str, str]) -> "Scope":
        return replace(self, defined={**self.defined, **values})

    def running(self, scripts: Scripts) -> "Scope":
        """The same scope during a run, when nothing is `Pending` any more."""
        known = {name: scripts.values[name] for name, value in self.defined.items() if isinstance(value, Pending)}
        return Scope(ExternalVariables(self.external.given), {**self.defined, **known}, scripts)

    def expand(self, text: str, node: Node, *, unset: str | None = None) -> str:
        """`unset` stands for a name with no value, which is otherwise refused."""
        pending = self.external.pending

        def value(found: re.Match[str]) -> str:
            return found[0][1:] if found[1] else self._value(found[2].strip(), node, unset)

        whole = _EXPRESSION.sub(value, text)
        if self.external.pending > pending:
            self.external.quoted |= dict.fromkeys(self._parts(text))
            return Pending(text)
        if whole != text:
            known = self.external.parts
            known[whole] = list(dict.fromkeys([*known.get(whole, ()), *self._parts(text)]))
        return whole

    def evaluate(self, source: str, node: Node) -> str:
        """The script's value; `Pending` before the flow runs, unless variables alone decide it."""
        names = names_in(source)
        outside = (name for name in names if name not in self.defined and name in self.external.given)
        variables = {**{name: self._look_up(name, node, None) for name in outside}, **self.defined}
        if self.scripts:
            return self.scripts.evaluate(source, variables)
        if error := syntax_error(source):
            raise replace(node, line=node.line + error[1] - 1).error(f"this is not valid JavaScript ({error[0]})")
        self.external.has_scripts = True
        self.external.quoted |= dict.fromkeys([*strings_in(source), *filter(None, map(self.defined.get, names))])
        is_constant = all(name in variables or name.isupper() or name in _CONSTANTS for name in names)
        if is_constant and not any(isinstance(variables.get(name), Pending) for name in names):
            with suppress(ScriptError):
                return Scripts(Chance(0, 0)).evaluate(source, variables)
        return Pending(source)

    def _parts(self, text: str) -> list[str]:
        pieces, known = _EXPRESSION.split(text), self.external.parts
        values = [self.defined[name] for name in map(str.strip, pieces[2::3]) if name in self.defined]
        parts = [part for value in dict.fromkeys(values) for part in known.get(value) or [value]]
        return parts + [between for between in pieces[::3] if len(between) >= DISTINCT]

    def _value(self, expression: str, node: Node, unset: str | None) -> str:
        unit, times = "", 1
        if repeated := _REPEATED.fullmatch(expression):
            unit, times = str(json.loads(repeated[1])), int(repeated[2])
        elif _NAME.fullmatch(expression) and expression not in _CONSTANTS:
            unit = self._look_up(expression, node, unset)
        elif expression:
            unit = self.evaluate(expression, node)
        self.external.pending += isinstance(unit, Pending)
        self.external.expanded += len(unit) * times
        if self.external.expanded > MAX_EXPANDED:
            raise node.error(f"the flow's variables expand to over {MAX_EXPANDED:,} characters; shorten them")
        return unit * times

    def _look_up(self, name: str, node: Node, unset: str | None) -> str:
        if name in self.defined:
            return self.defined[name]
        if (value := self.external.given.get(name)) is not None:
            self.external.read |= {name: value} if value else {}
            return value
        if unset is None and not self.may_not_run:
            raise node.error(f"${{{shown(name)}}} has no value; set it in the environment, or under `env:`")
        return Pending(name) if unset is None else unset


def mask(text: str, secrets: Mapping[str, str]) -> str:
    """Puts `${NAME}` in place of each secret, in any letter case: screens often show text in capitals."""
    names = sorted(filter(secrets.get, secrets), key=lambda name: -len(secrets[name]))
    if not names:
        return text
    pattern = "|".join(f"({re.escape(secrets[name])})" for name in names)
    return re.sub(pattern, lambda found: f"${{{names[(found.lastindex or 1) - 1]}}}", text, flags=re.IGNORECASE)


def literal(text: str, secrets: Mapping[str, str]) -> str:
    """What to write so that Maestro, and `Scope.expand`, give `text`."""
    for name, value in sorted(secrets.items(), key=lambda item: -len(item[1])):
        if value and value in text:
            others = {other: secret for other, secret in secrets.items() if other != name}
            return f"${{{name}}}".join(literal(part, others) for part in text.split(value))
    return _compact(text) or _EXPRESSION.sub(lambda found: f"{found[1]}\\${{{found[2]}}}", text)


def _compact(text: str) -> str | None:
    if len(text) < _COMPACT_FROM or "$" in text or "}" in text:
        return None
    for period in range(1, _COMPACT_FROM // 2):
        if text[period:] == text[:-period]:
            times, rest = divmod(len(text), period)
            return f"${{{json.dumps(text[:period])}.repeat({times})}}{text[:rest]}"
    return None
