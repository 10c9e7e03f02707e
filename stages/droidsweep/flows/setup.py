"""Steers a session as the config says: resets the backend, runs setup flows, and leaves avoided activities.

Its steps are in no trace. To a technique, the step that brought up the login screen simply led to the screen after it.
"""

import os
import subprocess
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from droidsweep.base.errors import BadInput, Incomplete
from droidsweep.device.port import Snapshots, gateway_of
from droidsweep.execute.guard import Refused
from droidsweep.execute.secrets import Secrets
from droidsweep.execute.session import Session, Unrecorded
from droidsweep.flows import Flow, Outcome, run_commands
from droidsweep.gui import actions as a
from droidsweep.gui.actions import BoundAction
from droidsweep.gui.log import STEP_CHARACTERS, newest
from droidsweep.gui.trace import Observation, Request, Step
from droidsweep.http.gaps import gap_among
from droidsweep.screens.names import Names

RESET_TIMEOUT_S = 120
_GRACE_MS = (250, 250, 500, 1000, 2000, 2000, 4000)  # for a setup's screen to come, or to go
_WAYS_OUT = (*[a.PressKey("back")] * 3, a.Stop(), a.Launch())
_DISRUPTIONS = (a.Rotate, a.SetNetwork, a.SetStorage, a.SetPermission, a.SetFontScale, a.BreakRequest)


@dataclass(frozen=True, eq=False)
class Setup:
    flow: Flow
    when: Names
    on_run: Callable[[], None] = lambda: None


@dataclass(frozen=True)
class BackendReset:
    command: Sequence[str]
    folder: str | None
    worker: int

    def run(self, secrets: Secrets) -> None:
        env = os.environ | {"DROIDSWEEP_WORKER": str(self.worker)}
        try:
            done = subprocess.run(
                self.command,
                cwd=self.folder,
                env=env,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                timeout=RESET_TIMEOUT_S,
            )
        except OSError as error:
            raise BadInput(f"cannot run {self.command[0]}: {error.strerror}; check steering.reset_command") from None
        except subprocess.TimeoutExpired:
            raise Incomplete(f"steering.reset_command ran for over {RESET_TIMEOUT_S} s; make it quicker") from None
        if done.returncode:
            last_line = secrets.hide(done.stdout.decode(errors="replace")).strip().rpartition("\n")[2][:200]
            raise Incomplete(f"steering.reset_command exited with {done.returncode} ({last_line}); check the backend")


class SetupSteering:
    """The `Steering` of a session. It acts through an unrecorded session of its own, on the same guarded device."""

    def __init__(
        self, steered: Session, setups: Sequence[Setup], backend: BackendReset | None, *, snapshot: bool
    ) -> None:
        self._steered = steered
        self._session = Session(steered.device, steered.app, steered.env, Unrecorded())
        self._session.guard = steered.guard
        self._setups = setups
        self._backend = backend
        self._snapshot = snapshot and bool(setups)
        self._succeeded: set[Setup] = set()
        self._given_up: set[Setup] = set()  # until its screen has gone
        self._signed_in_with: tuple[Request, ...] = ()  # if this reset took the snapshot

    def reset(self) -> Observation:
        self._session.app, self._session.env = self._steered.installed, self._steered.env
        self._session.installed, device = self._session.app, self._session.device
        if self._backend:
            self._backend.run(self._session.guard.secrets)
        self._given_up.clear()
        self._signed_in_with = ()
        if not (self._snapshot and isinstance(device, Snapshots)):
            self._session.begin()
        elif not self._reset_to_saved() or self._due():  # the saved login may have expired
            self._snapshot = self._take_snapshot(device)
        self._set_up(is_start=True)
        self._leave_avoided()
        seen = _merged(self._session.steps)
        return replace(seen, requests=self._signed_in_with + seen.requests)

    def after(self, steps: Sequence[Step]) -> Observation:
        self._session.resume(steps)
        self._set_up(is_start=False)
        if self._leave_avoided():
            self._set_up(is_start=False)
        return _merged(self._session.steps[len(steps) - 1 :])

    def _reset_to_saved(self) -> bool:
        """False, with nothing done, if the device has saved no data."""
        if after := self._session.guard.reset_to_saved(self._session.app, self._session.env):
            self._session.resume([Step(a.Reset(), None, None, after)])
        return after is not None

    def _take_snapshot(self, device: Snapshots) -> bool:
        """Returns whether snapshots are of any use. Either way it leaves the app as later resets will."""
        self._session.begin()
        for pause_ms in _GRACE_MS:  # a splash screen may come first
            if not self._due() and not self._session.current.failures:
                self._session.perform(BoundAction(a.Wait(pause_ms)))
        if not self._due():
            self._session.begin()
            return False
        self._set_up(is_start=True)
        if self._session.current.failures:
            return True
        self._signed_in_with = _of_setup(self._session.steps)
        device.save_data()
        self._reset_to_saved()
        return not self._due()  # an app may ask at every launch

    def _due(self) -> Setup | None:
        """The setup whose screen is showing."""
        showing = [setup for setup in self._setups if setup.when.has_screen(self._session.current)]
        self._given_up.intersection_update(showing)
        waiting = (setup for setup in showing if setup not in self._given_up)
        return None if self._session.current.failures else next(waiting, None)

    def _set_up(self, *, is_start: bool) -> None:
        done = []
        while setup := self._due():
            problem = "its screen came back" if setup in done else self._run(setup)
            done.append(setup)
            # A login may well fail once a technique has cut the network. That must not end the sweep.
            is_excused = setup in self._succeeded or any(
                isinstance(step.action, _DISRUPTIONS) for step in self._session.steps
            )
            if not problem:
                self._succeeded.add(setup)
            elif is_excused and not is_start:
                self._given_up.add(setup)
            else:
                raise Incomplete(f"the setup flow {setup.flow.path} failed: {problem}; {self._remedy()}")

    def _remedy(self) -> str:
        gateway = gateway_of(self._session.device)
        sent = [request for step in self._session.steps for request in step.after.requests]
        gap = gateway and gap_among(sent, gateway.recording)
        return gap.message if gap else "check it and its secrets"

    def _leave_avoided(self) -> bool:
        """Leaves an avoided activity. Returns whether one was in front."""
        avoided = self._session.guard.avoider.activities
        if not avoided.has_activity(self._session.current.activity):
            return False
        for action in _WAYS_OUT:
            if self._session.current.failures:
                return True
            self._session.perform(BoundAction(action))
            if not isinstance(action, a.Stop) and not avoided.has_activity(self._session.current.activity):
                return True
        raise Incomplete(
            f"the app starts in {self._session.current.activity}; take it out of steering.avoid_activities"
        )

    def _run(self, setup: Setup) -> str | None:
        """Returns what went wrong, if anything did. A crash is the app's fault, and is reported like any other."""
        setup.on_run()
        try:
            ending = run_commands(self._session, setup.flow)
        except Refused as error:  # the steered session's caller would take it for a refusal of its own action
            return str(error)
        if ending.outcome not in (Outcome.PASSED, Outcome.CRASHED):
            return self._session.guard.secrets.hide(str(ending))
        for pause_ms in _GRACE_MS:
            if self._session.current.failures or not setup.when.has_screen(self._session.current):
                return None
            self._session.perform(BoundAction(a.Wait(pause_ms)))
        return "it ran to its end, but its screen still shows" if setup.when.has_screen(self._session.current) else None


def _of_setup(steps: Sequence[Step]) -> tuple[Request, ...]:
    return tuple(replace(request, setup=True) for step in steps for request in step.after.requests)


def _merged(steps: Sequence[Step]) -> Observation:
    """The last screen, with all that happened on the way to it."""
    if len(steps) == 1:
        return steps[0].after
    return replace(
        steps[-1].after,
        methods=tuple(method for step in steps for method in step.after.methods),
        notices=tuple(notice for step in steps for notice in step.after.notices),
        requests=steps[0].after.requests + _of_setup(steps[1:]),
        log=newest([entry for step in steps for entry in step.after.log], STEP_CHARACTERS),
    )
