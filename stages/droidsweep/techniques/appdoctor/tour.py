"""The default way to stress an app: go to each known screen, fill it in, disturb it, and go on using it.

Departure: in the paper's random walk most disturbances hit the first few screens, again and again.
"""

import zlib
from collections import Counter
from collections.abc import Iterable, Sequence
from random import Random

from droidsweep.execute.scenario import Move, in_form
from droidsweep.execute.session import Session
from droidsweep.gui import actions as a
from droidsweep.gui.trace import EndReason, Trace
from droidsweep.gui.tree import Flag
from droidsweep.screens import options, places
from droidsweep.screens.inputs import Style
from droidsweep.screens.purpose import Purpose, purpose_of
from droidsweep.screens.routes import START, Leg, flattened
from droidsweep.techniques.appdoctor.known_screens import KnownScreen, KnownScreens
from droidsweep.techniques.appdoctor.repertoire import Repertoire
from droidsweep.techniques.appdoctor.walker import Walker

_SCOUTING = 0.4  # of the budget, if no screen is known at the start
_LONGEST_TRACE = 50
_RESET_STEPS = 4  # what a reset is taken to cost
_DELAY_PER_STEP = 0.03
_MAX_MISSES = 3
_VISITS_PER_INTENT = 4
_MAX_FIELDS, _MAX_CHECKS = 5, 2
_STEPS_AFTER = 2


class Tour:
    def __init__(self, session: Session, repertoire: Repertoire, rng: Random, part: tuple[int, int] = (0, 1)) -> None:
        """`part` is (index, count): tours that run side by side share out the screens and intents."""
        self.known = KnownScreens()
        self._session = session
        self._walker = Walker(session, self.known.observe)
        self._repertoire = repertoire
        self._rng = rng
        self._part = part
        self._intents = repertoire.intents[part[0] :: part[1]]
        self._pressed: Counter[tuple[str, a.Action]] = Counter()
        self._interrupted: set[object] = set()

    @property
    def own_screens(self) -> list[KnownScreen]:
        index, count = self._part
        return [screen for screen in self.known.screens.values() if zlib.crc32(screen.id.encode()) % count == index]

    def run(self, known: Iterable[Trace]) -> None:
        for trace in known:
            for step in trace.steps:
                self.known.observe(step)
        meter, walker, turn = self._session.meter, self._walker, 0
        scouting = _SCOUTING * meter.budget.amount if meter.budget and not self.known.screens else 0
        while walker.can_go_on:
            with walker.attempt():
                turn += 1
                if meter.spent < scouting:
                    self._scout()
                elif self._intents and turn % _VISITS_PER_INTENT == 0:
                    self._send(self._intents.pop(0))
                else:
                    self._visit_next()
        walker.close(EndReason.BUDGET)

    def _scout(self) -> None:
        self._walker.restart()
        self._wander(_LONGEST_TRACE)

    def _send(self, intent: Move) -> None:
        if not self._can_continue():
            self._walker.restart()
        self._walker.do(intent)
        self._wander(_STEPS_AFTER)

    def _can_continue(self) -> bool:
        return self._walker.is_open and not self.known.is_altered and len(self._session.steps) < _LONGEST_TRACE

    def _visit_next(self) -> None:
        routes = self.known.routes
        from_start, from_here = routes.paths(START), routes.paths(routes.here) if self._can_continue() else {}

        def ways(screen: KnownScreen) -> list[tuple[int, bool]]:
            """Their lengths, and whether each begins with a reset. After a miss only a clean start is trusted."""
            found = [(_RESET_STEPS + _length(from_start[screen.id]), True)] if screen.id in from_start else []
            if screen.id in from_here and not screen.misses:
                found.append((_length(from_here[screen.id]), False))
            return found or [(_LONGEST_TRACE, True)]

        def urgency(screen: KnownScreen) -> float:
            return screen.visits + screen.delay + screen.misses / 4 + _DELAY_PER_STEP * min(ways(screen))[0]

        if not (screen := min((s for s in self.own_screens if s.misses < _MAX_MISSES), key=urgency, default=None)):
            self._scout()
            return
        afresh = min(ways(screen))[1]
        screen.misses += 1  # until it is there: the app may crash on the way
        if self._travel(screen, (from_start if afresh else from_here).get(screen.id), afresh):
            screen.misses = 0
            screen.visits += 1
            self._stress(screen)

    def _travel(self, screen: KnownScreen, path: Sequence[tuple[str, Leg]] | None, afresh: bool) -> bool:
        """The last try repeats a whole trace, in case the screen needs something that no route records."""
        if afresh:
            self._walker.restart()
        is_last_try = screen.misses == _MAX_MISSES or path is None
        if is_last_try or path is None:
            self._follow(screen.first_way or ())
        else:
            source = START if afresh else self.known.routes.here
            for place, leg in path:
                if not self._follow(list(map(Move.of, flattened([(place, leg)])))) or not self._is_at(place):
                    self.known.routes.forget(source, place)
                    break
                source = place
        return self._is_at(screen.id)

    def _follow(self, moves: Sequence[Move]) -> bool:
        done = [self._walker.do(move) for move in in_form(moves, self._session.device.profile)]
        return not done or done[-1]

    def _is_at(self, screen: str) -> bool:
        """Compares only the kinds of widget, since the wording may hold data."""
        return screen.startswith(places.shape(self._session.current))

    def _stress(self, screen: KnownScreen) -> None:
        visit, window = screen.visits, self._window()
        if visit == 1 or self._rng.random() < 0.5:
            self._fill_in(screen)
        if self._window() != window:  # a choice has closed the dialog, or opened one
            screen.visits -= visit == 1 and not screen.leaves_on_tick
            screen.leaves_on_tick = True
            return
        shape = places.shape(self._session.current)
        for disturbance in self._disturbances(visit):
            if places.shape(self._session.current) == shape:
                self._follow(disturbance)
        # Much damage shows only when the screen, or the one below it, is used again.
        if visit % 3 == 0 or not self._interrupt(screen):
            self._press(screen, twice=visit % 3 == 0)
        self._wander(_STEPS_AFTER)

    def _window(self) -> tuple[str | None, bool]:
        return self._session.current.activity, self._walker.tree.floating

    def _disturbances(self, visit: int) -> list[list[Move]]:
        """The likeliest to do harm come first."""
        moves = self._repertoire.moves
        if visit == 1:
            return [moves(a.Rotate("landscape"), a.Rotate("portrait")), moves(a.ProcessDeath())]
        if visit == 2:
            return [moves(a.PauseResume(), a.StopStart(), a.LowMemory()), moves(a.Relaunch())]
        pool = self._repertoire.settings() if visit == 3 else self._repertoire.disturbances()
        if visit > 3 and self._rng.random() < 0.3:
            pool = self._repertoire.gestures(self._walker.tree)
        return [[move] for move in self._rng.sample(pool, min(len(pool), 3 if visit == 3 else 1))]

    def _fill_in(self, screen: KnownScreen) -> None:
        """Types and taps as a user does, so that a later loss is one that a user could have."""
        tree = self._walker.tree
        found = [(o, tree[o.position]) for o in options.all_options(tree) if o.position is not None]
        fields = [o for o, widget in found if o.kind == a.SetText.kind and widget.has(Flag.FOCUSABLE)]
        # In a menu, or a dialog with no OK, a choice closes it.
        leaves_on_tick = screen.leaves_on_tick or (
            tree.floating and sum(widget.cls.endswith("Button") for widget in tree) < 2
        )
        taps = [] if leaves_on_tick else [(o, widget) for o, widget in found if o.kind == a.Tap.kind]
        checks = [o for o, widget in taps if widget.has(Flag.CHECKABLE)]
        for option in [*fields[:_MAX_FIELDS], *self._rng.sample(checks, min(len(checks), _MAX_CHECKS))]:
            bound = options.bind(option, tree, self._repertoire.inputs, Style.VALID)
            self._follow([Move(self._session.hints.applied(bound, tree).action)])
        if spinners := [o for o, widget in taps if widget.cls.endswith("Spinner")]:
            closed = self._walker.tree
            self._follow([Move(options.bind(self._rng.choice(spinners), tree, self._repertoire.inputs).action)])
            if self._walker.tree.floating and self._walker.tree != closed and (rows := self._taps()):
                self._walker.do(rows[-1])

    def _interrupt(self, screen: KnownScreen) -> bool:
        """Departure: submits a form, and leaves while the app is still reacting. Each way is tried once."""
        if not self._walker.tree.has_field or not self._interruptions(screen):
            return False
        if any(widget.has(Flag.EDITABLE) and not widget.text for widget in self._walker.tree):
            self._fill_in(screen)  # a disturbance has emptied it
        for tap, key in self._interruptions(screen)[:1]:
            self._interrupted.add((screen.family, tap.target.resource_id, tap.target.label, key))
            self._follow([Move(tap), *self._repertoire.moves(key)])
        return True

    def _interruptions(self, screen: KnownScreen) -> list[tuple[a.Tap, a.PressKey]]:
        tree = self._walker.tree
        taps = [at for kind, at, _ in reversed(options.all_options(tree)) if kind == a.Tap.kind and at is not None]
        targets = [a.Target.of(tree, at) for at in taps if purpose_of(tree, at) & Purpose.CONFIRM]
        return [
            (a.Tap(target, hasty=True), key)
            for key in (a.PressKey("home"), a.PressKey("back"))
            for target in targets
            if (screen.family, target.resource_id, target.label, key) not in self._interrupted
        ]

    def _press(self, screen: KnownScreen, *, twice: bool) -> None:
        """The buttons of a screen take turns, from the last one back: that is where OK and Save stand."""
        if taps := self._taps():
            move = min(reversed(taps), key=lambda move: self._pressed[screen.id, move.action])
            self._pressed[screen.id, move.action] += 1
            assert isinstance(move.action, a.Tap)
            self._follow((twice and self._repertoire.moves(a.DoubleTap(move.action.target))) or [move])

    def _taps(self) -> list[Move]:
        return [move for move in self._repertoire.on_screen(self._walker.tree) if isinstance(move.action, a.Tap)]

    def _wander(self, steps: int) -> None:
        for _ in range(steps):
            if moves := self._repertoire.on_screen(self._walker.tree):
                self._walker.do(min(moves, key=lambda move: self.known.tries(move) + 1.5 * self._rng.random()))


def _length(path: Sequence[tuple[str, Leg]]) -> int:
    return sum(leg.length for _, leg in path)
