"""Runs the commands that touch the screen."""

from dataclasses import replace
from typing import Literal

from droidsweep.execute.executor import scroll_to
from droidsweep.flows.commands import NO_TARGET, Drag, ScrollUntil, Touch
from droidsweep.flows.driver import Driver, Outcome
from droidsweep.flows.geometry import CENTER, OPPOSITE, Box, Point, is_near_center, swipe_end
from droidsweep.flows.recorded import find_recorded, find_successor
from droidsweep.flows.selector import Selector
from droidsweep.flows.variables import mask
from droidsweep.gui.actions import (
    Action,
    Direction,
    DoubleTap,
    EraseText,
    Fidelity,
    LongTap,
    SetText,
    Swipe,
    Tap,
    TapPoint,
    Target,
    Wait,
)
from droidsweep.gui.lookup import contains, focused_field
from droidsweep.gui.tree import Flag, Tree
from droidsweep.screens.bind import bind, can_take, describe, describe_repair

_REPAIR_AFTER_MS = 1_000  # a screen that is still loading must not be mistaken for a changed one
_LOOK_MS = 500  # what Maestro spends looking between two swipes
_CENTERING_SWIPES = 5
_FILLING = "7"  # both a word and a number
_STYLES: dict[type[Action], Literal["single", "double", "long"]] = {Tap: "single", DoubleTap: "double", LongTap: "long"}


def touch(driver: Driver, command: Touch, timeout_ms: int, repairs: list[str]) -> None:
    style = _STYLES.get(type(command.action)) if command.fidelity is Fidelity.FAITHFUL else None
    is_recorded = command.action.target != NO_TARGET
    if style and command.point and not is_recorded:
        box = box_of(driver, command.selector, timeout_ms)
        before, (x, y) = driver.tree, command.point.within(box)
        driver.perform(TapPoint(x, y, style), settle=command.settle)
    else:
        before, position = (_find_or_repair(driver, command, timeout_ms, repairs) if is_recorded else
                            _find_by_selector(driver, command, timeout_ms))  # fmt: skip
        x, y = before[position].center
        action = replace(command.action, target=Target.of(before, position))
        driver.perform(action, position, command.fidelity, command.settle)
    for _ in range(command.times - 1):
        if command.delay_ms:
            driver.pause(command.delay_ms)
        driver.perform(TapPoint(x, y, style or "single"), settle=command.settle)
    if command.retry and driver.tree == before:
        driver.perform(TapPoint(x, y, style or "single"))


def erase(driver: Driver, count: int) -> None:
    """Erases characters. A count that covers the whole text empties the field, wherever the cursor is."""
    before, field = driver.tree, focused_field(driver.tree)
    driver.perform(EraseText(count))
    if not (before and driver.tree) or field is None or field != focused_field(driver.tree):
        return
    old, left = before[field].text, driver.tree[field].text
    if left and len(old) <= count and old.endswith(left):
        driver.perform(SetText(Target.of(driver.tree, field), ""), field)


def text_of(driver: Driver, selector: Selector, timeout_ms: int) -> str:
    driver.wait_for(lambda: selector.find(driver.visible), timeout_ms)
    if (tree := driver.visible) is None or (position := selector.find(tree)) is None:
        raise driver.halt(Outcome.DIVERGED, "no such widget")
    return tree[position].text or tree[position].hint or tree[position].description


def drag(driver: Driver, command: Drag, timeout_ms: int) -> None:
    start = command.start.within(box_of(driver, command.selector, timeout_ms))
    _swipe(driver, start, command.end, command.duration_ms)


def scroll_until(driver: Driver, command: ScrollUntil) -> None:
    swiping = OPPOSITE[command.direction]
    spent_ms = centering = stuck = 0
    while True:
        tree = driver.tree
        if tree and (position := command.selector.find(tree)) is not None:
            centering += 1
            is_placed = not command.center or is_near_center(tree[position].center, swiping, driver.screen)
            if is_placed or centering > _CENTERING_SWIPES or spent_ms > command.timeout_ms:
                return
        elif spent_ms > command.timeout_ms:
            raise driver.halt(Outcome.DIVERGED, f"scrolling {command.direction} brought no such widget into view")
        _swipe(driver, CENTER.within(driver.screen), swiping, command.swipe_ms)
        # At the end of a list only time can bring more rows, so the pauses grow.
        stuck = stuck + 1 if driver.tree == tree and not centering else 0
        if stuck:
            driver.pause(_LOOK_MS * stuck)
        spent_ms += command.swipe_ms + _LOOK_MS * max(1, stuck)


def _swipe(driver: Driver, start: tuple[int, int], end: Point | Direction, duration_ms: int) -> None:
    stop = end.within(driver.screen) if isinstance(end, Point) else swipe_end(start, end, driver.screen)
    driver.perform(Swipe(*start, *stop, duration_ms))


def box_of(driver: Driver, selector: Selector | None, timeout_ms: int) -> Box:
    if selector is None:
        return driver.screen
    tree, position = _found(driver, driver.wait_for(lambda: selector.find(driver.tree), timeout_ms))
    return tree[position].left, tree[position].top, tree[position].right, tree[position].bottom


def _find_by_selector(driver: Driver, command: Touch, timeout_ms: int) -> tuple[Tree, int]:
    """Finds the selector's widget. For an action that is no tap, it is the nearest ancestor that can take it."""

    def probe() -> int | None:
        if not (tree := driver.tree):
            return None
        position = command.selector.find(tree) if command.selector else _at(tree, command.point, driver.screen)
        if position is None or type(command.action) in _STYLES:
            return position
        around = (position, *tree.ancestors(position))
        return next((p for p in around if can_take(replace(command.action, target=Target.of(tree, p)), tree, p)), None)

    return _found(driver, driver.wait_for(probe, timeout_ms))


def _find_or_repair(driver: Driver, command: Touch, timeout_ms: int, repairs: list[str]) -> tuple[Tree, int]:
    def probe() -> int | None:
        if not (tree := driver.tree):
            return None
        if (position := find_recorded(command, tree, driver.secrets)) is not None:
            return position
        if driver.idle_ms < _REPAIR_AFTER_MS or (successor := find_successor(command, tree)) is None:
            return None
        position, rule = successor
        found = Target.of(tree, position)
        found = replace(found, label=mask(found.label, driver.secrets))
        repairs.append(describe_repair(command.action.target, found, rule))
        return position

    if (position := driver.wait_for(probe, timeout_ms)) is not None:
        return _found(driver, position)
    missing = driver.halt(Outcome.DIVERGED, "no such widget")
    if _submit_filled_in(driver) and (position := driver.wait_for(probe, timeout_ms)) is not None:
        repairs.append("the form before it no longer takes empty fields, so they were filled in")
        return _found(driver, position)
    if (position := scroll_to(driver.session, command.action, driver.perform)) is None:
        raise missing
    repairs.append(f"{describe(command.action.target)} is now further down, found by scrolling")
    return _found(driver, position)


def _submit_filled_in(driver: Driver) -> bool:
    """Repairs a reproducer that lacks typing which a later build requires.

    If the last tap left a form with empty fields on screen, this fills them and taps again.
    """
    last = next(step for step in reversed(driver.session.steps) if not isinstance(step.action, Wait))
    if not (isinstance(last.action, Tap) and last.before and driver.tree and _is_exact(last.action, driver.tree)):
        return False
    empty = [p for p, widget in enumerate(last.before) if widget.has(Flag.EDITABLE) and not widget.text]
    for action in [*(SetText(Target.of(last.before, p), _FILLING) for p in empty), last.action] if empty else []:
        if not (binding := bind(action, driver.tree)):
            return False
        driver.perform(binding.bound.action, binding.bound.position)
    return bool(empty)


def _is_exact(action: Action, tree: Tree) -> bool:
    binding = bind(action, tree)
    return binding is not None and not binding.rule


def _found(driver: Driver, position: int | None) -> tuple[Tree, int]:
    if position is None or driver.tree is None:
        raise driver.halt(Outcome.DIVERGED, "no such widget")
    return driver.tree, position


def _at(tree: Tree, point: Point | None, screen: Box) -> int | None:
    x, y = (point or CENTER).within(screen)
    return max((p for p, w in enumerate(tree) if contains(w, x, y)), default=None)
