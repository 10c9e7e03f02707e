"""Hands out healthy devices, each to one holder at a time."""

import contextlib
import time
from dataclasses import dataclass, field

from droidsweep.base.errors import BadInput
from droidsweep.device.adb.device import AdbDevice
from droidsweep.device.adb.emulator import Emulator
from droidsweep.device.adb.health import Facts, describe_state, examine
from droidsweep.device.adb.lease import Lease
from droidsweep.device.adb.link import Link, Server
from droidsweep.device.adb.timing import Timing
from droidsweep.device.port import DeviceLost

NO_DEVICE = "adb lists no device; start an emulator or plug in a phone, and check with `adb devices`"

_BETWEEN_RECONNECTS_S = 2


class NoneFree(DeviceLost):
    """No device can be had now. If `busy`, a healthy one is leased to someone else."""

    def __init__(self, message: str, busy: bool = False) -> None:
        super().__init__(message)
        self.busy = busy


@dataclass
class Survey:
    usable: dict[str, Facts] = field(default_factory=dict)
    unusable: dict[str, str] = field(default_factory=dict)  # why, and the remedy


class Pool:
    def __init__(self, timing: Timing, serials: tuple[str, ...] = (), *, allow_phones: bool = False) -> None:
        """With no `serials`, it holds every emulator that adb lists. Naming a phone allows it."""
        self._server = Server(timing.timeout)
        self._timing = timing
        self._serials = serials
        self._allow_phones = allow_phones or bool(serials)
        self._known = set(serials)  # and those that it has leased; no other is ever reconnected
        self._next_reconnect: dict[str, float] = {}

    def survey(self) -> Survey:
        """Finds out which devices are usable, and changes nothing on them."""
        survey = Survey()
        for serial, state in self._states().items():
            try:
                survey.usable[serial] = self._examine(serial, state)
            except (BadInput, DeviceLost) as error:
                survey.unusable[serial] = str(error)
        return survey

    def lease(self, only: str | None = None) -> AdbDevice:
        """The first device that is free and well. It does not wait for one. `only` is tried even in quarantine."""
        reasons, busy = [], False
        for serial, state in self._states().items():
            if only not in (None, serial):
                continue
            if (lease := self._lease_of(serial).take()) is None:
                reasons.append(f"{serial} is in use by another droidsweep process; wait for it to end")
                busy |= state == "device"
                continue
            try:
                if not only and (loss := lease.quarantine()):
                    raise DeviceLost(loss)
                return self._open(serial, state, lease)
            except (BadInput, DeviceLost) as error:
                lease.release()
                if only and isinstance(error, BadInput):
                    raise
                reasons.append(str(error))
        raise NoneFree("; ".join(reasons) or NO_DEVICE, busy)

    def start(self, avd: str, snapshot: str | None) -> AdbDevice:
        """A new emulator, which ends when the device is closed."""
        self._server.states()  # the emulator announces itself only to a server that is already running
        with contextlib.ExitStack() as undo:
            emulator = Emulator(avd, snapshot)
            undo.callback(emulator.stop)
            if (lease := self._lease_of(emulator.serial).take()) is None:
                raise DeviceLost(f"{emulator.serial} was taken by another process as it started")
            undo.callback(lease.release)
            lease.journal.unlink(missing_ok=True)  # of an earlier emulator on this port
            facts = emulator.await_boot(self._server, self._timing.slow)
            undo.pop_all()
        return AdbDevice(Link(self._server, emulator.serial), facts, lease, self._timing, emulator.stop)

    def _states(self) -> dict[str, str | None]:
        """The state of each device. It reconnects network devices, which adb forgets after a minute away."""
        states = self._server.states()
        if absent := [serial for serial in self._known if serial not in states and ":" in serial]:
            for serial in absent:
                self._reconnect(serial, None)
            states = self._server.states()
        return {serial: states.get(serial) for serial in self._serials or sorted({*self._known, *states})}

    def _reconnect(self, serial: str, state: str | None) -> None:
        if time.monotonic() >= self._next_reconnect.get(serial, 0):
            self._server.reconnect(serial, state)
            self._next_reconnect[serial] = time.monotonic() + _BETWEEN_RECONNECTS_S

    def _lease_of(self, serial: str) -> Lease:
        host = self._server.host.replace("localhost", "127.0.0.1")
        return Lease(f"{host}:{self._server.port}", serial)

    def _open(self, serial: str, state: str | None, lease: Lease) -> AdbDevice:
        try:
            facts = self._examine(serial, state)
        except DeviceLost as error:
            if state == "offline" and serial in self._known:
                self._reconnect(serial, state)
            elif state == "device":  # it may hang, and should not be waited for again at once
                lease.record_loss(str(error))
            raise
        self._known.add(serial)
        return AdbDevice(Link(self._server, serial), facts, lease, self._timing, lambda: None)

    def _examine(self, serial: str, state: str | None) -> Facts:
        if state != "device":
            raise DeviceLost(describe_state(serial, state))
        facts = examine(Link(self._server, serial))
        if facts.is_phone and not self._allow_phones:
            raise BadInput(
                f"{serial} is a physical device, and a sweep wipes the app's data on it, and lets the app use its "
                f"contacts, files and SIM; to allow that, name it as adb:{serial} or add --allow-phones"
            )
        return facts
