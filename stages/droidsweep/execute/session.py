"""Performs actions and records them as traces. Every technique reaches the device through a session.

An action goes one way: `Session.perform`, `Guard.perform`, `Device.perform`. The screen that comes back is given to
the steering, which may run a setup flow, and is then recorded.
"""

import contextlib
import dataclasses
import hashlib
import time
from collections.abc import Callable, Iterator, Sequence
from datetime import UTC, datetime
from typing import Any, Protocol

from droidsweep.apk.app import App
from droidsweep.apk.resources import string_names
from droidsweep.base.budget import Meter
from droidsweep.base.errors import BadInput
from droidsweep.device.port import Device, Environment, GatedCopies, gateway_of
from droidsweep.execute.guard import Guard
from droidsweep.execute.hints import Hints
from droidsweep.failures.mapping import Mapping
from droidsweep.gui.actions import BoundAction, Fidelity, Reset, Upgrade
from droidsweep.gui.trace import EndReason, Observation, Step, Trace
from droidsweep.http.messages import Exchange
from droidsweep.screens.annotate import Annotator


class Recorder(Protocol):
    """Receives a session's traces and screenshots."""

    def new_trace_id(self) -> str: ...

    def trace(self, trace: Trace) -> None: ...

    def screenshot(self, digest: str, png: bytes) -> None: ...

    def exchanges(self, trace: str, exchanges: Sequence[Exchange]) -> None:
        """What the app and a real server said to each other during that trace and its setup, without secrets."""
        ...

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

    def exchanges(self, trace: str, exchanges: Sequence[Exchange]) -> None: ...

    def set_up(self, when: str) -> None: ...

    def stepped(self, step: Step) -> None: ...


class Steering(Protocol):
    """Brings the app to where the config wants it, as by logging in. Its steps are in no trace and cost no events."""

    def reset(self) -> Observation:
        """Resets the app and sets it up. Returns the screen to start from."""
        ...

    def after(self, steps: Sequence[Step]) -> Observation:
        """Acts if the screen after the last step calls for it. Returns the screen to go on from."""
        ...


def _no_old_build(_: str) -> App:
    raise BadInput("this starts on an old build, to upgrade it; name that build with --against OLD.apk")


class Session:
    def __init__(
        self, device: Device, app: App, env: Environment, recorder: Recorder, meter: Meter | None = None
    ) -> None:
        self.guard = Guard(device)
        self.app = app  # the build under test
        self.installed = app  # another while a trace runs on an old build
        self.old_build: Callable[[str], App] = _no_old_build  # by the name that `Upgrade` gives it
        self.env = env
        self.meter = meter or Meter()
        self.wants_screenshot: Callable[[Observation], bool] = lambda _: False
        self.mapping: Mapping | None = None  # with one, every failure is seen under the source's names
        self.hints = Hints()
        self.steering: Steering | None = None
        self.has_started = False  # whether the app ever showed a screen
        self.recorder = recorder
        self._steps: list[Step] = []
        self._annotators: dict[str, Annotator] = {}  # by the digest of a build
        self._annotate = self._annotator()

    @property
    def device(self) -> Device:
        """For its profile and optional abilities. Actions go through `perform`."""
        return self.guard.device

    @property
    def current(self) -> Observation:
        return self._steps[-1].after

    @property
    def steps(self) -> tuple[Step, ...]:
        """The steps of the open trace."""
        return tuple(self._steps)

    def begin(self, holds: Sequence[str] = (), *, old_build: str | None = None) -> Step:
        """Opens a trace on a freshly wiped app, or on that old build of it. It is going to hold the sites `holds`."""
        self.installed = self.app if old_build is None else self.old_build(old_build)
        self._annotate = self._annotator()
        if holds:
            self._expect(holds)
        self._steps, began = [], time.perf_counter()
        after = self.steering.reset() if self.steering else self.guard.reset(self.installed, self.env)
        return self._record(Step(Reset(), None, None, after), began)

    def resume(self, steps: Sequence[Step]) -> None:
        """Opens a trace with steps that the device has already taken."""
        self._steps = list(steps)

    def perform(self, bound: BoundAction, fidelity: Fidelity = Fidelity.FAITHFUL, *, settle: bool = True) -> Step:
        """Raises `Refused`, with nothing done, for an action that would reach what the user avoids."""
        before, began = self.current.tree, time.perf_counter()
        if isinstance(bound.action, Upgrade):
            after, self.installed = self.guard.upgrade(self.app), self.app
        else:
            after = self.guard.perform(bound, fidelity, settle=settle)
        step = Step(self.guard.hider.hide_action(bound.action), bound.position, before, after, fidelity)
        if self.steering:
            step = dataclasses.replace(step, after=self.steering.after([*self._steps, step]))
        return self._record(step, began)

    def end(self, reason: EndReason) -> Trace:
        self._expect(())
        trace = Trace(self.recorder.new_trace_id(), self.steps, reason, is_old=self.installed is not self.app)
        self.recorder.trace(trace)
        if gateway := gateway_of(self.device):
            self.recorder.exchanges(trace.id, gateway.take_exchanges())
        return trace

    def finish(self, reason: EndReason) -> Trace:
        """As `end`, but a failure of the app is the reason if there was one."""
        return self.end(EndReason.FAILURE if self.current.failures else reason)

    @contextlib.contextmanager
    def screenshots(self, wanted: bool) -> Iterator[None]:
        """Within the block, takes a screenshot after every step, or after none."""
        usual, self.wants_screenshot = self.wants_screenshot, lambda _: wanted
        try:
            yield
        finally:
            self.wants_screenshot = usual

    @contextlib.contextmanager
    def changed(self, **environment: Any) -> Iterator[None]:
        """Within the block, resets set up an environment with these values."""
        usual, self.env = self.env, dataclasses.replace(self.env, **environment)
        try:
            yield
        finally:
            self.env = usual

    def _expect(self, holds: Sequence[str]) -> None:
        if isinstance(self.device, GatedCopies):
            self.device.expect(self.installed, holds)

    def _annotator(self) -> Annotator:
        if (digest := self.installed.sha256) not in self._annotators:
            self._annotators[digest] = Annotator(string_names(self.installed.apks))
        return self._annotators[digest]

    def _record(self, step: Step, began: float) -> Step:
        if self.installed is not self.app:  # the numbers of its methods mean nothing in the build under test
            step = dataclasses.replace(step, after=dataclasses.replace(step.after, methods=()))
        elif self.mapping and step.after.failures:
            failures = tuple(map(self.mapping.failure, step.after.failures))
            step = dataclasses.replace(step, after=dataclasses.replace(step.after, failures=failures))
        duration_ms = (time.perf_counter() - began) * 1000
        step = dataclasses.replace(
            step, duration_ms=duration_ms, time=datetime.now(UTC), screenshot=self._screenshot(step.after)
        )
        self._steps.append(step := self._annotate(step))
        self.has_started = self.has_started or step.after.tree is not None
        self.meter.events += 1
        self.recorder.stepped(step)
        return step

    def _screenshot(self, observation: Observation) -> str | None:
        if observation.tree is None or not self.wants_screenshot(observation) or not (png := self.guard.screenshot()):
            return None
        digest = hashlib.blake2b(png, digest_size=10).hexdigest()
        self.recorder.screenshot(digest, png)
        return digest
