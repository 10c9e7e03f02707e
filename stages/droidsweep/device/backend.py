"""What a kind of device declares about itself. Each has a folder with a `backend.BACKEND`, and a line in `_FOLDERS`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from importlib import import_module
from typing import NamedTuple

from droidsweep.apk.app import App
from droidsweep.base.errors import BadInput
from droidsweep.device.port import Device
from droidsweep.device.settings import DeviceSettings

# A backend is imported only when it is used. The first is the default.
_FOLDERS = (
    "embedded",
    "adb",
)

# Opens a device. It may wait for one while its argument returns True, and returns None once that stops.
Source = Callable[[Callable[[], bool]], Device | None]


class Readiness(NamedTuple):
    workers: int
    limits: Sequence[str]  # what these devices cannot do for this app
    api: int | None = None  # if the backend chooses the level


@dataclass(frozen=True)
class Backend:
    name: str
    prepare: Callable[[DeviceSettings, App], Readiness]  # does the first-time work, or raises BadInput
    source: Callable[[DeviceSettings], Source]  # for one worker
    # Its devices exist outside droidsweep, with their own API level and network. They have serials, workers wait for
    # them, and only the user may choose them. Otherwise each worker starts a device of its own.
    has_pool: bool = False


def backend_of(settings: DeviceSettings) -> Backend:
    """A damaged store may hold an unknown name. That reads as the default, and `require_known` refuses to run it."""
    folder = settings.backend if settings.backend in _FOLDERS else _FOLDERS[0]
    backend: Backend = import_module(f"droidsweep.device.{folder}.backend").BACKEND
    return backend


def require_known(settings: DeviceSettings) -> None:
    names_serials = settings.serials and backend_of(settings).has_pool
    if not names_serials and settings.device.strip().lower() not in _FOLDERS:
        raise BadInput(f"unknown device {settings.device!r}; use {', '.join(_FOLDERS)} or adb:SERIAL,...")
