"""`${NAME}` in a flow. Maestro evaluates JavaScript there; we take names, and one form that keeps long text short."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from droidsweep.flows.document import Node, shown

MAX_EXPANDED = 16_000_000  # characters, over a whole flow

_EXPRESSION = re.compile(r"(\\?)\$\{([^$}]*+)\}")
_NAME = re.compile(r"[^\W\d]\w*")
_REPEATED = re.compile(r'("(?:[^"\\\x00-\x1f]|\\["\\nrtbf]|\\u[0-9a-fA-F]{4})*+")\.repeat\(([0-9]{1,9})\)')
_COMPACT_FROM = 200
DISTINCT = 4  # from this length on, a text that may be a password is looked for inside other text too


@dataclass(slots=True)
class ExternalVariables:
    """The variables that come from outside the flow's files. Those that are read count as secrets."""

    given: Mapping[str, str]
    read: dict[str, str] = field(default_factory=dict)
    expanded: int = 0
    parts: dict[str, list[str]] = field(default_factory=dict)  # of each expanded text, as the files hold them


@dataclass(frozen=True, slots=True)
class Scope:
    external: ExternalVariables
    defined: Mapping[str, str]

    def with_values(self, values: Mapping[str, str]) -> "Scope":
        return Scope(self.external, {**self.defined, **values})

    def expand(self, text: str, node: Node) -> str:
        whole = _EXPRESSION.sub(lambda found: found[0][1:] if found[1] else self._value(found[2].strip(), node), text)
        if whole != text:
            pieces, known = _EXPRESSION.split(text), self.external.parts
            values = [self.defined[name] for name in map(str.strip, pieces[2::3]) if name in self.defined]
            parts = [part for value in dict.fromkeys(values) for part in known.get(value) or [value]]
            parts += [between for between in pieces[::3] if len(between) >= DISTINCT]
            known[whole] = list(dict.fromkeys([*known.get(whole, ()), *parts]))
        return whole

    def _value(self, expression: str, node: Node) -> str:
        if repeated := _REPEATED.fullmatch(expression):
            unit, times = str(json.loads(repeated[1])), int(repeated[2])
        else:
            unit, times = self._look_up(expression, node) if expression else "", 1
        self.external.expanded += len(unit) * times
        if self.external.expanded > MAX_EXPANDED:
            raise node.error(f"the flow's variables expand to over {MAX_EXPANDED:,} characters; shorten them")
        return unit * times

    def _look_up(self, name: str, node: Node) -> str:
        if not _NAME.fullmatch(name):
            raise node.error(f"${{{shown(name)}}} is JavaScript, which droidsweep does not run; use a plain ${{NAME}}")
        if name in self.defined:
            return self.defined[name]
        value = self.external.given.get(name)
        if value is None:
            raise node.error(f"${{{shown(name)}}} has no value; set it in the environment, or under `env:`")
        if value:
            self.external.read[name] = value
        return value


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
