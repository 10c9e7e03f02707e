"""Devices over adb: the checks before a sweep, and a worker's wait for one."""

import contextlib
import time
from collections.abc import Callable

from droidsweep.apk.app import App
from droidsweep.base.console import stderr
from droidsweep.base.errors import BadInput
from droidsweep.device.adb.device import AdbDevice
from droidsweep.device.adb.emulator import require_avd
from droidsweep.device.adb.pool import NO_DEVICE, NoneFree, Pool, Survey
from droidsweep.device.adb.timing import Timing
from droidsweep.device.port import DeviceLost
from droidsweep.pipeline.settings import Settings

_POLL_S = 0.5
_LONGEST_QUEUE_S = 1800  # behind another process's lease


def pool_of(settings: Settings) -> Pool:
    adb = settings.adb
    timing = Timing(adb.timeout, adb.quiet, adb.settle)
    return Pool(timing, settings.serials, allow_phones=settings.allow_phones)


def survey(settings: Settings) -> Survey:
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


def prepare(settings: Settings, app: App) -> tuple[int, list[str]]:
    """Installs the app wherever a device is free, so that a refusal comes before the sweep.

    Returns how many devices there are, and what the user should know of them.
    """
    notes = ["over adb every action is real input: there are no approximate actions, and no background work is held"]
    if settings.adb.avd and not settings.serials:
        require_avd(settings.adb.avd, settings.adb.timeout)
        return settings.workers or 1, notes
    found, pool = survey(settings), pool_of(settings)
    if len(levels := sorted({facts.api for facts in found.usable.values()})) > 1:
        raise BadInput(
            f"the devices run APIs {', '.join(map(str, levels))}, so a replay could land on a level that lacks the "
            "bug; name those of one level, as adb:SERIAL,..."
        )
    for serial in list(found.usable):
        try:
            with contextlib.closing(pool.lease(only=serial)) as device:
                device.install(app)
        except DeviceLost as error:
            if not (isinstance(error, NoneFree) and error.busy):
                del found.usable[serial]
                found.unusable[serial] = f"{error}; restart the device"
    _require_one(found)
    return len(found.usable), notes + [f"left out at the start: {reason}" for reason in found.unusable.values()]


class Queue:
    """One worker's place at the pool. Its patience counts from the last time that any device was well."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._pool = pool_of(settings)
        self._dark_since: float | None = None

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
                self._dark_since = None if is_busy else self._dark_since or now
                if now - (self._dark_since or now) > adb.patience or now - began > _LONGEST_QUEUE_S:
                    raise DeviceLost(f"no device is left: {error}") from error
                if not told and now - began > 10 * _POLL_S:
                    stderr.print(f"Waiting for a device: {error}")
                    told = True
                time.sleep(_POLL_S)
            else:
                self._dark_since = None
                return device
        return None
