"""Section 7.4: the random, systematic and interactive ways to explore. A script is a flow, and needs no code here."""

from collections import deque
from collections.abc import Callable, Sequence
from random import Random

from droidsweep.execute.scenario import Move
from droidsweep.execute.session import Session
from droidsweep.gui.actions import Rotate
from droidsweep.gui.trace import EndReason, Observation
from droidsweep.screens import places
from droidsweep.techniques.appdoctor.repertoire import Repertoire
from droidsweep.techniques.appdoctor.walker import Walker

MAX_ACTIONS = 100  # in one execution (section 8)
_MAX_DEPTH = 20

Ask = Callable[[Observation, Sequence[Move]], Move | None]  # None ends the exploration


def at_random(session: Session, repertoire: Repertoire, rng: Random) -> None:
    """Departure: the kinds of action have fixed shares, or those that are always there would crowd out the widgets."""
    walker = Walker(session)
    while walker.can_go_on:
        with walker.attempt():
            walker.restart()
            for _ in range(MAX_ACTIONS):
                tree = walker.tree
                groups = (repertoire.on_screen(tree), repertoire.disturbances(), repertoire.gestures(tree))
                moves = rng.choices([*groups, repertoire.intents], (75, 15, 7, 3))[0] or groups[0]
                if moves:
                    walker.do(rng.choice(moves))
    walker.close(EndReason.BUDGET)


def systematically(session: Session, repertoire: Repertoire, *, depth_first: bool) -> bool:
    """Tries every action once on every screen. Returns whether it got through them all."""
    walker = Walker(session)
    seen: set[str] = set()
    frontier: deque[tuple[Move, ...]] = deque([()])
    taken: tuple[Move, ...] = ()
    while frontier and walker.can_go_on:
        path = frontier.pop() if depth_first else frontier.popleft()
        with walker.attempt():
            if not walker.is_open or taken != path[:-1]:
                walker.restart()
                taken = ()
            is_there = all(map(walker.do, path[len(taken) :]))
            taken = path
            if not is_there:
                walker.close(EndReason.DIVERGED)
            elif (place := _place(session)) not in seen and len(path) < _MAX_DEPTH:
                seen.add(place)
                moves = _everything(repertoire, walker, with_intents=not path)
                frontier.extend((*path, move) for move in (reversed(moves) if depth_first else moves))
    walker.close(EndReason.BUDGET if frontier else EndReason.DONE)
    return not frontier and not session.meter.exhausted


def _place(session: Session) -> str:
    """A screen counts once as it is and once just after a rotation, which may have broken what does not show."""
    return f"{places.screen(session.current)} {isinstance(session.steps[-1].action, Rotate)}"


def interactively(session: Session, repertoire: Repertoire, ask: Ask) -> None:
    walker = Walker(session)
    while walker.can_go_on:
        with walker.attempt():
            walker.restart()
            while move := ask(session.current, _everything(repertoire, walker, with_intents=True)):
                walker.do(move)
            walker.close(EndReason.DONE)
            return


def _everything(repertoire: Repertoire, walker: Walker, *, with_intents: bool) -> list[Move]:
    moves = [*repertoire.on_screen(walker.tree), *repertoire.disturbances(), *repertoire.gestures(walker.tree)]
    return [*moves, *repertoire.intents] if with_intents else moves
