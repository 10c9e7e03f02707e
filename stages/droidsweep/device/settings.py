"""The settings that choose and configure a device."""

import difflib
import re
import zoneinfo
from functools import cache

from pydantic import Field, field_validator

from droidsweep.base.params import Params

MAX_WORKERS = 256

_SHORTEST_SIDE, _LONGEST_SIDE = 240, 2000  # dp
_PIXELS_PER_DP = 2
_LANGUAGE_TAG = re.compile(r"([a-z]{2,3})(?:-([a-z]{4}))?(?:-r?([a-z]{2}|[0-9]{3}))?")


class Phone(Params):
    """The settings that every run starts with. With no locale or time zone, the device keeps its own."""

    screen: str = "360x720"  # in dp, upright; only the embedded device can change it
    locale: str | None = None
    time_zone: str | None = None
    dark_mode: bool = False
    font_scale: float = Field(1, ge=0.5, le=3)

    @property
    def pixels(self) -> tuple[int, int]:
        """The width and the height of the embedded screen."""
        width, height = map(int, self.screen.split("x"))
        return width * _PIXELS_PER_DP, height * _PIXELS_PER_DP

    @field_validator("screen")
    @classmethod
    def _is_a_size(cls, text: str) -> str:
        found = re.fullmatch(r"([0-9]{1,9})[x\u00d7]([0-9]{1,9})(?:dp)?", "".join(text.lower().split()))
        sides = sorted(map(int, found.groups())) if found else []
        if not sides or sides[0] < _SHORTEST_SIDE or sides[1] > _LONGEST_SIDE:
            raise ValueError(f"write a size in dp, such as 800x1280, with sides of {_SHORTEST_SIDE} to {_LONGEST_SIDE}")
        return f"{sides[0]}x{sides[1]}"

    @field_validator("locale")
    @classmethod
    def _is_a_language_tag(cls, text: str | None) -> str | None:
        return None if text is None else language_tag(text)

    @field_validator("time_zone")
    @classmethod
    def _is_a_time_zone(cls, text: str | None) -> str | None:
        if text is None:
            return None
        if (name := text.strip().lower().replace(" ", "_")) not in _time_zones():
            nearest = difflib.get_close_matches(name[:100], _time_zones(), n=1)
            advice = f"did you mean {_time_zones()[nearest[0]]}?" if nearest else "write one such as Asia/Tokyo"
            raise ValueError(f"there is no such time zone; {advice}")
        return _time_zones()[name]


def language_tag(text: str) -> str:
    """It may be spelt as Java or a resource folder does: de_DE, de-rDE. Raises ValueError."""
    if not (found := _LANGUAGE_TAG.fullmatch(text.strip().lower().replace("_", "-"))):
        raise ValueError("write a language tag, such as de, pt-BR or zh-Hant-TW")
    language, script, region = found.groups("")
    return "-".join(filter(None, (language, script.title(), region.upper())))


@cache
def _time_zones() -> dict[str, str]:
    return {name.lower(): name for name in sorted(zoneinfo.available_timezones())}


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
    phone: Phone = Phone()

    @property
    def backend(self) -> str:
        return self.device.partition(":")[0].strip().lower()

    @property
    def serials(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(filter(None, map(str.strip, self.device.partition(":")[2].split(",")))))
