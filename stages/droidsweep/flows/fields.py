"""Reads typed values from a flow's nodes, and refuses the rest by name and line."""

import copy
import difflib
import re
from collections.abc import Collection, Mapping
from typing import TypeVar

from droidsweep.base.errors import BadInput
from droidsweep.flows.document import Node, shown
from droidsweep.flows.variables import Pending, Scope

T = TypeVar("T")

_FOR_THE_WEB = ("css", "url")  # Maestro has these, so they are no typos
_BOOLEANS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


def unknown(node: Node, what: str, name: str, valid: Collection[str]) -> BadInput:
    name = shown(name)
    if name in _FOR_THE_WEB:
        return node.error(f"Maestro's {what} `{name}` is for web pages, and droidsweep drives an Android app")
    by_lower = {known.lower(): known for known in valid}
    nearest = difflib.get_close_matches(name.lower(), by_lower, n=1, cutoff=0.5)
    advice = f"did you mean `{by_lower[nearest[0]]}`?" if nearest else f"use one of: {', '.join(valid)}"
    return node.error(f"unknown {what} `{name}`; {advice}")


class Fields:
    """The keys of one mapping. A plain value in place of the mapping stands for its `short` key.

    A value that is `Pending` reads as any valid one. Its command is read again when it runs.
    """

    def __init__(self, node: Node, scope: Scope, owner: str, keys: Collection[str], short: str | None = None) -> None:
        self.node = node
        self.scope = scope
        self.owner = owner
        if isinstance(node.value, dict):
            self._nodes = node.value
        elif node.value is None:
            self._nodes = {}
        elif short and (isinstance(node.value, str) or short == "files"):
            self._nodes = {short: node}
        else:
            raise node.error(f"`{owner}` takes keys, such as `{next(iter(keys))}:`, on the lines below it")
        for key, value in self._nodes.items():
            if key not in keys:
                raise unknown(value, f"`{owner}` key", key, keys)

    def within(self, scope: Scope) -> "Fields":
        other = copy.copy(self)
        other.scope = scope
        return other

    def __contains__(self, key: str) -> bool:
        return key in self._nodes

    def __getitem__(self, key: str) -> Node:
        if key not in self._nodes:
            raise self.node.error(f"`{self.owner}` lacks `{key}`; add it")
        return self._nodes[key]

    def text(self, key: str, *, unset: str | None = None) -> str:
        node = self[key]
        if not isinstance(node.value, str):
            raise node.error(f"`{key}` takes one value; give one, in quotes if it starts with a sign such as # or [")
        return self.scope.expand(node.value, node, unset=unset)

    def maybe_text(self, key: str) -> str | None:
        return self.text(key) if key in self else None

    def flag(self, key: str, default: bool = False) -> bool:
        if key not in self or isinstance(text := self.text(key), Pending):
            return default
        if (value := _BOOLEANS.get(text.strip().lower())) is None:
            raise self[key].error(f"`{key}` is `{self[key]}`; write true or false")
        return value

    def number(self, key: str, low: int, high: int, default: int | None = None) -> int:
        if key not in self and default is not None:
            return default
        if isinstance(text := self.text(key), Pending):
            return max(low, 1)
        whole = re.fullmatch(r"([+-]?[0-9]{1,20})(\.0*)?", text.strip().replace("_", ""))
        if not whole or not low <= int(whole[1]) <= high:
            raise self[key].error(f"`{key}` is `{self[key]}`; write a whole number from {low:,} to {high:,}")
        return int(whole[1])

    def choice(self, key: str, choices: Mapping[str, T]) -> T:
        """Letter case and underscores do not matter."""
        word = (text := self.text(key)).strip().lower().replace("_", "")
        for name, value in choices.items():
            if name.lower().replace("_", "") == word or isinstance(text, Pending):
                return value
        raise unknown(self[key], key, str(self[key]), choices)

    def items(self, key: str) -> list[Node]:
        node = self[key]
        if not isinstance(node.value, list):
            raise node.error(f"`{key}` takes a list; start each item with `- `")
        return node.value

    def words(self, key: str) -> list[str]:
        """A list of texts as written, or one text; empty if it is absent."""
        if key not in self or self[key].value is None:
            return []
        nodes = [self[key]] if isinstance(self[key].value, str) else self.items(key)
        if stray := next((node for node in nodes if not isinstance(node.value, str)), None):
            raise stray.error(f"`{key}` takes a list of plain texts")
        return [str(node.value) for node in nodes]

    def table(self, key: str) -> "Fields":
        """A mapping whose keys the user chooses; empty if it is absent."""
        node = self._nodes.get(key, Node(None, self.node.path, self.node.line, ""))
        return Fields(node, self.scope, key, node.value if isinstance(node.value, dict) else ["NAME"])

    def texts(self) -> dict[str, str]:
        return {key: self.text(key) for key in self._nodes}
