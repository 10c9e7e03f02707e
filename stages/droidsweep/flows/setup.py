"""Takes the wheel when the user's config says so: resets the backend, runs setup flows, and leaves avoided activities.

Its steps are in no trace. To a technique, the step that brought up the login screen simply led to the screen after it.
"""

import os
import subprocess
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from droidsweep.base.errors import BadInput, Incomplete
from droidsweep.device.port import Snapshots
from droidsweep.execute.secrets import Secrets
from droidsweep.execute.session import Session
from droidsweep.flows import Flow, Outcome, run_commands
from droidsweep.gui import actions as a
from droidsweep.gui.actions import BoundAction
from droidsweep.screens.names import Names

RESET_TIMEOUT_S = 120
_GRACE_MS = (250, 250, 500, 1000, 2000, 2000, 4000)  # for a setup's screen to come, or to go
_WAYS_OUT = (*[a.PressKey("back")] * 3, a.Stop(), a.Launch())
_HINDRANCES = (a.Rotate, a.SetNetwork, a.SetStorage, a.SetPermission, a.SetFontScale)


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


class Steering:
    def __init__(self, setups: Sequence[Setup], backend: BackendReset | None, *, snapshot: bool) -> None:
        self._setups = setups
        self._backend = backend
        self._snapshot = snapshot and bool(setups)
        self._proven: set[Setup] = set()
        self._given_up: set[Setup] = set()  # until its screen has gone

    def start(self, session: Session) -> None:
        if self._backend:
            self._backend.run(session.guard.secrets)
        self._given_up.clear()
        device = session.device
        if not (self._snapshot and isinstance(device, Snapshots)):
            session.begin()
        elif not session.begin_from_saved() or self._due(session):  # the saved login may have expired
            self._snapshot = self._take_snapshot(session, device)
        self._set_up(session, is_start=True)
        self._leave_avoided(session)

    def take_over(self, session: Session) -> None:
        self._set_up(session, is_start=False)
        if self._leave_avoided(session):
            self._set_up(session, is_start=False)

    def _take_snapshot(self, session: Session, device: Snapshots) -> bool:
        """Returns whether snapshots are of any use. Either way it leaves the app as later resets will."""
        session.begin()
        for pause_ms in _GRACE_MS:  # a splash screen may come first
            if not self._due(session) and not session.current.failures:
                session.perform(BoundAction(a.Wait(pause_ms)))
        if not self._due(session):
            session.begin()
            return False
        self._set_up(session, is_start=True)
        if session.current.failures:
            return True
        device.save_data()
        session.begin_from_saved()
        return not self._due(session)  # an app may ask at every launch

    def _due(self, session: Session) -> Setup | None:
        showing = [setup for setup in self._setups if setup.when.has_screen(session.current)]
        self._given_up.intersection_update(showing)
        waiting = (setup for setup in showing if setup not in self._given_up)
        return None if session.current.failures else next(waiting, None)

    def _set_up(self, session: Session, *, is_start: bool) -> None:
        done = []
        while setup := self._due(session):
            problem = "its screen came back" if setup in done else _run(session, setup)
            done.append(setup)
            # A login may well fail once a technique has cut the network. That must not end the sweep.
            is_excused = setup in self._proven or any(isinstance(step.action, _HINDRANCES) for step in session.steps)
            if not problem:
                self._proven.add(setup)
            elif is_excused and not is_start:
                self._given_up.add(setup)
            else:
                raise Incomplete(f"the setup flow {setup.flow.path} failed: {problem}; check it and its secrets")

    def _leave_avoided(self, session: Session) -> bool:
        """Returns whether it had to."""
        avoided = session.guard.activities
        if not avoided.has_activity(session.current.activity):
            return False
        for action in _WAYS_OUT:
            if session.current.failures:
                return True
            session.perform(BoundAction(action))
            if not isinstance(action, a.Stop) and not avoided.has_activity(session.current.activity):
                return True
        raise Incomplete(f"the app starts in {session.current.activity}; take it out of steering.avoid_activities")


def _run(session: Session, setup: Setup) -> str | None:
    """What went wrong, if anything did. A crash is the app's fault, and is reported like any other."""
    setup.on_run()
    ending = run_commands(session, setup.flow)
    if ending.outcome not in (Outcome.PASSED, Outcome.CRASHED):
        return session.guard.secrets.hide(str(ending))
    for pause_ms in _GRACE_MS:
        if session.current.failures or not setup.when.has_screen(session.current):
            return None
        session.perform(BoundAction(a.Wait(pause_ms)))
    return "it ran to its end, but its screen still shows" if setup.when.has_screen(session.current) else None
