"""What an exported flow says in comments, which Maestro ignores: the widget that each step was recorded on.

    - tapOn: Preferences  # was ["android.widget.TextView", "title", "Preferences", "0.2.1"]

That is class, id, label and path. With them a step finds its widget on a build where the selector no longer does.
"""

import json
import re
from collections.abc import Mapping
from dataclasses import replace

from droidsweep.flows.commands import NO_TARGET, Operation, Touch
from droidsweep.flows.fields import Fields
from droidsweep.flows.geometry import Point, Size, in_percent, read_point
from droidsweep.flows.scripts import Chance
from droidsweep.flows.variables import mask
from droidsweep.gui.actions import Tap, Target, WidgetAction
from droidsweep.gui.tree import Flag, Tree
from droidsweep.screens.bind import bind, can_take, find_renamed, is_in_menu

FOR_MAESTRO = "# for Maestro"  # on a command that our next action includes
RECORDED = "# recorded"  # on a reproducer's first command
_RULE = re.compile(r"\s# rule, with seed ([0-9]{1,20}) at time ([0-9]{1,15})\s*$")  # on a `runFlow`
_PIXELS = re.compile(r"\s# at ((?:-?[0-9]{1,6},-?[0-9]{1,6} ){1,2})of ([1-9][0-9]{0,5})x([1-9][0-9]{0,5})\s*$")
# How the reproducers begin that were stored with no `RECORDED`. One that names no widget has no mark at all.
_OPENING = re.compile(
    r"(#.*\n)++appId: .*\n(properties:\n  droidsweep-seed: .*\n)?---\n- launchApp:\n    clearState: true\n"
)
_NAMED_TAP = re.compile(r"(tapOn|doubleTapOn|longPressOn):(?!\n    point: )")
_WIDGET, _FIELD = "# was ", "# field was "  # the tap on a field and the typing after it are one `SetText`
_COMMENT = re.compile(rf"\s({_WIDGET}|{_FIELD})(\[[^#\[]*\])\s*$")
_MAX_LABEL = 60


def is_reproducer(text: str) -> bool:
    """Whether a sweep wrote the flow. Its commands then stand for the recorded actions, and for nothing else."""
    lines = [line.rstrip() for line in text.split("\n") if not line.lstrip().startswith("#")]
    if any(line.endswith(f" {RECORDED}") or read_comment(line) for line in lines):
        return True
    return bool(_OPENING.match(text)) and not _NAMED_TAP.search(text)


def write_chance(chance: Chance) -> str:
    return f"# rule, with seed {chance.seed} at time {chance.now_ms}"


def read_chance(line: str) -> Chance | None:
    found = _RULE.search(line[-100:])
    return Chance(int(found[1]), int(found[2])) if found else None


def write_pixels(size: Size, *coordinates: int) -> str:
    points = (f"{x},{y}" for x, y in zip(coordinates[::2], coordinates[1::2], strict=True))
    return f"# at {' '.join(points)} of {size[0]}x{size[1]}"


def read_exact_point(fields: Fields, key: str) -> Point:
    """The pixel that the command's comment records, unless the point has been edited since."""
    if found := _PIXELS.search(fields.node.source_line[-100:]):
        size = int(found[2]), int(found[3])
        x, y = map(int, found[1].split()[-1 if key == "end" else 0].split(","))
        if in_percent(x, y, size) == fields.text(key):
            return Point(x, y, recorded_on=size)
    return read_point(fields, key)


def write_comment(target: Target, secrets: Mapping[str, str], *, is_field: bool = False) -> str:
    target = _abridged(target, secrets)
    text = json.dumps(
        [target.cls, target.resource_id, target.label, ".".join(map(str, target.path))], ensure_ascii=False
    )
    safe = "".join(c if c.isprintable() and c not in "#[" else _escaped(c) for c in text[1:])
    return f"{_FIELD if is_field else _WIDGET}[{safe}"


def read_comment(line: str) -> tuple[Target, bool] | None:
    """The target, and whether it is a field that was filled. Any other comment is just a comment."""
    if not (found := _COMMENT.search(line[-4000:])):
        return None
    try:
        values = json.loads(found[2])
    except (ValueError, RecursionError):
        return None
    match values:
        case [str(cls), str(name), str(label), str(path)] if re.fullmatch(r"([0-9]{1,6}(\.[0-9]{1,6})*)?", path):
            return Target(cls, name, label, tuple(int(step) for step in path.split(".") if step)), found[1] == _FIELD
    return None


def find_recorded(touch: Touch, tree: Tree, secrets: Mapping[str, str]) -> int | None:
    """The widget that the step names, if it is still the recorded one."""
    recorded = touch.action.target
    may_be_disabled = touch.selector is not None and (Flag.ENABLED, False) in touch.selector.states
    for position in _named(touch, tree):
        found = _abridged(Target.of(tree, position), secrets)
        is_same = found == recorded if touch.selector is None else replace(found, path=recorded.path) == recorded
        if is_same and (may_be_disabled or tree[position].has(Flag.ENABLED)):
            return position
    return None


def find_successor(touch: Touch, tree: Tree) -> tuple[int, str] | None:
    """The widget that has taken the recorded one's place, and the rule that found it."""
    binding = bind(_unabridged(touch.action, tree), tree)
    named = _named(touch, tree) if touch.selector else []
    if binding and binding.bound.position in named:
        return binding.bound.position, binding.rule or "selector"
    # A selector that needs no index still says clearly what is meant: someone may have edited it.
    is_clear = touch.selector is not None and touch.selector.index is None
    if named and is_clear and can_take(replace(touch.action, target=Target.of(tree, named[0])), tree, named[0]):
        return named[0], "selector"
    if binding and binding.bound.position is not None:
        return binding.bound.position, binding.rule or "id and label"
    renamed = find_renamed(touch.action, tree)
    return None if renamed is None else (renamed, "a similar name")


def opened_a_submenu(step: Operation, following: Operation, tree: Tree | None) -> bool:
    """Whether the step opened a submenu that is gone, and the next step's item is now in this menu."""
    if not (tree and isinstance(step, Touch) and isinstance(following, Touch) and isinstance(step.action, Tap)):
        return False
    if NO_TARGET in (step.action.target, following.action.target) or not is_in_menu(following.action, tree):
        return False
    binding = bind(step.action, tree)
    return not _named(step, tree) and (binding is None or binding.rule == "position")


def _named(touch: Touch, tree: Tree) -> list[int]:
    """The widgets that the step may mean: its match and the ancestors, since a text often names its row."""
    if touch.selector:
        position = touch.selector.find(tree)
        return [] if position is None else [position, *tree.ancestors(position)]
    return [position for position in range(len(tree)) if Target.of(tree, position).path == touch.action.target.path]


def _abridged(target: Target, secrets: Mapping[str, str]) -> Target:
    label = mask(target.label, secrets)
    short_label = label if len(label) <= _MAX_LABEL else label[:_MAX_LABEL] + "…"
    return Target(target.cls, target.resource_id.rpartition(":id/")[2], short_label, target.path)


def _unabridged(action: WidgetAction, tree: Tree) -> WidgetAction:
    start = action.target.label[:_MAX_LABEL]
    if start == action.target.label:
        return action
    labels = (label for position in range(len(tree)) if (label := tree.label(position)).startswith(start))
    return replace(action, target=replace(action.target, label=next(labels, start)))


def _escaped(character: str) -> str:
    return f"\\u{ord(character):04x}" if character.isascii() else json.dumps(character)[1:-1]
