"""The one drive loop. Every technique reaches the device through a session, which records what happens."""

import dataclasses
import hashlib
import time
from collections.abc import Callable
from typing import Protocol

from droidsweep.apk.app import App
from droidsweep.base.budget import Meter
from droidsweep.base.errors import BadInput
from droidsweep.device.port import AsyncGate, Device, Environment
from droidsweep.failures.mapping import Mapping
from droidsweep.gui.actions import BoundAction, Fidelity, Hold, Release, Reset
from droidsweep.gui.trace import EndReason, Observation, Step, Trace


class Recorder(Protocol):
    """Where a session's facts go."""

    def new_trace_id(self) -> str: ...

    def trace(self, trace: Trace) -> None: ...

    def screenshot(self, digest: str, png: bytes) -> None: ...

    def stepped(self, step: Step) -> None:
        """For live progress; the step is recorded with its trace."""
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
        self._recorder = recorder
        self._steps: list[Step] = []

    @property
    def current(self) -> Observation:
        return self._steps[-1].after

    @property
    def steps(self) -> tuple[Step, ...]:
        """Those of the open trace."""
        return tuple(self._steps)

    def begin(self) -> Step:
        """Opens a trace on a freshly wiped app."""
        self._steps = []
        return self._record(BoundAction(Reset()), Fidelity.FAITHFUL, lambda: self.device.reset(self.app, self.env))

    def perform(self, bound: BoundAction, fidelity: Fidelity = Fidelity.FAITHFUL, *, settle: bool = True) -> Step:
        if (bound.action.kind, fidelity) not in self.device.profile.supported:
            raise BadInput(f"{self.device.profile} has no {fidelity} {bound.action.kind}; use another --device")
        return self._record(bound, fidelity, lambda: self._send(bound, fidelity, settle))

    def end(self, reason: EndReason) -> Trace:
        trace = Trace(self._recorder.new_trace_id(), self.steps, reason)
        self._recorder.trace(trace)
        return trace

    def _send(self, bound: BoundAction, fidelity: Fidelity, settle: bool) -> Observation:
        action, device = bound.action, self.device
        if isinstance(action, Hold) and isinstance(device, AsyncGate):
            device.hold(action.site)
            return Observation(self.current.tree, self.current.activity)
        if isinstance(action, Release) and isinstance(device, AsyncGate):
            return device.release(action.site)
        return device.perform(bound, fidelity, settle=settle)

    def _record(self, bound: BoundAction, fidelity: Fidelity, send: Callable[[], Observation]) -> Step:
        before = self.current.tree if self._steps else None
        began = time.perf_counter()
        after = send()
        duration_ms = (time.perf_counter() - began) * 1000
        if self.mapping and after.failures:
            after = dataclasses.replace(after, failures=tuple(map(self.mapping.failure, after.failures)))
        step = Step(bound.action, bound.position, before, after, fidelity, duration_ms, self._screenshot(after))
        self._steps.append(step)
        self.meter.events += 1
        self._recorder.stepped(step)
        return step

    def _screenshot(self, observation: Observation) -> str | None:
        if observation.tree is None or not self.wants_screenshot(observation):
            return None
        if (png := self.device.screenshot()) is None:
            return None
        digest = hashlib.blake2b(png, digest_size=10).hexdigest()
        self._recorder.screenshot(digest, png)
        return digest
