"""Maestro's element selectors, with the meaning that its `Filters` and `Orchestra.buildFilter` give them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache

import regex

from droidsweep.base.errors import BadInput
from droidsweep.flows.document import Node
from droidsweep.flows.fields import Fields, unknown
from droidsweep.flows.variables import Scope
from droidsweep.gui.tree import Flag, Tree, Widget

MAX_PATTERN = 2_000
_MAX_FROM_SCRIPT = 100_000  # it may be a long text that was copied from the screen
MAX_COUNT = 10_000  # the product of a pattern's {n} counts, which the regex engine writes out
_MATCH_SECONDS = 2

_STATES = {"enabled": Flag.ENABLED, "checked": Flag.CHECKED, "focused": Flag.FOCUSED, "selected": Flag.SELECTED}
# Maestro compares top left corners, so "below" does not mean "wholly below".
_SIDES: dict[str, Callable[[Widget, Widget], bool]] = {
    "below": lambda widget, anchor: widget.top > anchor.top,
    "above": lambda widget, anchor: widget.top < anchor.top,
    "leftOf": lambda widget, anchor: widget.left < anchor.left,
    "rightOf": lambda widget, anchor: widget.left > anchor.left,
}
_TRAITS: dict[str, Callable[[Widget], bool]] = {
    "text": lambda widget: bool(widget.text),
    "long-text": lambda widget: len(widget.text) > 200,
    "square": lambda widget: abs(1 - (widget.right - widget.left) / (widget.bottom - widget.top)) < 0.03,
}
_RELATIVES = ("containsChild", "containsDescendants", "childOf")
_SIZES = ("width", "height", "tolerance")
SELECTOR_KEYS = ("text", "id", "index", *_STATES, *_SIDES, *_RELATIVES, *_SIZES, "traits")
COMMON_KEYS = ("label", "optional")


@dataclass(frozen=True, slots=True)
class Selector:
    text: str | None = None
    id: str | None = None
    index: int | None = None
    states: tuple[tuple[int, bool], ...] = ()  # a flag, and whether it must be set
    relations: tuple[tuple[str, "Selector"], ...] = ()
    child_of: "Selector | None" = None
    width: int | None = None  # pixels
    height: int | None = None
    tolerance: int | None = None
    traits: tuple[str, ...] = ()

    def find(self, tree: Tree | None) -> int | None:
        """The position of the widget that Maestro would take."""
        return next(iter(self.matches(tree)), None) if tree else None

    def matches(self, tree: Tree) -> list[int]:
        """The positions of all matching widgets, the best first."""
        if self.child_of is None:
            return self._among(tree, range(len(tree)))
        parent = self.child_of.find(tree)
        return [] if parent is None else self._among(tree, tree.subtree(parent))

    def _among(self, tree: Tree, scope: Sequence[int]) -> list[int]:
        found = [p for p in scope if _has_area(tree[p]) and self._describes(tree[p])]
        if self.text is not None or self.id is not None or self.states or self.traits:
            holders = {above for position in found for above in tree.ancestors(position)}
            found = [position for position in found if position not in holders]
        for relation, other in self.relations:
            anchors = other.matches(tree) if other.child_of else other._among(tree, scope)
            found = [p for p in found if any(_is_related(tree, p, relation, anchor) for anchor in anchors)]
        if self.index is None:
            return sorted(found, key=lambda position: not tree[position].has(Flag.CLICKABLE))
        found = in_reading_order(tree, found)
        return [found[self.index]] if -len(found) <= self.index < len(found) else []

    def _describes(self, widget: Widget) -> bool:
        if any(widget.has(flag) != wanted for flag, wanted in self.states):
            return False
        if not all(_TRAITS[trait](widget) for trait in self.traits):
            return False
        sizes = (self.width, widget.right - widget.left), (self.height, widget.bottom - widget.top)
        if any(wanted is not None and abs(size - wanted) > (self.tolerance or 0) for wanted, size in sizes):
            return False
        ids = widget.resource_id, widget.resource_id.rpartition("/")[2]
        if self.id is not None and not any(_is_match(self.id, name) for name in ids):
            return False
        words = {form for w in (widget.text, widget.hint, widget.description) for form in (w, w.replace("\n", " "))}
        return self.text is None or self.text in words or any(_is_match(self.text, form) for form in words)


def in_reading_order(tree: Tree, positions: Sequence[int]) -> list[int]:
    return sorted(positions, key=lambda position: (tree[position].top, tree[position].left))


def read_selector(node: Node, scope: Scope, owner: str) -> Selector:
    return required_selector(Fields(node, scope, owner, (*SELECTOR_KEYS, *COMMON_KEYS), "text"))


def required_selector(fields: Fields) -> Selector:
    if (selector := selector_in(fields)) is None or selector in (Selector(text=""), Selector(id="")):
        raise fields.node.error(f"`{fields.owner}` names no widget; give its text or `id:`, and quote a leading #")
    return selector


def selector_in(fields: Fields) -> Selector | None:
    """From the selector's keys among a command's; None if it has none."""
    if not any(key in fields for key in SELECTOR_KEYS):
        return None
    related = [(key, fields[key]) for key in (*_SIDES, "containsChild") if key in fields]
    if "containsDescendants" in fields:
        related += [("containsDescendants", node) for node in fields.items("containsDescendants")]
    return Selector(
        _read_pattern(fields, "text"),
        _read_pattern(fields, "id"),
        fields.number("index", -100_000, 100_000) if "index" in fields else None,
        tuple((flag, fields.flag(key)) for key, flag in _STATES.items() if key in fields),
        tuple((key, read_selector(node, fields.scope, key)) for key, node in related),
        read_selector(fields["childOf"], fields.scope, "childOf") if "childOf" in fields else None,
        **{key: fields.number(key, 0, 100_000) for key in _SIZES if key in fields},
        traits=_read_traits(fields),
    )


def _read_traits(fields: Fields) -> tuple[str, ...]:
    traits = (fields.maybe_text("traits") or "").lower().replace("_", "-").split()
    for trait in traits:
        if trait not in _TRAITS:
            raise unknown(fields["traits"], "trait", trait, _TRAITS)
    return tuple(traits)


def _read_pattern(fields: Fields, key: str) -> str | None:
    pattern = fields.maybe_text(key)
    most = _MAX_FROM_SCRIPT if fields.scope.scripts else MAX_PATTERN
    if pattern and len(pattern) > most:
        raise fields[key].error(f"`{key}` is over {most:,} characters; give its start and then .*")
    count = 1
    for number in regex.findall(r"(?<!\\)\{([0-9]+)[,}]", pattern or ""):
        count *= max(1, int(number))
    if count > MAX_COUNT:
        raise fields[key].error(f"the counts in `{key}` multiply to over {MAX_COUNT:,}; use * or +")
    return pattern


def _has_area(widget: Widget) -> bool:
    return widget.right > widget.left and widget.bottom > widget.top


def _is_related(tree: Tree, position: int, relation: str, anchor: int) -> bool:
    if relation == "containsChild":
        return tree[anchor].parent == position
    if relation == "containsDescendants":
        return position in tree.ancestors(anchor)
    return _SIDES[relation](tree[position], tree[anchor])


def _is_match(pattern: str, text: str) -> bool:
    try:
        return _compiled(pattern).fullmatch(text, timeout=_MATCH_SECONDS) is not None
    except TimeoutError:
        raise BadInput(f"a selector's pattern ran for over {_MATCH_SECONDS} s on one text; simplify it") from None


@lru_cache(maxsize=1024)
def _compiled(pattern: str) -> "regex.Pattern[str]":
    """As in Maestro, a pattern that does not compile is plain text."""
    options = regex.IGNORECASE | regex.DOTALL | regex.MULTILINE
    # Java's \Q...\E is the one common form that this engine lacks.
    plain = regex.sub(r"(?s)\\Q(.*?)(?:\\E|\Z)|\\.", lambda m: m[0] if m[1] is None else regex.escape(m[1]), pattern)
    try:
        return regex.compile(f"(?V1-f){plain}", options)  # version 1 has Java's nested sets, and &&
    except (regex.error, RecursionError, ValueError, KeyError):
        return regex.compile(regex.escape(pattern), options)
