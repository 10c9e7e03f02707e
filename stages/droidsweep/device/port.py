"""What a backend must offer. Crashes and hangs of the app are values; only a fault of the device is an exception."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, Protocol, runtime_checkable

from droidsweep.apk.app import App
from droidsweep.base.errors import Incomplete
from droidsweep.device.settings import Phone
from droidsweep.gui.actions import BoundAction, Fidelity
from droidsweep.gui.trace import Observation
from droidsweep.http.gateway import Gateway


class DeviceLost(Incomplete):
    """The device, not the app, stopped answering. Only the runner catches this, and retries the whole unit."""


@dataclass(frozen=True, slots=True)
class Profile:
    backend: str  # its name
    api: int
    width: int  # pixels, in portrait
    height: int
    supported: frozenset[tuple[str, Fidelity]]  # action kinds, each with a fidelity
    serial: str = ""
    online: bool = True  # after a reset
    has_limits: bool = False  # a failure may be the device's own fault; see `failures.limits`
    restarts_warm: bool = False  # unless `Environment.cold` is set

    def __str__(self) -> str:
        return f"{self.backend} API {self.api}"


@dataclass(frozen=True, slots=True)
class Environment:
    """What a reset sets up."""

    permissions: Literal["grant", "ask", "deny"] = "grant"  # "ask" shows the system's prompt
    seed: int = 0  # of the app's randomness, where the backend can set it
    cold: bool = False  # the app's classes load afresh, where the backend would keep them and put their state back
    phone: Phone = Phone()  # noqa: RUF009  it is immutable


class Device(Protocol):
    @property
    def profile(self) -> Profile: ...

    def reset(self, app: App, env: Environment) -> Observation:
        """Wipes the app's data and the device's settings, and launches the app."""
        ...

    def perform(self, action: BoundAction, fidelity: Fidelity, *, settle: bool = True) -> Observation: ...

    def screenshot(self) -> bytes | None:
        """A PNG of the screen."""
        ...

    def close(self) -> None: ...


@runtime_checkable
class AsyncGate(Protocol):
    """Holds background work across a lifecycle event. A site is "package.Class.method"."""

    def hold(self, site: str) -> None: ...

    def release(self, site: str) -> Observation: ...


@runtime_checkable
class GatedCopies(Protocol):
    """An `AsyncGate` that needs a changed copy of the app, and so must know its sites before the reset."""

    def expect(self, app: App, sites: Sequence[str]) -> None:
        """Builds the copy, or raises BadInput. With no sites, resets use the app itself again."""
        ...


@runtime_checkable
class Upgrades(Protocol):
    def upgrade(self, app: App) -> Observation:
        """Installs the build over the present one, with the data kept, and launches it. BadInput if Android refuses."""
        ...


def gateway_of(device: Device) -> Gateway | None:
    """What the app's HTTP passes through; None if the app has no server, or the device cannot see its requests."""
    gateway: Gateway | None = getattr(device, "gateway", None)
    return gateway


@runtime_checkable
class MethodCoverage(Protocol):
    def method_names(self, app: App) -> Sequence[str]:
        """The app's own methods, as "package.Class.method(descriptor)". `Observation.methods` indexes this."""
        ...


@runtime_checkable
class Snapshots(Protocol):
    """Lets resets start from an app that is already set up. The copy lasts until the device is closed."""

    def save_data(self) -> None:
        """Copies the running app's data, with its pending writes, in place of any earlier copy. It may stop the app."""
        ...

    def reset_to_saved(self, app: App, env: Environment) -> Observation | None:
        """As `Device.reset`, but the app finds the saved data. None, with nothing done, if there is none."""
        ...
