"""Opens the device that the settings name, and keeps it for a worker's next unit."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Self

import psutil

from droidsweep.apk.app import App
from droidsweep.base.errors import BadInput, Incomplete
from droidsweep.device.port import Device
from droidsweep.history import confirmation
from droidsweep.pipeline.settings import Settings
from droidsweep.runner.registry import device_settings

if TYPE_CHECKING:
    from droidsweep.runner.pools import Queue

_BYTES_PER_WORKER = 3 << 30
_MOST_DEFAULT_WORKERS = 4

Opener = Callable[[Settings], Device]


def prepare(settings: Settings, app: App) -> Settings:
    """Checks that the devices can be had, does their first-time work, and fills in the defaults that depend on them."""
    both = _sides(settings)
    for side in both:
        require_known(side)
    # adb first: its refusals are quick, and the embedded device may have much to fetch.
    ready = {index: _over_adb(side, app) for index, side in enumerate(both) if side.backend == "adb"}
    ready |= {index: _embedded(side, app) for index, side in enumerate(both) if index not in ready}
    api = next((side.api for side in ready.values() if side.backend == "embedded"), None)
    return ready[0].model_copy(update={"api": api})


def warm_up(settings: Settings, app: App) -> None:
    """The first-time work alone, for a host that joins a sweep. A pool is left to the shard, which can wait for it."""
    for side in _sides(settings):
        if side.backend == "embedded":
            _embedded(side, app)


def require_known(settings: Settings) -> None:
    names_serials = settings.backend == "adb" and settings.serials
    if not names_serials and settings.device.strip().lower() not in ("embedded", "adb"):
        raise BadInput(f"unknown device {settings.device!r}; use embedded, adb or adb:SERIAL,...")


def _sides(settings: Settings) -> list[Settings]:
    return [settings, device_settings(confirmation.STAGE, settings)] if settings.confirm_on else [settings]


def _over_adb(settings: Settings, app: App) -> Settings:
    from droidsweep.runner import pools

    devices, notes = pools.prepare(settings, app)
    # A worker with no device would leave its share of a time budget to be spent after the others'.
    return settings.model_copy(update={"workers": min(settings.workers or devices, devices), "limits": tuple(notes)})


def _embedded(settings: Settings, app: App) -> Settings:
    from droidsweep.device.embedded import device as embedded
    from droidsweep.device.embedded import sandbox

    sandbox.require(sandbox.Confinement(settings.network.allow, settings.allow_unconfined))
    api = settings.api or embedded.default_api(app)
    untranslated = embedded.prepare(app, api).untranslated
    limits = [f"this app uses {need}, which only a device over adb can run" for need in app.adb_only]
    if untranslated:
        limits.append(f"{untranslated} of the app's methods could not be translated, and do not run")
    workers = settings.workers or _default_workers()
    return settings.model_copy(update={"api": api, "workers": workers, "limits": tuple(limits)})


def open_device(settings: Settings) -> Device:
    from droidsweep.device.embedded.device import EmbeddedDevice
    from droidsweep.device.embedded.sandbox import Confinement

    assert settings.api is not None
    return EmbeddedDevice(settings.api, Confinement(settings.network.allow, settings.allow_unconfined))


def _default_workers() -> int:
    """A JVM's compiler keeps a second core busy."""
    by_memory = psutil.virtual_memory().available // _BYTES_PER_WORKER
    return max(1, min((psutil.cpu_count() or 1) // 2, by_memory, _MOST_DEFAULT_WORKERS))


class DeviceSlot:
    """Starting a device costs seconds, so it is opened late and kept until it is lost, or another kind is wanted."""

    def __init__(self, opener: Opener = open_device, number: int = 1) -> None:
        """`opener` opens any device but those over adb."""
        self.number = number  # no two slots that work at once share one
        self._opener = opener
        self._device: Device | None = None
        self._name = ""
        self._queue: Queue | None = None
        self._retired = False

    def get(self, settings: Settings) -> Device:
        self.reserve(settings, lambda: True)
        if (device := self._device) is None:
            raise Incomplete("the worker is ending")
        return device

    def reserve(self, settings: Settings, wanted: Callable[[], bool]) -> bool:
        """Whether it holds a device. It waits for one from a pool for as long as one is `wanted`."""
        if settings.device != self._name:
            self.close()
            self._name, self._queue = settings.device, None
        if self._device or self._retired:
            return not self._retired
        if settings.backend == "adb":
            from droidsweep.runner.pools import Queue

            self._queue = self._queue or Queue(settings)
            self._device = self._queue.wait(wanted)
        else:
            self._device = self._opener(settings)
        return self._device is not None

    def close(self) -> None:
        device, self._device = self._device, None
        if device:
            device.close()

    def retire(self) -> None:
        """Closes it for good, from another thread: the unit that loses its device must not open a new one."""
        self._retired = True
        self.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
