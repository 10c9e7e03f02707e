"""Chooses what to run on both builds: earlier runs, changed code, forms, untried buttons, and exploration of each."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from random import Random

from droidsweep.execute import slicing
from droidsweep.execute.executor import perform
from droidsweep.execute.explore import Policy, wander
from droidsweep.execute.scenario import Move
from droidsweep.execute.session import Session
from droidsweep.gui.actions import Launch, PressKey, Stop
from droidsweep.gui.trace import EndReason, Trace
from droidsweep.techniques.diff.buttons import Buttons
from droidsweep.techniques.diff.changed_code import ChangedCode
from droidsweep.techniques.diff.changes import Builds
from droidsweep.techniques.diff.following import follow
from droidsweep.techniques.diff.form_visits import FormVisits
from droidsweep.techniques.diff.pairs import Pair, sightings

_EXPLORED_STEPS = 120
_STEPS_AROUND = 25
_LONGEST_PREFIX = 30  # a run up to this length is repeated whole, with the data that it made
# What is kept back for diagnosis: so many events for each distinct change, up to this share of the budget.
_EVENTS_PER_CHANGE, _MOST_KEPT = 250, 0.45
_LEAVE_AND_RESTART = (PressKey("back"), PressKey("back"), Stop(), Launch())

NewPolicy = Callable[[], Policy]


class Search:
    def __init__(
        self,
        session: Session,
        builds: Builds,
        code: ChangedCode,
        policies: tuple[Policy, Policy, NewPolicy],
        rng: Random,
    ) -> None:
        """The policies explore the old build, the new build, and one page as if nothing were known of it."""
        self._session, self._builds, self._code, self._rng = session, builds, code, rng
        self._old_policy, self._new_policy, self._fresh_policy = policies
        self._around: dict[str | None, Policy] = {}  # by activity
        self._earlier: deque[Trace] = deque()
        self._buttons = Buttons(session)
        self._forms = FormVisits(session, self._buttons, code, rng)
        self._changes: set[str] = set()  # the key of each sighting's first

    def observe(self, trace: Trace) -> None:
        """Learns from a run of the new build."""
        self._code.observe(trace)
        self._buttons.observe(trace)
        self._forms.observe(trace)

    def pairs(self, earlier: Iterable[Trace]) -> Iterator[Pair]:
        """Until only diagnosis's part of the budget is left. The first of the `earlier` runs are followed first."""
        self._earlier.extend(earlier)
        meter = self._session.meter
        shares: dict[Callable[[], Trace | None], float] = {
            self._around_changed_code: 5 if self._code.only_methods_changed else 2,
            self._earlier_run: 3,
            self._visit_form: 1.5 if self._code.only_methods_changed else 4,
            self._crawl: 1.5 if self._code.only_methods_changed else 3,
            self._explore_new: 2,
            self._explore_old: 0.5 if self._code.only_methods_changed else 1.5,
        }
        spent = dict.fromkeys(shares, 0.0)
        while self._left > 0:
            began = meter.spent
            for source in sorted(shares, key=lambda source: spent[source] / shares[source]):
                if leader := source():
                    break
            assert leader, "exploration always gives one"
            if leader.is_old or self._code.may_differ(leader):
                pair = follow(self._session, self._builds, leader, on_old_build=not leader.is_old, may_stop=True)
                if leader.is_old:
                    self.observe(pair.new)
                self._changes.update(found.changes[0].key for found in sightings(self._builds, pair))
                yield pair
            spent[source] += meter.spent - began

    @property
    def _left(self) -> float:
        meter = self._session.meter
        wanted = _EVENTS_PER_CHANGE * len(self._changes) * meter.spent / max(1, meter.events)
        return meter.left - min(wanted, _MOST_KEPT * (meter.spent + meter.left))

    def _crawl(self) -> Trace | None:
        return self._finish() if self._buttons.crawl() else None

    def _visit_form(self) -> Trace | None:
        return self._finish() if self._forms.visit() else None

    def _earlier_run(self) -> Trace | None:
        return self._earlier.popleft() if self._earlier else None

    def _explore_new(self) -> Trace:
        self._new_policy.observe(self._session.begin())
        self._wander(self._new_policy, _EXPLORED_STEPS)
        return self._finish()

    def _explore_old(self) -> Trace:
        self._old_policy.observe(self._session.begin(old_build=""))
        self._wander(self._old_policy, _EXPLORED_STEPS)
        return self._finish()

    def _around_changed_code(self) -> Trace | None:
        """Goes to where changed code runs, tries what that page offers, and looks at what a restart leaves."""
        if (place := self._code.next_place(self._rng)) is None:
            return None
        routes = slicing.shortest_paths([place]) + [list(place.steps[1:])] * (len(place.steps) <= _LONGEST_PREFIX)
        route = self._rng.choice(routes or [slicing.without_cycles(place)])
        if self._rng.random() < 0.5:
            route = route[:-1]  # the page before may have other ways into the same code
        activity = (route[-1] if route else place.steps[0]).after.activity
        policy = self._around.get(activity) or self._around.setdefault(activity, self._fresh_policy())
        policy.observe(self._session.begin())
        for move in map(Move.of, route):
            if step := perform(self._session, move):
                policy.observe(step)
        self._wander(policy, _STEPS_AROUND)
        for action in _LEAVE_AND_RESTART:
            perform(self._session, Move(action))
        return self._finish()

    def _wander(self, policy: Policy, steps: int) -> None:
        """It leaves time to follow."""
        meter, began = self._session.meter, self._session.meter.spent
        wander(self._session, policy, steps, until=lambda: meter.spent - began >= self._left)

    def _finish(self) -> Trace:
        trace = self._session.finish(EndReason.DONE)
        if not trace.is_old:
            self.observe(trace)
        return trace
