"""Acts on a session for a flow: performs actions, waits as Maestro waits, and describes the screen in errors."""

from collections.abc import Callable, Mapping, Sequence
from enum import StrEnum
from typing import TypeVar

from droidsweep.execute.session import Session
from droidsweep.flows.commands import Command
from droidsweep.flows.document import shown
from droidsweep.flows.geometry import Box, screen_of
from droidsweep.flows.variables import mask
from droidsweep.gui.actions import Action, BoundAction, Fidelity, Wait
from droidsweep.gui.lookup import with_toasts
from droidsweep.gui.trace import Observation, Step
from droidsweep.gui.tree import Flag, Tree

T = TypeVar("T")

LOOKUP_MS = 17_000
OPTIONAL_LOOKUP_MS = 7_000
LONGEST_PAUSE_MS = 2_000
_MAX_WORDS = 12
_TOAST_MS = 3_500


class Outcome(StrEnum):
    PASSED = "passed"
    CRASHED = "crashed"  # or hung
    ASSERTION_FAILED = "assertion-failed"
    DIVERGED = "diverged"  # a widget to act on was not there
    SCRIPT_FAILED = "script-failed"


class Halt(Exception):
    """Ends a flow early."""

    def __init__(self, outcome: Outcome, reason: str = "") -> None:
        self.outcome = outcome
        self.reason = reason
        self.command: Command | None = None
        self.position: int | None = None  # of a widget that should not be there


class Driver:
    idle_ms = 0  # Maestro's timeouts count from the last interaction, not from the command's start
    least_pause_ms = 250

    def __init__(self, session: Session, secrets: Mapping[str, str]) -> None:
        self.session = session
        self.secrets = secrets

    @property
    def steps(self) -> Sequence[Step]:
        return self.session.steps

    @property
    def current(self) -> Observation:
        return self.session.current

    @property
    def tree(self) -> Tree | None:
        return self.current.tree

    @property
    def visible(self) -> Tree | None:
        """What assertions see: as in Maestro, the tree and a toast that is still up."""
        waited = 0
        for step in reversed(self.steps):
            if step.after.toasts and waited < _TOAST_MS:
                return with_toasts(self.tree, step.after.toasts)
            if not isinstance(step.action, Wait):
                break
            waited += step.action.duration_ms
        return self.tree

    @property
    def screen(self) -> Box:
        return screen_of(self.session.device.profile, self.steps)

    def perform(
        self, action: Action, position: int | None = None, fidelity: Fidelity = Fidelity.FAITHFUL, settle: bool = True
    ) -> None:
        self.session.perform(BoundAction(action, position), fidelity, settle=settle)
        self.idle_ms = 0
        if self.current.failures:
            raise Halt(Outcome.CRASHED)

    def pause(self, duration_ms: int) -> None:
        """Waits with an action, not a sleep, because the embedded device's time is virtual."""
        idle_ms = self.idle_ms + duration_ms
        self.perform(Wait(duration_ms))
        self.idle_ms = idle_ms

    def wait_for(self, probe: Callable[[], T | None], timeout_ms: int) -> T | None:
        while (found := probe()) is None and self.idle_ms < timeout_ms:
            self.pause(min(max(self.least_pause_ms, self.idle_ms), LONGEST_PAUSE_MS, timeout_ms - self.idle_ms))
        return found

    def halt(self, outcome: Outcome, problem: str) -> Halt:
        return Halt(outcome, f"{problem}; {self._on_screen()}")

    def _on_screen(self) -> str:
        if not self.tree:
            return "the app is not in front"
        words: dict[str, None] = {}
        for widget in self.tree:
            text = ("" if widget.has(Flag.PASSWORD) else widget.text) or widget.hint or widget.description
            if text.strip():
                words[f'"{shown(mask(text, self.secrets), 40)}"'] = None
            elif widget.resource_id and widget.has(Flag.CLICKABLE):
                words[f"#{shown(widget.short_id)}"] = None
        more = f" and {len(words) - _MAX_WORDS} more" if len(words) > _MAX_WORDS else ""
        window = (self.current.activity or "the screen").rpartition(".")[2]
        window = f"a dialog or menu over {window}" if self.tree.floating else window
        return f"{window} shows {', '.join(list(words)[:_MAX_WORDS]) or 'no text'}{more}"
