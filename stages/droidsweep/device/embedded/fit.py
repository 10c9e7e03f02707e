"""What of an app runs on the embedded device, as far as its files tell."""

import platform
import sys

from droidsweep.apk.app import App
from droidsweep.base.errors import BadInput
from droidsweep.device.embedded.jars import API_LEVELS

ABI = "x86_64"  # the host's `Libraries` loads only these
_NAMED_LIBRARIES = 3


def require_runnable(app: App, api: int) -> None:
    if app.min_sdk > api:
        remedy = f"--api {API_LEVELS[-1]}" if app.min_sdk <= API_LEVELS[-1] else "--device adb"
        raise BadInput(f"{app.package} needs API {app.min_sdk} or later, not {api}; use {remedy}")
    if app.is_packed:
        raise BadInput(
            f"{app.package} is packed or encrypted: the code of its activities is in none of its dex files; "
            "name the build as it was before the packer, or use --device adb"
        )


def loadable(app: App) -> list[str]:
    """The native libraries that are loaded here."""
    return [name for abi, name in app.libraries if abi == ABI and _loads_libraries()]


def _loads_libraries() -> bool:
    return (sys.platform, platform.machine()) == ("linux", ABI)


def abilities(app: App) -> list[str]:
    """What runs here although it needs more than the framework, one sentence each."""
    found = []
    if (libraries := loadable(app)) and not app.engine:
        found.append(f"its native code ({_some(libraries)}) is loaded, with no graphics, sound or assets")
    if app.shows_pages:
        found.append("its web pages run in HtmlUnit, which has no layout and lacks the newest JavaScript")
    if app.uses_play_services:
        found.append("Google Play services is there, as on a phone with no account and no network")
    return found


def limits(app: App) -> list[str]:
    """What does not run here, one sentence each."""
    found = [f"this app uses {app.engine}, which only a device over adb can run"] if app.engine else []
    if not app.engine and (lost := sorted({name for _, name in app.libraries} - set(loadable(app)))):
        abis = sorted({abi for abi, name in app.libraries if name in lost})
        why = f"is built only for {', '.join(abis)}" if ABI not in abis else "is loaded only on Linux on x86-64"
        elsewhere = "" if _loads_libraries() else " and sweep on Linux on x86-64"
        remedy = f"add {ABI} to its abiFilters{elsewhere}" if ABI not in abis else "sweep on such a machine"
        found.append(
            f"this app's native code ({_some(lost)}) {why}, so the screens that need it are lost; "
            f"{remedy}, or use a device over adb"
        )
    return found


def _some(names: list[str]) -> str:
    more = f" and {len(names) - _NAMED_LIBRARIES} more" if len(names) > _NAMED_LIBRARIES else ""
    return ", ".join(names[:_NAMED_LIBRARIES]) + more
