"""Whether a device can be used, and what kind it is."""

from typing import NamedTuple

from droidsweep.base.errors import BadInput
from droidsweep.device.adb import replies
from droidsweep.device.adb.link import Link
from droidsweep.device.port import DeviceLost

MIN_API = 24

_VIRTUAL_HARDWARE = ("goldfish", "ranchu", "cutf_cvm", "vbox86", "redroid")
_REMEDIES = {
    "offline": "is offline; plug it in again, or run `adb reconnect offline`",
    "unauthorized": "is unauthorised; unlock it and accept the USB debugging prompt",
    "no permissions": "may not be opened by this user; add a udev rule for it, and join the group plugdev",
}


class Facts(NamedTuple):
    api: int
    size: tuple[int, int]  # in its natural orientation
    dpi: int
    is_phone: bool  # anything that is not known to be virtual


def examine(link: Link) -> Facts:
    output = link.script(["getprop", "wm size", "wm density"])
    found, size = replies.properties(output), replies.screen_size(output)
    level = found.get("ro.build.version.sdk", "")
    if found.get("sys.boot_completed") != "1" or size is None or not level.isdecimal():
        raise DeviceLost(f"{link.serial} has not finished booting; wait for its home screen")
    if int(level) < MIN_API:
        raise BadInput(f"{link.serial} runs API {level}; use a device with API {MIN_API} or later")
    # `pm` acts on the owner's data, and `am` starts the app for the user in front.
    if (user := link.run("am", "get-current-user").strip()).isdecimal() and user != "0":
        raise BadInput(f"{link.serial} has user {user} in front; run `adb -s {link.serial} shell am switch-user 0`")
    on_qemu = "1" in (found.get("ro.kernel.qemu"), found.get("ro.boot.qemu"))
    return Facts(
        int(level), size, replies.density(output), not on_qemu and found.get("ro.hardware") not in _VIRTUAL_HARDWARE
    )


def describe_state(serial: str, state: str | None) -> str:
    """Why a device in this state of `adb devices` is of no use, and the remedy."""
    if state is None:
        return f"{serial} is not connected; check the serial with `adb devices`"
    unknown = f"is in the state {state!r}; wait until `adb devices` lists it as `device`"
    return f"{serial} " + next((text for words, text in _REMEDIES.items() if state.startswith(words)), unknown)
