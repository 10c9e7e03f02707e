"""A flow file as plain YAML nodes that know their line. Scalars stay text, so `007` and `no` are typed as written."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import yaml

from droidsweep.base.errors import BadInput
from droidsweep.base.text import read_text

MAX_BYTES = 1 << 20
MAX_NODES = 20_000  # with aliases written out
MAX_DEPTH = 60

LINE_BREAK = re.compile("[\n\x85\u2028\u2029]")
_UNSPLIT_PAIR = re.compile(r"\w+:\xa0")  # YAML takes it for text
_PLAIN_SPACES = "replace its no-break spaces with plain ones"


@dataclass(frozen=True, slots=True)
class Node:
    value: "str | list[Node] | dict[str, Node] | None"
    path: Path
    line: int  # of its key, if it has one
    source_line: str
    size: int = 1
    height: int = 1
    is_bare: bool = False  # a scalar with no quotes

    def error(self, problem: str) -> BadInput:
        return BadInput(f"{self.path}:{self.line}: {problem}")

    def __str__(self) -> str:
        """On one line, as written: no variable's value is in it."""
        if isinstance(self.value, dict):
            return "{" + ", ".join(f"{key}: {node}" for key, node in self.value.items()) + "}"
        if isinstance(self.value, list):
            return "[" + ", ".join(map(str, self.value)) + "]"
        return shown(self.value or "")


def shown(text: str, limit: int = 60) -> str:
    """The text, cut and cleaned to fit one line of a message."""
    return "".join(c if c.isprintable() else " " for c in text[:limit]) + ("…" if len(text) > limit else "")


def read_flow_file(path: Path) -> str:
    return read_text(path, what="flow", max_bytes=MAX_BYTES)


def parse_documents(text: str, path: Path) -> list[Node]:
    """The YAML documents of the file at `path`, without the empty ones."""
    try:
        return [node for node in _Composer(path, text).documents() if node.value is not None]
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark or error.context_mark
        line = mark.line + 1 if mark else 1
        lines = LINE_BREAK.split(text)[:line]
        remedy = _PLAIN_SPACES if "\xa0" in "".join(lines) else "check the indentation and the quotes"
        if lines[-1].startswith("```"):
            remedy = "remove the lines of backticks"
        raise BadInput(f"{path}:{line}: this is not valid YAML ({error.problem}); {remedy}") from error
    except (yaml.YAMLError, ValueError, OverflowError) as error:
        line = text.count("\n", 0, getattr(error, "position", 0)) + 1
        raise BadInput(f"{path}:{line}: YAML does not allow one of its characters; is this a flow file?") from error


class _Composer:
    def __init__(self, path: Path, text: str) -> None:
        self._path = path
        self._lines = LINE_BREAK.split(text)
        self._events = yaml.parse(text, yaml.SafeLoader)
        self._anchors: dict[str, Node] = {}
        self._count = 0

    def documents(self) -> Iterator[Node]:
        for event in self._events:
            if isinstance(event, yaml.NodeEvent):
                yield self._node(event, 1)

    def _node(self, event: yaml.NodeEvent, depth: int) -> Node:
        line = min(event.start_mark.line if event.start_mark else 0, len(self._lines) - 1)
        node = Node(None, self._path, line + 1, self._lines[line])
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self._anchors:
                raise node.error(f"*{event.anchor} names no anchor above it; put text that starts with * in quotes")
            self._admit(node, self._anchors[event.anchor], depth)
            return self._anchors[event.anchor]
        self._admit(node, node, depth)
        if getattr(event, "tag", None) not in (None, "tag:yaml.org,2002:str"):
            raise node.error("a flow has no YAML tags; put text that starts with ! in quotes")
        if isinstance(event, yaml.ScalarEvent):
            if _UNSPLIT_PAIR.match(event.value) and _UNSPLIT_PAIR.match(node.source_line.lstrip(" -")):
                raise node.error(f"YAML needs a space after a key; {_PLAIN_SPACES}")
            is_null = event.style is None and event.value in ("", "~", "null")
            node = replace(node, value=None if is_null else event.value, is_bare=event.style is None)
        else:
            items = list(self._items(depth))
            value = _pairs(items) if isinstance(event, yaml.MappingStartEvent) else items
            height = 1 + max((item.height for item in items), default=0)
            node = replace(node, value=value, size=1 + sum(item.size for item in items), height=height)
        if event.anchor:
            self._anchors[event.anchor] = node
        return node

    def _items(self, depth: int) -> Iterator[Node]:
        while isinstance(event := next(self._events), yaml.NodeEvent):
            yield self._node(event, depth + 1)

    def _admit(self, place: Node, node: Node, depth: int) -> None:
        self._count += node.size
        if self._count > MAX_NODES:
            raise place.error(f"with its aliases written out, the flow has over {MAX_NODES:,} values; shorten it")
        if depth + node.height - 1 > MAX_DEPTH:
            raise place.error(f"the YAML nests over {MAX_DEPTH} deep; flatten it")


def _pairs(items: list[Node]) -> dict[str, Node]:
    pairs: dict[str, Node] = {}
    for key, value in zip(items[::2], items[1::2], strict=True):
        if not isinstance(key.value, str):
            raise key.error("a key must be a name; put text that starts with { or [ in quotes")
        if key.value in pairs:
            raise key.error(f"`{key}` is given twice; remove one")
        pairs[key.value] = replace(value, line=key.line, source_line=key.source_line)
    return pairs
