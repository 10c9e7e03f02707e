"""The settings that choose and configure a device."""

from pydantic import Field

from droidsweep.base.params import Params

MAX_WORKERS = 256


class Network(Params):
    allow: tuple[str, ...] = ()


class Adb(Params):
    """Times are in seconds."""

    avd: str | None = None  # each worker starts an emulator of its own
    snapshot: str | None = None
    timeout: float = Field(40, gt=0, le=3600)
    quiet: float = Field(0.15, ge=0, le=60)
    settle: float = Field(4, gt=0, le=600)
    patience: float = Field(120, ge=0, le=86_400)  # for a device, once all are lost


class DeviceSettings(Params):
    device: str = "embedded"  # a backend's name, and for one with a pool perhaps ":SERIAL,..."
    workers: int | None = Field(None, ge=1, le=MAX_WORKERS)
    api: int | None = None
    allow_unconfined: bool = False
    allow_phones: bool = False
    network: Network = Network()
    har: str | None = None  # a recording that answers the app's HTTP; `network` then opens nothing
    adb: Adb = Adb()

    @property
    def backend(self) -> str:
        return self.device.partition(":")[0].strip().lower()

    @property
    def serials(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(filter(None, map(str.strip, self.device.partition(":")[2].split(",")))))
