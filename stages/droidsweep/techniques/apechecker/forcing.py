"""Section 3.5: reaches each suspect, holds its background work over a lifecycle event, and lets it go.

Only a background thread is ever held, at the start or the end of its work. A slow phone or network does the same, so
every order that is forced here can happen to a user.
"""

from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Literal

from droidsweep.base.errors import BadInput
from droidsweep.device.port import GatedCopies, MethodCoverage
from droidsweep.execute.guard import Refused
from droidsweep.execute.scenario import Move, by_target
from droidsweep.execute.session import Session
from droidsweep.failures.signature import signature_of
from droidsweep.gui import actions as a
from droidsweep.gui.actions import Action, BoundAction, Fidelity
from droidsweep.gui.trace import EndReason, Failure, Trace
from droidsweep.screens.options import supports
from droidsweep.techniques.apechecker.events import Driver, rotation
from droidsweep.techniques.apechecker.rules import RULES, Disturbance
from droidsweep.techniques.apechecker.suspect import Event, Need, Suspect
from droidsweep.techniques.apechecker.variation import vary

Stored = Callable[[Suspect], Iterable[Sequence[Move]]]  # ways that ended as the suspect's work began
Result = Literal["confirmed", "not-shown", "not-reached", "not-tried"]

_STATIC_TRIES, _TURNS, _GOOD_WAYS, _VARIATIONS, _BACKS = 8, 5, 3, 6, 3
_WAIT_MS, _LONGEST_DELAY_MS = 5000, 120_000
_CONDITIONS: dict[Need, Action] = {"offline": a.SetNetwork(False), "no-storage": a.SetStorage(False)}


@dataclass
class Check:
    suspect: Suspect
    result: Result = "not-tried"
    reason: str = "the budget ran out before its turn"
    attempts: int = 0
    trace: Trace | None = None  # it ends in the failure, if the suspect is confirmed
    failure: Failure | None = None


@dataclass(frozen=True)
class _Test:
    steps: Sequence[Event | Move]
    need: Need | None = None
    texts: Sequence[str] = ()
    turn: int = 0
    fills: bool = True  # the empty fields on its way
    variation: int | None = None  # of the inputs on the last event's screen


def force(session: Session, suspects: Sequence[Suspect], stored: Stored) -> list[Check]:
    """Tests the suspects in turn, one run each, so that a hard one cannot use up the budget."""
    names = session.device.method_names(session.app) if isinstance(session.device, MethodCoverage) else None
    checks = [Check(suspect) for suspect in suspects]
    sites = sorted({way.site for suspect in suspects for way in (suspect, *suspect.others) if way.site})
    obstacle = _obstacle_to_holding(session, sites)
    waiting: deque[Iterator[bool]] = deque()
    for check in checks:
        if obstacle and check.suspect.site:
            check.reason = obstacle
        else:
            cases = [_Case(session, way, check, stored, names, sites) for way in (check.suspect, *check.suspect.others)]
            waiting.append(chain.from_iterable([case.attempts() for case in cases]))
    while waiting and not session.meter.exhausted:
        attempts = waiting.popleft()
        if next(attempts, False):
            waiting.append(attempts)
    return checks


def _obstacle_to_holding(session: Session, sites: Sequence[str]) -> str | None:
    device = session.device
    if not supports(device.profile, a.Hold.kind):
        return f"{device.profile} cannot hold background work"
    if isinstance(device, GatedCopies):
        try:
            device.expect(session.app, sites)
        except BadInput as error:
            return str(error)
        device.expect(session.app, ())
    return None


def confirms(suspect: Suspect, failure: Failure, package: str) -> bool:
    """Whether the failure is the rule's exception, thrown below the suspect's own call."""
    in_place = f"{suspect.use.method}(" in (failure.shrunk or failure.raw)
    return in_place and RULES[suspect.rule].explains(signature_of(failure, package))


class _Case:
    """The tests of one suspect through one piece of work."""

    def __init__(
        self,
        session: Session,
        suspect: Suspect,
        check: Check,
        stored: Stored,
        names: Sequence[str] | None,
        sites: Sequence[str],
    ) -> None:
        self._session, self._suspect, self._stored, self._names = session, suspect, stored, names
        self._rule = RULES[suspect.rule]
        self._site, self._all_sites = suspect.site, sites  # over adb, one copy of the app is built for all
        self._choices, self._met_fields, self._reached = 1, False, False  # of the last test
        self._varied = False
        self.check = check

    def attempts(self) -> Iterator[bool]:
        """Yields after each run of the app."""
        if self.check.failure:
            return
        good_ways = []
        for test in self._tests():
            if (yield from self._with_each_disturbance(test)):
                good_ways.append(test)
            if self.check.failure or len(good_ways) >= _GOOD_WAYS + len(self._needs()):
                break
        if good_ways:
            yield from self._with_other_inputs(good_ways[0])
        if not self.check.attempts:
            self.check.reason = "no path from the launcher was found, and no stored trace ran this work"

    def _with_other_inputs(self, test: _Test) -> Iterator[bool]:
        """Departure: repeats a test with other inputs, which may decide whether the work gets to its use."""
        for variation in range(_VARIATIONS if test.steps else 0):
            if self.check.failure or (variation and not self._varied):
                return
            yield from self._with_each_disturbance(replace(test, variation=variation))

    def _with_each_disturbance(self, test: _Test) -> Generator[bool, None, bool]:
        for disturbance in self._rule.disturbances or (None,):
            self._run(test, disturbance)
            yield True
            if not self._reached or self.check.result == "confirmed":
                break
        return self._reached

    def _tests(self) -> Iterator[_Test]:
        tries = 0
        for path in self._suspect.paths:
            test = _Test(path.events, texts=path.texts)
            if not path.texts:  # typing changes the screen, so the bare events come first
                yield from self._in_each_environment(replace(test, fills=False), path.needs)
            for turn in range(0 if path.texts or self._met_fields else 1, _TURNS):
                if tries >= _STATIC_TRIES or turn >= max(self._choices, len(path.texts)):
                    break
                tries += 1
                yield from self._in_each_environment(replace(test, turn=turn), path.needs)
            if (tries := tries + 1) > _STATIC_TRIES:
                break
        for moves in self._stored(self._suspect):
            yield from self._in_each_environment(_Test(moves), self._needs())

    def _in_each_environment(self, test: _Test, needs: Sequence[Need]) -> Iterator[_Test]:
        yield test
        if self._reached or self._choices == 1:
            yield from (replace(test, need=need) for need in needs if self._condition(need))

    def _needs(self) -> list[Need]:
        return list(dict.fromkeys(need for path in self._suspect.paths for need in path.needs))

    def _condition(self, need: Need | None) -> list[Action]:
        wanted: list[Action] = [_CONDITIONS[need]] if need in _CONDITIONS else []
        if need == "no-permission":
            wanted = [a.SetPermission(name, False) for name in self._session.app.permissions if _is_revocable(name)]
        return [action for action in wanted if supports(self._session.device.profile, action.kind)]

    def _run(self, test: _Test, disturbance: Disturbance | None) -> None:
        session = self._session
        session.begin(holds=self._all_sites if self._site else [])
        try:
            stuck = self._reach(test)
            self._reached = not stuck and self._has_begun()
            if self._reached:
                self._disturb(disturbance)
                self._do(a.Release(self._site) if self._site else None)
                self._do(a.Wait(min(self._suspect.delay_ms or _WAIT_MS, _LONGEST_DELAY_MS)))
        except Refused:
            stuck, self._reached = "its way leads through a widget that the config avoids", False
        self._judge(session.finish(EndReason.DONE), stuck)

    def _reach(self, test: _Test) -> str | None:
        """Performs the test's steps up to the start of the work. Returns what stopped it, if anything did."""
        session, driver = self._session, Driver(self._session, test.texts, test.turn, fills=test.fills)
        hold = a.Hold(self._site) if self._site else None
        for action in self._condition(test.need):
            self._do(action)
        if not test.steps and (hold or test.need):  # the launch starts the work, so it must happen again
            for step_again in (a.ClearState(), hold, a.Launch()):
                self._do(step_again)
        for number, step in enumerate(test.steps, 1):
            if test.variation is not None and number == len(test.steps):
                self._varied = vary(session, test.variation)
            if isinstance(step, Event):
                bound, fidelity = driver.prepare(step), Fidelity.FAITHFUL
            else:
                bound, fidelity = by_target(step, session.current), step.fidelity
            self._choices, self._met_fields = driver.choices, driver.met_fields
            if session.current.failures:
                return "the app failed on the way"
            if not bound:
                return f"no widget fits {step if isinstance(step, Event) else 'a stored step'}"
            self._do(hold if number == len(test.steps) else None)
            session.perform(bound, fidelity)
        return None

    def _disturb(self, disturbance: Disturbance | None) -> None:
        if disturbance == "rotate":
            self._do(rotation(self._session))
        elif disturbance == "home":
            self._do(a.PressKey("home"))
        elif disturbance == "back":
            activity = self._session.current.activity
            for _ in range(_BACKS):  # a dialog or a back stack takes the first presses
                if activity and self._session.current.activity == activity:
                    self._do(a.PressKey("back"))

    def _do(self, action: Action | None) -> None:
        if action and not self._session.current.failures:
            self._session.perform(BoundAction(action))

    def _has_begun(self) -> bool:
        """Whether the work has begun; True on a device that cannot tell."""
        return self._entered(self._suspect.anchor) is not False

    def _entered(self, method: str) -> bool | None:
        if (names := self._names) is None:
            return None
        return any(
            names[index].startswith(f"{method}(") for step in self._session.steps for index in step.after.methods
        )

    def _is_confirmed_by(self, failure: Failure) -> bool:
        """As `confirms`, but also takes a posted Dialog.dismiss, which fails with none of the app's frames."""
        package = self._session.app.package
        signature = signature_of(failure, package)
        was_posted = self._rule.name == "leaked-dialog" and signature.top_app_frame is None and self._reached
        if was_posted and self._rule.explains(signature):
            return self._entered(self._suspect.use.method) is not False
        return confirms(self._suspect, failure, package)

    def _judge(self, trace: Trace, stuck: str | None) -> None:
        check, package = self.check, self._session.app.package
        check.attempts += 1
        if failure := next(filter(self._is_confirmed_by, trace.failures), None):
            check.result, check.reason, check.trace, check.failure = "confirmed", "", trace, failure
        elif self._reached:
            check.result, check.reason = "not-shown", "the work ran, and nothing was thrown"
            if trace.failures:
                check.reason = f"another failure came first: {signature_of(trace.failures[0], package).title}"
            elif self._entered(self._suspect.use.method) is False:
                check.reason = f"the work ran, but did not get to {self._suspect.use.method}"
        elif check.result != "not-shown":
            check.result, check.reason = "not-reached", stuck or "the events ran, but did not start the work"


def _is_revocable(permission: str) -> bool:
    groups = ("CAMERA", "_LOCATION", "_CONTACTS", "_CALENDAR", "_EXTERNAL_STORAGE", "RECORD_AUDIO", "_PHONE_STATE")
    return permission.startswith("android.permission.") and permission.endswith(groups)
