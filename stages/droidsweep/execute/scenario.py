"""A move is what is kept of a step in order to do it again."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from droidsweep.device.port import Profile
from droidsweep.gui.actions import Action, Fidelity, Orientation, Rotate, Scroll, WidgetAction
from droidsweep.gui.trace import Step, Trace
from droidsweep.screens.bind import describe


class Move(NamedTuple):
    action: Action
    fidelity: Fidelity = Fidelity.FAITHFUL

    @classmethod
    def of(cls, step: Step) -> "Move":
        return cls(step.action, step.fidelity)

    def __str__(self) -> str:
        on = f" on {describe(self.action.target)}" if isinstance(self.action, WidgetAction) else ""
        return f"{self.action.kind}{on}"


def moves_of(trace: Trace) -> list[Move]:
    return [Move.of(step) for step in trace.steps[1:]]


def ran_to_end(moves: Iterable[Move], trace: Trace) -> bool:
    """Whether the replay of the moves skipped none and reached the last. It may have scrolled more or less."""
    wanted, done = (sum(not isinstance(move.action, Scroll) for move in some) for some in (moves, moves_of(trace)))
    return done == wanted


def in_form(moves: Iterable[Move], profile: Profile, fidelity: Fidelity | None = None) -> list[Move]:
    """Each in `fidelity`, or as it is, or else in the form that the device has. One that has none is left out."""
    formed = []
    for action, own in moves:
        forms = (form for form in (fidelity or own, *Fidelity) if (action.kind, form) in profile.supported)
        if form := next(forms, None):
            formed.append(Move(action, form))
    return formed


def turning(moves: Iterable[Move]) -> Iterator[Move]:
    """Every rotation turns the device, even once the one before it has been cut out."""
    held: Orientation = "portrait"
    for move in moves:
        if isinstance(move.action, Rotate):
            held = other_way(held) if move.action.orientation == held else move.action.orientation
            yield Move(Rotate(held), move.fidelity)
        else:
            yield move


def other_way(orientation: Orientation) -> Orientation:
    return "landscape" if "portrait" in orientation else "portrait"
