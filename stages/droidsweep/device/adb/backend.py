"""Devices over adb as a backend: the checks before a sweep, and a worker's wait for one."""

import contextlib
import time
from collections.abc import Callable

from droidsweep.apk.app import App
from droidsweep.base.console import stderr
from droidsweep.base.errors import BadInput
from droidsweep.device.adb.device import AdbDevice, require_phone
from droidsweep.device.adb.emulator import require_avd
from droidsweep.device.adb.pool import NO_DEVICE, NoneFree, Pool, Survey
from droidsweep.device.adb.timing import Timing
from droidsweep.device.backend import Backend, Readiness
from droidsweep.device.port import DeviceLost
from droidsweep.device.settings import DeviceSettings, Phone

_POLL_S = 0.5
_LONGEST_QUEUE_S = 1800  # behind another process's lease


def pool_of(settings: DeviceSettings) -> Pool:
    adb = settings.adb
    timing = Timing(adb.timeout, adb.quiet, adb.settle)
    return Pool(timing, settings.serials, allow_phones=settings.allow_phones)


def survey(settings: DeviceSettings) -> Survey:
    """Raises BadInput unless some device can be used."""
    try:
        found = pool_of(settings).survey()
    except DeviceLost as error:
        raise BadInput(f"{error}; check that `adb devices` works") from error
    _require_one(found)
    return found


def _require_one(found: Survey) -> None:
    if not found.usable:
        raise BadInput("; ".join(found.unusable.values()) or NO_DEVICE)


def _prepare(settings: DeviceSettings, app: App) -> Readiness:
    """Installs the app wherever a device is free, so that a refusal comes before the sweep."""
    notes = ["over adb every action is real input: there are no approximate actions, and no background work is held"]
    if settings.phone.screen != Phone().screen:
        notes.append("a device over adb keeps its own screen, whatever phone.screen says")
    if settings.adb.avd and not settings.serials:
        require_avd(settings.adb.avd, settings.adb.timeout)
        return Readiness(settings.workers or 1, notes)
    found, pool = survey(settings), pool_of(settings)
    if len(levels := sorted({facts.api for facts in found.usable.values()})) > 1:
        raise BadInput(
            f"the devices run APIs {', '.join(map(str, levels))}, so a replay could land on a level that lacks the "
            "bug; name those of one level, as adb:SERIAL,..."
        )
    require_phone(settings.phone, levels[0])
    for serial in list(found.usable):
        try:
            with contextlib.closing(pool.lease(only=serial)) as device:
                device.install(app)
        except DeviceLost as error:
            if not (isinstance(error, NoneFree) and error.busy):
                del found.usable[serial]
                found.unusable[serial] = f"{error}; restart the device"
    _require_one(found)
    notes += [f"left out at the start: {reason}" for reason in found.unusable.values()]
    # A worker with no device would leave its share of a time budget to be spent after the others'.
    return Readiness(min(settings.workers or len(found.usable), len(found.usable)), notes)


class _Queue:
    """One worker's wait for a device. `adb.patience` counts from the last time that any device was healthy."""

    def __init__(self, settings: DeviceSettings) -> None:
        self._settings = settings
        self._pool = pool_of(settings)
        self._all_lost_since: float | None = None

    def wait(self, wanted: Callable[[], bool]) -> AdbDevice | None:
        """None once no device is `wanted` any more. Raises DeviceLost if none comes."""
        adb, began, told = self._settings.adb, time.monotonic(), False
        if adb.avd and not self._settings.serials:
            return self._pool.start(adb.avd, adb.snapshot)
        while wanted():
            try:
                device = self._pool.lease()
            except DeviceLost as error:
                now, is_busy = time.monotonic(), isinstance(error, NoneFree) and error.busy
                self._all_lost_since = None if is_busy else self._all_lost_since or now
                if now - (self._all_lost_since or now) > adb.patience or now - began > _LONGEST_QUEUE_S:
                    raise DeviceLost(f"no device is left: {error}") from error
                if not told and now - began > 10 * _POLL_S:
                    stderr.print(f"Waiting for a device: {error}")
                    told = True
                time.sleep(_POLL_S)
            else:
                self._all_lost_since = None
                return device
        return None


BACKEND = Backend("adb", _prepare, lambda settings: _Queue(settings).wait, has_pool=True)
