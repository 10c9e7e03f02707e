"""Opens the device that the settings name, and keeps it for a worker's next unit."""

from collections.abc import Callable
from typing import Self

import psutil

from droidsweep.apk.app import App
from droidsweep.base.errors import BadInput, Incomplete
from droidsweep.device.port import Device
from droidsweep.pipeline.settings import Settings

_BYTES_PER_WORKER = 3 << 30
_MOST_DEFAULT_WORKERS = 4

Opener = Callable[[Settings], Device]


def prepare(settings: Settings, app: App) -> Settings:
    """Checks that the device can be had, does its first-time work, and fills in the defaults that depend on it."""
    from droidsweep.device.embedded import device as embedded
    from droidsweep.device.embedded import sandbox

    if settings.device.lower() != "embedded":
        raise BadInput(f"unknown device {settings.device!r}; use embedded")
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
    """Starting a device costs seconds, so it is opened late and kept until it is lost."""

    def __init__(self, opener: Opener = open_device, number: int = 1) -> None:
        self.number = number  # no two slots that work at once share one
        self._opener = opener
        self._device: Device | None = None
        self._retired = False

    def get(self, settings: Settings) -> Device:
        if self._retired:
            raise Incomplete("the worker is ending")
        self._device = self._device or self._opener(settings)
        return self._device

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
