"""Finds a stored target on the current screen: by id and label, then id, then label, then position."""

import dataclasses
import re
from collections.abc import Iterator
from dataclasses import dataclass

from droidsweep.gui import actions
from droidsweep.gui.actions import Action, BoundAction, Target, WidgetAction
from droidsweep.gui.tree import Flag, Tree
from droidsweep.screens.layout import holds_data
from droidsweep.screens.options import CALENDARS

_TOUCHABLE = Flag.CLICKABLE | Flag.LONG_CLICKABLE | Flag.CHECKABLE | Flag.EDITABLE
_MAX_SHOWN = 40
_WORD = re.compile(r"[^\W_]+")


@dataclass(frozen=True, slots=True)
class Binding:
    bound: BoundAction  # its target describes the widget that was found
    repair: str | None = None  # for people: what differed, unless id and label both matched
    rule: str = ""  # what a repair went by: "id", "label", "position" or "class"


def bind(action: Action, tree: Tree | None) -> Binding | None:
    """None if no widget will do. An action with no target always binds."""
    if not isinstance(action, WidgetAction):
        return Binding(BoundAction(action))
    if tree is None:
        return None
    wanted = action.target
    able = {position: Target.of(tree, position) for position in range(len(tree)) if can_take(action, tree, position)}
    for rule, positions in _matches(wanted, able, tree):
        if positions:
            position = max(positions, key=lambda position: _likeness(wanted, able[position]))
            found = able[position]
            repair = describe_repair(wanted, found, rule) if rule else None
            return Binding(BoundAction(dataclasses.replace(action, target=found), position), repair, rule)
    return None


def find_renamed(action: WidgetAction, tree: Tree) -> int | None:
    """The only widget whose id or label differs from the target's in one word. It is a guess, for another build."""
    wanted = action.target
    able = {position: Target.of(tree, position) for position in range(len(tree)) if can_take(action, tree, position)}
    alike = []
    for position, found in able.items():
        # One word of two is little to go by, so then it must also stand in the same place among its siblings.
        needed = 1 if found.path[-1:] == wanted.path[-1:] else 2
        by_id = found.cls == wanted.cls and _kept_words(_short_id(wanted), _short_id(found)) >= 2
        if by_id or _kept_words(wanted.label, found.label) >= needed:
            alike.append(position)
    # A row and the text inside it are one widget to a finger.
    outermost = [position for position in alike if not set(alike).intersection(tree.ancestors(position))]
    return outermost[0] if len(outermost) == 1 else None


def is_in_menu(action: WidgetAction, tree: Tree) -> bool:
    """Whether a menu is open, and has a plain item with the target's label."""
    binding = bind(action, tree) if tree.floating else None
    if binding is None or (position := binding.bound.position) is None:
        return False
    is_plain = not any(tree[inner].has(Flag.CHECKABLE) for inner in tree.subtree(position))
    return is_plain and _in_list(tree, position) and _plain(tree.label(position)) == _plain(action.target.label) != ""


def can_take(action: WidgetAction, tree: Tree, position: int) -> bool:
    widget = tree[position]
    if not widget.has(Flag.ENABLED):
        return False
    same_class = widget.cls == action.target.cls
    match action:
        case actions.SetText():
            return widget.has(Flag.EDITABLE)
        case actions.Scroll():
            return widget.has(Flag.SCROLLABLE)
        case actions.SetNumber() | actions.MoveSeekBar() | actions.SelectItem():
            return same_class
    if widget.has(_TOUCHABLE) or (same_class and widget.cls.endswith(CALENDARS)):
        return True
    # A touch on a plain widget reaches whatever holds it, and a list takes touches on behalf of its rows.
    ancestors = (tree[above] for above in tree.ancestors(position))
    return same_class and any(above.has(_TOUCHABLE) or above.is_list for above in ancestors)


def describe_repair(wanted: Target, found: Target, rule: str) -> str:
    return f"{describe(wanted)} is now {describe(found)}, found by {rule}"


def describe(target: Target) -> str:
    label = target.label if len(target.label) <= _MAX_SHOWN else target.label[:_MAX_SHOWN] + "…"
    words = [target.cls.rpartition(".")[2], _short_id(target) and f"#{_short_id(target)}", label and repr(label)]
    return " ".join(filter(None, words))


def _matches(wanted: Target, able: dict[int, Target], tree: Tree) -> Iterator[tuple[str, list[int]]]:
    """The candidates of each rule, the surest rule first."""
    same_id = [p for p, found in able.items() if _short_id(found) == _short_id(wanted)]
    same_label = [p for p, found in able.items() if wanted.label and _plain(found.label) == _plain(wanted.label)]
    alike = [p for p, found in able.items() if found.cls == wanted.cls]
    anonymous = not wanted.resource_id and not wanted.label
    exact = [p for p in same_id if able[p].label == wanted.label]
    # With neither id nor label, only its place says which widget is meant.
    yield "", [p for p in exact if p in alike and able[p].path == wanted.path] if anonymous else exact
    # Rows share their ids, so there an id names a kind of widget and the label names the one.
    only = same_id if wanted.resource_id and len(same_id) == 1 else []
    yield "id", [p for p in only if p in alike and not _in_list(tree, p)]
    yield "label", same_label
    yield "id", only
    # A widget with another id is another widget, wherever it stands.
    placed = [p for p in alike if p in same_id]
    yield "position", [p for p in placed if able[p].path == wanted.path]
    yield "position", [p for p in placed if _is_other_row(tree, p, able[p].path, wanted.path)]
    yield "class", exact if anonymous and len(exact) == 1 and exact[0] in alike else []


def _is_other_row(tree: Tree, position: int, path: tuple[int, ...], wanted: tuple[int, ...]) -> bool:
    """Whether the paths differ only in which row of one list they pass through: the list has become shorter."""
    if len(path) != len(wanted):
        return False
    differing = [depth for depth in range(len(path)) if path[depth] != wanted[depth]]
    ancestors = list(tree.ancestors(position))[::-1]
    if len(differing) != 1 or tree.floating:  # the rows of a menu are commands, and none stands in for another
        return False
    container = ancestors[differing[0]]
    return holds_data(tree[container]) and wanted[differing[0]] >= len(tree.children[container])


def _in_list(tree: Tree, position: int) -> bool:
    return any(holds_data(tree[above]) for above in tree.ancestors(position))


def _likeness(wanted: Target, found: Target) -> tuple[bool, bool, bool, int]:
    """Orders the candidates of one rule."""
    distance = sum(abs(a - b) for a, b in zip(wanted.path, found.path, strict=False))
    return found.cls == wanted.cls, found.path == wanted.path, len(found.path) == len(wanted.path), -distance


def _kept_words(old: str, new: str) -> int:
    """How many words stayed, if just one was replaced; else 0."""
    before, after = (_WORD.findall(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text[:200]).casefold()) for text in (old, new))
    kept = sum(a == b for a, b in zip(before, after, strict=False))
    return kept if len(before) == len(after) == kept + 1 else 0


def _plain(label: str) -> str:
    """Themes put labels in capitals, and add or drop a closing ellipsis."""
    return label.casefold().strip(" .…:") or label


def _short_id(target: Target) -> str:
    """Without the package, which differs between a debug and a release build."""
    return target.resource_id.rpartition(":id/")[2]
