"""A scenario is what to do on a freshly wiped app: moves, and how they find their widgets."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from droidsweep.device.port import Profile
from droidsweep.gui.actions import Action, BoundAction, Fidelity, Orientation, Rotate, Scroll, Upgrade, WidgetAction
from droidsweep.gui.trace import Observation, Step, Trace
from droidsweep.screens.bind import bind, describe


class Move(NamedTuple):
    """An action to replay, with what is needed to find its widget again."""

    action: Action
    fidelity: Fidelity = Fidelity.FAITHFUL
    # For a way of locating that must find the very same item:
    event: str = ""  # see `Screen.event`
    label: str = ""  # of its widget, with nothing that changes by itself
    row: str = ""  # the words of the item that holds the widget

    @classmethod
    def of(cls, step: Step) -> "Move":
        return cls(step.action, step.fidelity)

    def __str__(self) -> str:
        on = f" on {describe(self.action.target)}" if isinstance(self.action, WidgetAction) else ""
        return f"{self.action.kind}{on}"


Locate = Callable[[Move, Observation], BoundAction | None]


def by_target(move: Move, screen: Observation) -> BoundAction | None:
    """The widget that is most like the action's target."""
    return binding.bound if (binding := bind(move.action, screen.tree)) else None


@dataclass(frozen=True)
class Scenario:
    """With the session's builds and environment, it decides the trace that the embedded device gives."""

    moves: Sequence[Move]
    if_missing: Literal["stop", "skip", "scroll"] = "stop"  # a widget; "scroll" looks further down before it skips
    locate: Locate = by_target
    on_old_build: bool = False

    @property
    def old_build(self) -> str | None:
        """The old build that it starts on, if it does."""
        return "" if self.on_old_build else upgraded_build(move.action for move in self.moves)


def upgraded_build(actions: Iterable[Action]) -> str | None:
    return next((action.old_build for action in actions if isinstance(action, Upgrade)), None)


def moves_of(trace: Trace) -> list[Move]:
    return [Move.of(step) for step in trace.steps[1:]]


def ran_to_end(moves: Iterable[Move], trace: Trace) -> bool:
    """Whether the replay of the moves skipped none and reached the last. It may have scrolled more or less."""
    wanted, done = (sum(not isinstance(move.action, Scroll) for move in some) for some in (moves, moves_of(trace)))
    return done == wanted


def in_form(moves: Iterable[Move], profile: Profile, fidelity: Fidelity | None = None) -> list[Move]:
    """Gives each move a fidelity that the device supports, `fidelity` if it can. Unsupported moves are dropped."""
    formed = []
    for move in moves:
        forms = (fidelity or move.fidelity, *Fidelity)
        if form := next((form for form in forms if (move.action.kind, form) in profile.supported), None):
            formed.append(move._replace(fidelity=form))
    return formed


def alternate_rotations(moves: Iterable[Move]) -> Iterator[Move]:
    """Makes every rotation change the orientation, even if shortening has removed the one before it."""
    held: Orientation = "portrait"
    for move in moves:
        if isinstance(move.action, Rotate):
            held = other_way(held) if move.action.orientation == held else move.action.orientation
            yield Move(Rotate(held), move.fidelity)
        else:
            yield move


def other_way(orientation: Orientation) -> Orientation:
    return "landscape" if "portrait" in orientation else "portrait"
