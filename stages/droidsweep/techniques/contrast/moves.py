"""Moves that find their widget again in the same row or not at all. A guess would make a false report."""

import dataclasses
import json
from collections.abc import Collection, Sequence
from difflib import SequenceMatcher
from random import Random

from droidsweep.execute.executor import play
from droidsweep.execute.scenario import Locate, Move, Scenario
from droidsweep.execute.session import Session
from droidsweep.gui import actions as a
from droidsweep.gui.actions import Action, BoundAction, Target, WidgetAction
from droidsweep.gui.trace import Trace
from droidsweep.screens.bind import can_take
from droidsweep.screens.options import option_of
from droidsweep.screens.reader import Reader, Screen

BACK = Move(a.PressKey("back"), event="press-key back")


def move_on(screen: Screen, action: Action, position: int | None) -> Move:
    if position is None or position >= len(screen.tree):
        return Move(action, event=screen.event(option_of(action, None)))
    row = screen.row_of(position) if screen.page.window == "" else ""
    return Move(action, event=screen.event(option_of(action, position)), label=screen.label(position), row=row)


def in_same_row(read: Reader) -> Locate:
    return lambda move, observation: locate(move, read(observation))


def follow(session: Session, moves: Sequence[Move], read: Reader) -> Trace:
    """Runs them on a wiped app."""
    return play(session, Scenario(moves, locate=in_same_row(read)))


def locate(move: Move, screen: Screen) -> BoundAction | None:
    """Genie's Similar_with (3.3): the same type and words, then the most similar content, then the nearest place.

    Departure: a widget in a list must also stand in the same row, and one outside may have changed its words.
    """
    action, tree = move.action, screen.tree
    if not isinstance(action, WidgetAction):
        return BoundAction(action)
    wanted = action.target
    typed = [p for p, widget in enumerate(tree) if (widget.cls, widget.resource_id) == (wanted.cls, wanted.resource_id)]
    able = [p for p in typed if can_take(action, tree, p)]
    if not isinstance(action, a.Scroll):
        same = [p for p in able if screen.label(p) == move.label]
        is_unique = len(typed) == 1 and wanted.resource_id and not move.row and not tree.floating
        able = [p for p in (able if is_unique else same) if _is_in(screen, p, move.row)]
    if not able:
        return None

    def likeness(position: int) -> tuple[float, int]:
        path = tree.path(position)
        distance = sum(abs(x - y) for x, y in zip(wanted.path, path, strict=False)) + abs(len(path) - len(wanted.path))
        return SequenceMatcher(None, wanted.label[:80], tree.label(position)[:80]).ratio(), -distance

    position = max(able, key=likeness) if able[1:] else able[0]
    return BoundAction(dataclasses.replace(action, target=Target.of(tree, position)), position)


def adapt(move: Move, screen: Screen, rng: Random, spared: Collection[str] = ()) -> Move | None:
    """The same event on this screen, whose rows may be others. One of the `spared` rows is the last choice."""
    if not isinstance(move.action, WidgetAction):
        return move
    positions = [option.position for option in screen.options.get(move.event, ()) if option.position is not None]
    if not positions:
        return None
    positions = [p for p in positions if screen.row_of(p) not in spared] or positions
    same = [p for p in positions if screen.row_of(p) == move.row]
    return aimed(move, screen, rng.choice(same or positions))


def aimed(move: Move, screen: Screen, position: int) -> Move:
    assert isinstance(move.action, WidgetAction)
    return move_on(screen, dataclasses.replace(move.action, target=Target.of(screen.tree, position)), position)


def _is_in(screen: Screen, position: int, row: str) -> bool:
    """A list of one row may not have looked like a list."""
    found = screen.row_of(position)
    return found == row or not row or (not found and any(fact.text == row for fact in screen.counts))


def to_json(moves: Sequence[Move]) -> str:
    return json.dumps(
        [[move.action.kind, a.arguments(move.action), move.event, move.label, move.row] for move in moves]
    )


def from_json(text: str) -> list[Move]:
    return [
        Move(a.from_json(kind, json.dumps(fields)), event=event, label=label, row=row)
        for kind, fields, event, label, row in json.loads(text)
    ]
