"""Puts a build on a device, unless it is there already."""

import hashlib
import re
from pathlib import Path

from droidsweep.apk.app import App
from droidsweep.base.errors import BadInput
from droidsweep.device.adb.link import OUT_OF_SPACE, Link, line
from droidsweep.device.adb.replies import refusal
from droidsweep.device.port import DeviceLost

_STAGING = "/data/local/tmp/droidsweep.apk"
_RECEIPT = "/data/local/tmp/droidsweep-{}.md5"  # the checksums of the last build of a package that was tested here
_LOW_TARGET_BLOCK_API = 34
_UNINSTALL = "run `adb -s {serial} uninstall {package}`, which also deletes its data"
_CAUSES = {
    "NO_MATCHING_ABIS": "its native code is for another processor; build it for this ABI, or use another device",
    "UPDATE_INCOMPATIBLE": "the installed copy has another signature; " + _UNINSTALL,
    "VERSION_DOWNGRADE": "a newer version is installed; " + _UNINSTALL,
    "OLDER_SDK": "it needs API {min_sdk} or later; use a newer device",
    "INSUFFICIENT_STORAGE": OUT_OF_SPACE,
    "not enough space": OUT_OF_SPACE,
    "No space left": OUT_OF_SPACE,
    "NO_CERTIFICATES": "it is not signed, or its signature is broken; sign it with apksigner",
    "MISSING_SPLIT": "a split is missing; give the folder or the .apks file that holds them all",
    "USER_RESTRICTED": "the device forbids installs over adb; allow them in its developer options",
    "VERIFICATION_FAILURE": "Play Protect refused it; turn off 'Verify apps over USB' in the developer options",
}
_SYSTEM_DOWN = re.compile(r"Can't find service|Failure calling service|Is the system running")


def install(link: Link, app: App, api: int, timeout: float, *, keep_data: bool = False) -> None:
    """Installs the build. A copy that Android will not replace is uninstalled only if droidsweep installed it."""
    present, wanted = _installed(link, app.package), sorted(map(_md5, app.apks))
    receipt = _RECEIPT.format(app.package)
    if present != wanted:
        reply = _run_session(link, app, api, timeout)
        is_refused = re.search("VERSION_DOWNGRADE|UPDATE_INCOMPATIBLE", reply)
        if is_refused and not keep_data and link.run("cat", receipt).split() == present:
            uninstall(link, app.package)
            reply = _run_session(link, app, api, timeout)
        if not re.search("^Success|^Completed with warning", reply, re.MULTILINE):
            raise _failure(reply, link.serial, app)
    link.push(" ".join(wanted).encode(), receipt)


def uninstall(link: Link, package: str) -> None:
    """Uninstalls for user 0 alone: by default `pm` also deletes the data of work profiles and other users."""
    link.run("pm", "uninstall", "--user", 0, package)


def _run_session(link: Link, app: App, api: int, timeout: float) -> str:
    """Writes the APKs to an install session, and returns the reply to its commit."""
    options = ["-r", "-t", "-d", "--user", "0"] + ["--bypass-low-target-sdk-block"] * (api >= _LOW_TARGET_BLOCK_API)
    created = link.run("pm", "install-create", *options, "-S", sum(apk.stat().st_size for apk in app.apks))
    if (session := re.search(r"install session \[(\d+)\]", created)) is None:
        raise _failure(created, link.serial, app)
    for number, apk in enumerate(app.apks):
        write = line("pm", "install-write", "-S", apk.stat().st_size, session[1], f"{number}.apk", _STAGING)
        try:
            link.push(apk.read_bytes(), _STAGING)
            if "Success" not in (written := link.script([write, line("rm", "-f", _STAGING)], timeout=timeout)):
                raise _failure(written, link.serial, app)
        except BadInput:
            link.run("pm", "install-abandon", session[1])
            raise
    return link.run("pm", "install-commit", session[1], timeout=timeout)


def _installed(link: Link, package: str) -> list[str]:
    paths = re.findall(r"^package:(.+)", link.run("pm", "path", package), re.MULTILINE)
    return sorted(re.findall(r"^[0-9a-f]{32}\b", link.run("md5sum", *paths), re.MULTILINE)) if paths else []


def _failure(output: str, serial: str, app: App) -> Exception:
    said = (refusal(output) or " ".join(output.split()))[:300]
    if _SYSTEM_DOWN.search(output):
        return DeviceLost(f"Android is not running on {serial} ({said})")
    unknown = "check that `adb -s {serial} install` takes it"
    cause = next((text for words, text in _CAUSES.items() if words in output), unknown)
    remedy = cause.format(serial=serial, package=app.package, min_sdk=app.min_sdk)
    return BadInput(f"{app.package} does not install on {serial} ({said}): {remedy}")


def _md5(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, lambda: hashlib.md5(usedforsecurity=False)).hexdigest()
