"""Finds the APKs in what the user named. A file is told by its content, never by its name."""

import os
import re
import shlex
import shutil
import subprocess
import zipfile
from functools import partial
from pathlib import Path, PurePosixPath

from droidsweep.apk import manifest
from droidsweep.apk.archive import open_zip
from droidsweep.apk.manifest import Manifest
from droidsweep.base import cache
from droidsweep.base.errors import BadInput

MAX_APKS = 1000
MAX_RATIO = 50  # of unpacked to packed size; an APK is a zip file already, and shrinks little
CONVERT_SECONDS = 600


def find_apks(path: Path) -> list[Manifest]:
    """The base, then its splits."""
    if os.path.isdir(path):  # noqa: PTH112  Path.is_dir raises where a parent cannot be searched
        return _one_app(path, _in_folder(path), variants=False)
    with open_zip(path) as archive:
        names = archive.namelist()
    if "BundleConfig.pb" in names:
        return _one_app(path, _unpacked(_converted(path)), variants=True)
    if manifest.NAME not in names and any(map(_is_apk, names)):
        return _one_app(path, _unpacked(path), variants="toc.pb" in names)
    return _one_app(path, [path], variants=False)


def _is_apk(name: str) -> bool:
    """Whether the name is an APK's, and not that of the `._` file that macOS leaves beside one."""
    return name.lower().endswith(".apk") and not PurePosixPath(name).name.startswith("._")


def _in_folder(folder: Path) -> list[Path]:
    try:
        apks = sorted(path for path in folder.iterdir() if _is_apk(path.name))
    except OSError as error:
        raise BadInput(f"cannot read the folder {folder}: {error.strerror}; check its permissions") from error
    if not apks:
        raise BadInput(f"the folder {folder} holds no APK; name the APK itself, or the folder of an app's splits")
    _check_count(folder, len(apks))
    return apks


def _check_count(source: Path, count: int) -> None:
    if count > MAX_APKS:
        raise BadInput(f"{source} holds over {MAX_APKS} APKs; name one app, such as its universal APK")


def _unpacked(path: Path) -> list[Path]:
    return sorted(cache.entry("splits", cache.file_sha256(path)[:20], partial(_unpack, path)).iterdir())


def _unpack(path: Path, folder: Path) -> None:
    with open_zip(path) as archive:
        members = _installable(archive)
        _check_count(path, len(members))
        if sum(member.file_size for member in members) > MAX_RATIO * path.stat().st_size:
            raise BadInput(f"{path} unpacks to over {MAX_RATIO} times its size, as no app does; build it again")
        for index, member in enumerate(members):
            # A name of our own making cannot lead out of the folder.
            stem = re.sub(r"[^\w.-]", "_", PurePosixPath(member.filename).stem, flags=re.ASCII)[:80]
            with archive.open(member) as source, (folder / f"{index:03}-{stem}.apk").open("wb") as target:
                shutil.copyfileobj(source, target)


def _installable(archive: zipfile.ZipFile) -> list[zipfile.ZipInfo]:
    """The APKs to install: the splits, without bundletool's copies for old devices and instant apps."""
    apks = sorted((member for member in archive.infolist() if _is_apk(member.filename)), key=lambda m: m.filename)
    return [member for member in apks if member.filename.startswith("splits/")] or apks


def _converted(bundle: Path) -> Path:
    def command(output: Path) -> list[str]:
        return ["build-apks", "--mode=universal", f"--bundle={bundle}", f"--output={output}"]

    by_hand = f"`bundletool {shlex.join(command(bundle.with_suffix('.apks')))}`"
    if not (tool := shutil.which("bundletool")):
        raise BadInput(
            f"{bundle} is an app bundle, and bundletool is not on the PATH; run {by_hand} and name the result"
        )

    def convert(folder: Path) -> None:
        try:
            subprocess.run(
                [tool, *command(folder / "app.apks")], capture_output=True, check=True, timeout=CONVERT_SECONDS
            )
        except (OSError, subprocess.SubprocessError) as error:
            said = (getattr(error, "stderr", None) or b"").decode(errors="replace").strip().partition("\n")[0]
            raise BadInput(f"bundletool could not convert {bundle} ({said[:200] or error}); try {by_hand}") from None

    return cache.entry("bundles", cache.file_sha256(bundle)[:20], convert) / "app.apks"


def _one_app(source: Path, apks: list[Path], *, variants: bool) -> list[Manifest]:
    """Checks that the APKs are one app. With `variants`, the first of several splits with one name is taken."""
    by_split: dict[str, Manifest] = {}
    for apk in apks:
        found = _manifest(source, apk)
        first = by_split.setdefault(found.split, found)
        if first is not found and not variants:
            raise BadInput(f"{source} holds more than one app ({first.apk.name}, {apk.name}); name one APK")
    if (base := by_split.pop("", None)) is None:
        raise BadInput(f"{source} is only a split of an app; name the folder that holds its base APK too")
    for split in by_split.values():
        if (split.package, split.version_code) != (base.package, base.version_code):
            raise BadInput(f"{split.apk.name} in {source} is a split of another app or version; remove it")
    if base.needs_splits and not by_split:
        raise BadInput(f"{source} cannot run without its splits; name the folder that holds them all")
    return [base, *(by_split[name] for name in sorted(by_split))]


def _manifest(source: Path, apk: Path) -> Manifest:
    try:
        return Manifest(apk)
    except BadInput as error:
        if not apk.is_relative_to(cache.location("splits", "")):
            raise
        raise BadInput(str(error).replace(str(apk), f"{apk.name.partition('-')[2]} in {source}")) from error
