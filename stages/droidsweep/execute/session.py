"""The one drive loop. Every technique reaches the device through a session, which records what happens."""

import contextlib
import dataclasses
import hashlib
import time
from collections.abc import Callable, Iterator, Sequence
from datetime import UTC, datetime
from typing import Protocol

from droidsweep.apk.app import App
from droidsweep.base.budget import Meter
from droidsweep.base.errors import BadInput, DroidsweepError
from droidsweep.device.port import AsyncGate, Device, Environment, GatedCopies, Snapshots
from droidsweep.execute.guard import Guard
from droidsweep.execute.hints import Hints
from droidsweep.failures.mapping import Mapping
from droidsweep.gui.actions import BoundAction, Fidelity, Hold, Release, Reset, Tap
from droidsweep.gui.trace import EndReason, Observation, Step, Trace


class Recorder(Protocol):
    """Where a session's facts go."""

    def new_trace_id(self) -> str: ...

    def trace(self, trace: Trace) -> None: ...

    def screenshot(self, digest: str, png: bytes) -> None: ...

    def set_up(self, when: str) -> None:
        """The setup flow for that screen ran. Its steps are in no trace."""
        ...

    def stepped(self, step: Step) -> None:
        """For live progress; the step is recorded with its trace."""
        ...


class Unrecorded:
    def new_trace_id(self) -> str:
        return "unrecorded"

    def trace(self, trace: Trace) -> None: ...

    def screenshot(self, digest: str, png: bytes) -> None: ...

    def set_up(self, when: str) -> None: ...

    def stepped(self, step: Step) -> None: ...


class Pilot(Protocol):
    """Acts for the user, through a session of its own that records nothing and costs no events."""

    def start(self, session: "Session") -> None:
        """Resets the app and gets it ready."""
        ...

    def take_over(self, session: "Session") -> None:
        """After each step. It does nothing unless the screen calls for it."""
        ...


class Session:
    def __init__(
        self, device: Device, app: App, env: Environment, recorder: Recorder, meter: Meter | None = None
    ) -> None:
        self.device = device
        self.app = app
        self.env = env
        self.meter = meter or Meter()
        self.wants_screenshot: Callable[[Observation], bool] = lambda _: False
        self.mapping: Mapping | None = None  # with one, every failure is seen under the source's names
        self.guard = Guard()
        self.hints = Hints()
        self.pilot: Pilot | None = None
        self.has_started = False  # whether the app ever showed a screen
        self.recorder = recorder
        self._steps: list[Step] = []

    @property
    def current(self) -> Observation:
        return self._steps[-1].after

    @property
    def steps(self) -> tuple[Step, ...]:
        """Those of the open trace."""
        return tuple(self._steps)

    def begin(self, holds: Sequence[str] = ()) -> Step:
        """Opens a trace on a freshly wiped app. `holds` are the sites that it is going to hold."""
        if holds:
            self._expect(holds)
        self._steps, began = [], time.perf_counter()
        if self.pilot:
            self.pilot.start(aside := self._aside())
            after = _merged(aside.steps)
        else:
            self.guard.wiped()
            after = self._seen(lambda: self.device.reset(self.app, self.env))
        return self._record(Step(Reset(), None, None, after), began)

    def begin_from_saved(self) -> bool:
        """As `begin`, but with the data that the device has saved. False, with nothing done, if it has none."""
        began = time.perf_counter()
        if not isinstance(self.device, Snapshots) or not (after := self.device.reset_to_saved(self.app, self.env)):
            return False
        self._steps = []
        self._record(Step(Reset(), None, None, self._seen(lambda: after)), began)
        return True

    def perform(self, bound: BoundAction, fidelity: Fidelity = Fidelity.FAITHFUL, *, settle: bool = True) -> Step:
        """Raises `Refused`, with nothing done, for an action that would reach what the user avoids."""
        if (bound.action.kind, fidelity) not in self.device.profile.supported:
            raise BadInput(f"{self.device.profile} has no {fidelity} {bound.action.kind}; use another --device")
        before, began = self.current.tree, time.perf_counter()
        outgoing = self.guard.outgoing(bound, before)
        if isinstance(bound.action, Hold) and isinstance(self.device, AsyncGate):
            self.device.hold(bound.action.site)
            after = Observation(before, self.current.activity)
        else:
            after = self._seen(lambda: self._send(outgoing, fidelity, settle))
        step = Step(self.guard.recorded(bound.action), bound.position, before, after, fidelity)
        if self.pilot:
            self.pilot.take_over(aside := self._aside(*self._steps, step))
            step = dataclasses.replace(step, after=_merged(aside.steps[len(self._steps) :]))
        return self._record(step, began)

    def end(self, reason: EndReason) -> Trace:
        self._expect(())
        trace = Trace(self.recorder.new_trace_id(), self.steps, reason)
        self.recorder.trace(trace)
        return trace

    def finish(self, reason: EndReason) -> Trace:
        """As `end`, but a failure of the app is the reason if there was one."""
        return self.end(EndReason.FAILURE if self.current.failures else reason)

    @contextlib.contextmanager
    def screenshots(self, wanted: bool) -> Iterator[None]:
        """After every step, or after none."""
        usual, self.wants_screenshot = self.wants_screenshot, lambda _: wanted
        try:
            yield
        finally:
            self.wants_screenshot = usual

    def _expect(self, holds: Sequence[str]) -> None:
        if isinstance(self.device, GatedCopies):
            self.device.expect(self.app, holds)

    def _aside(self, *steps: Step) -> "Session":
        aside = Session(self.device, self.app, self.env, Unrecorded())
        aside.guard, aside.mapping, aside._steps = self.guard, self.mapping, list(steps)
        return aside

    def _send(self, bound: BoundAction, fidelity: Fidelity, settle: bool) -> Observation:
        if isinstance(bound.action, Release) and isinstance(self.device, AsyncGate):
            return self.device.release(bound.action.site)
        is_hasty = isinstance(bound.action, Tap) and bound.action.hasty
        return self.device.perform(bound, fidelity, settle=settle and not is_hasty)

    def _seen(self, send: Callable[[], Observation]) -> Observation:
        try:
            after = self.guard.incoming(send())
        except DroidsweepError as error:  # a lost device may quote the app's log
            error.args = (self.guard.secrets.hide(str(error)),)
            raise
        if self.mapping and after.failures:
            return dataclasses.replace(after, failures=tuple(map(self.mapping.failure, after.failures)))
        return after

    def _record(self, step: Step, began: float) -> Step:
        duration_ms = (time.perf_counter() - began) * 1000
        step = dataclasses.replace(
            step, duration_ms=duration_ms, time=datetime.now(UTC), screenshot=self._screenshot(step.after)
        )
        self._steps.append(step)
        self.has_started = self.has_started or step.after.tree is not None
        self.meter.events += 1
        self.recorder.stepped(step)
        return step

    def _screenshot(self, observation: Observation) -> str | None:
        if observation.tree is None or not self.wants_screenshot(observation):
            return None
        png = self.device.screenshot()
        if png is None or (png := self.guard.picture(png, self.device.profile.width)) is None:
            return None
        digest = hashlib.blake2b(png, digest_size=10).hexdigest()
        self.recorder.screenshot(digest, png)
        return digest


def _merged(steps: Sequence[Step]) -> Observation:
    """The last screen, with all that happened on the way to it."""
    if len(steps) == 1:
        return steps[0].after
    return dataclasses.replace(
        steps[-1].after,
        methods=tuple(method for step in steps for method in step.after.methods),
        notices=tuple(notice for step in steps for notice in step.after.notices),
    )
