"""The only way from a session to its device. Actions are checked on the way in, and screens cleaned on the way out."""

import contextlib
from collections.abc import Iterator
from dataclasses import replace

from droidsweep.apk.app import App
from droidsweep.base.errors import BadInput, DroidsweepError
from droidsweep.device.port import AsyncGate, Device, Environment, Snapshots, Upgrades, gateway_of
from droidsweep.execute.avoiding import Avoider
from droidsweep.execute.avoiding import Refused as Refused
from droidsweep.execute.hiding import Hider
from droidsweep.execute.log_hiding import hide_log
from droidsweep.execute.secrets import Secrets
from droidsweep.gui.actions import Action, BoundAction, Fidelity, Hold, Release, Tap
from droidsweep.gui.trace import Observation
from droidsweep.screens.names import Names


class Guard:
    """Wraps a device: only the device sees secrets, and no action reaches an avoided widget or activity."""

    def __init__(
        self,
        device: Device,
        secrets: Secrets | None = None,
        widgets: Names | None = None,
        activities: Names | None = None,
    ) -> None:
        self.device = device
        self.secrets = Secrets() if secrets is None else secrets
        self.avoider = Avoider(widgets or Names(), activities or Names())
        self.hider = Hider(self.secrets)
        self._current = Observation(None, None)

    def allows(self, action: Action) -> bool:
        return self.avoider.allows(action)

    def reset(self, app: App, env: Environment) -> Observation:
        self.hider.forget_fields()
        self._share_secrets()
        with self._hiding_errors():
            return self._cleaned(self.device.reset(app, env))

    def reset_to_saved(self, app: App, env: Environment) -> Observation | None:
        self._share_secrets()
        after = self.device.reset_to_saved(app, env) if isinstance(self.device, Snapshots) else None
        return self._cleaned(after) if after else None

    def upgrade(self, app: App) -> Observation:
        if not isinstance(self.device, Upgrades):
            raise BadInput(f"{self.device.profile} cannot upgrade an app; use another --device")
        with self._hiding_errors():
            return self._cleaned(self.device.upgrade(app))

    def perform(self, bound: BoundAction, fidelity: Fidelity, *, settle: bool = True) -> Observation:
        """Raises `Refused`, with nothing done, for an action that would reach what the user avoids."""
        device, action = self.device, bound.action
        if (action.kind, fidelity) not in device.profile.supported:
            raise BadInput(f"{device.profile} has no {fidelity} {action.kind}; use another --device")
        self.avoider.check(bound, self._current.tree)
        bound = self.hider.reveal(bound)
        self._share_secrets()
        with self._hiding_errors():
            if isinstance(action, Hold) and isinstance(device, AsyncGate):
                device.hold(action.site)
                return Observation(self._current.tree, self._current.activity)
            if isinstance(action, Release) and isinstance(device, AsyncGate):
                return self._cleaned(device.release(action.site))
            is_hasty = isinstance(action, Tap) and action.hasty
            return self._cleaned(device.perform(bound, fidelity, settle=settle and not is_hasty))

    def screenshot(self) -> bytes | None:
        png = self.device.screenshot()
        return png and self.hider.hide_in_picture(png, self.device.profile.width)

    def _share_secrets(self) -> None:
        """What is typed is hidden in the app's HTTP too, and the tokens that a real server gives out on its screens."""
        if gateway := gateway_of(self.device):
            gateway.redactor.typed.update(self.secrets.values)
            self.secrets.issued = {} if gateway.recording else gateway.redactor.issued

    def _cleaned(self, observation: Observation) -> Observation:
        if observation.log:
            observation = replace(observation, log=hide_log(observation.log, self.secrets))
        self._current = self.hider.hide(self.avoider.disable(observation))
        return self._current

    @contextlib.contextmanager
    def _hiding_errors(self) -> Iterator[None]:
        """The error of a lost device may quote the app's log."""
        try:
            yield
        except DroidsweepError as error:
            error.args = (self.secrets.hide(str(error)),)
            raise
