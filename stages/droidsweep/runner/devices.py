"""Opens the device that the settings name, and keeps it for a worker's next unit."""

from collections.abc import Callable
from contextlib import suppress
from typing import Self

from droidsweep.apk.app import App
from droidsweep.base.errors import BadInput, DroidsweepError, Incomplete
from droidsweep.device.backend import Source, backend_of, require_known
from droidsweep.device.port import Device
from droidsweep.history import confirmation
from droidsweep.pipeline.settings import Settings
from droidsweep.runner.registry import device_settings

Opener = Callable[[Settings], Device]


def prepare(settings: Settings, app: App) -> Settings:
    """Checks that the devices can be had, does their first-time work, and fills in the defaults that depend on them."""
    used = _devices_used(settings)
    for each in used:
        require_known(each)
    if settings.har and backend_of(settings).has_pool:
        raise BadInput("only the embedded device answers from a recording; leave out --har, or --device")
    # Pools first: their refusals are quick, and another backend may have much to fetch.
    in_order = sorted(used, key=lambda each: not backend_of(each).has_pool)
    ready = {each.device: backend_of(each).prepare(each, app) for each in in_order}
    main, api = ready[settings.device], next((each.api for each in ready.values() if each.api), None)
    return settings.model_copy(update={"api": api, "workers": main.workers, "limits": tuple(main.limits)})


def warm_up(settings: Settings, app: App, old: App | None = None) -> None:
    """The first-time work alone, for a host that joins a sweep. A pool is left to the shard, which can wait for it."""
    for each in _devices_used(settings):
        if not (backend := backend_of(each)).has_pool:
            backend.prepare(each, app)
            if old:
                with suppress(DroidsweepError):  # the stage that needs the old build says why it does not run
                    backend.prepare(each, old)


def _devices_used(settings: Settings) -> list[Settings]:
    return [settings, device_settings(confirmation.STAGE, settings)] if settings.confirm_on else [settings]


def open_device(settings: Settings) -> Device:
    device = backend_of(settings).source(settings)(lambda: True)
    assert device is not None
    return device


class DeviceSlot:
    """Holds one worker's device. It is opened late, and kept until it is lost or another kind is wanted."""

    def __init__(self, opener: Opener = open_device, number: int = 1) -> None:
        """`opener` opens any device that is not from a pool."""
        self.number = number  # no two slots that work at once share one
        self._opener = opener
        self._device: Device | None = None
        self._name = ""
        self._pool: Source | None = None
        self._retired = False

    def get(self, settings: Settings) -> Device:
        self.reserve(settings, lambda: True)
        if (device := self._device) is None:
            raise Incomplete("the worker is ending")
        return device

    def reserve(self, settings: Settings, wanted: Callable[[], bool]) -> bool:
        """Gets a device, and returns whether it did. It waits for one from a pool for as long as one is `wanted`."""
        if settings.device != self._name:
            self.close()
            self._name, self._pool = settings.device, None
        if self._device or self._retired:
            return not self._retired
        if (backend := backend_of(settings)).has_pool:
            self._pool = self._pool or backend.source(settings)
            self._device = self._pool(wanted)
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
