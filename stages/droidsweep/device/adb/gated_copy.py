"""A re-signed copy of an app in which background work can be made to wait (APEChecker, section 3.5).

Departure: the paper also inserts the signal, into onStop or onDestroy. Here adb gives it once the lifecycle event is
over, so one copy serves every event, and a flow means the same on both backends.
"""

import dataclasses
import os
import re
import struct
import subprocess
import tempfile
import zipfile
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from droidsweep.apk.app import App
from droidsweep.apk.archive import open_zip, read_member
from droidsweep.apk.dex import DEX_NAME, MAX_CODE_BYTES
from droidsweep.base import cache
from droidsweep.base.errors import BadInput
from droidsweep.device.embedded import java_modules
from droidsweep.device.embedded.jdk import find_jdk

FLAG = "/data/local/tmp/droidsweep-hold-"  # and then the site, as in Gate.java
OLDEST_API = 24  # for the signature

_OLD_SIGNATURE = re.compile(r"META-INF/([^/]+\.(SF|RSA|DSA|EC)|MANIFEST\.MF)|stamp-cert-sha256")
_KEY_PASSWORD = "droidsweep"  # the key protects nothing
_PAGE_BYTES, _TIMEOUT_S = 16384, 600


def gated_copy(app: App, sites: Sequence[str]) -> App:
    tools = [java_modules.jar("rewriter"), java_modules.jar("gate"), Path(__file__)]
    key = cache.key_of([app.sha256, *sorted(sites), *map(cache.file_sha256, tools)])
    folder = cache.entry("gated", key, partial(_build, app, sites))
    return dataclasses.replace(app, apks=tuple(folder / f"{number}.apk" for number in range(len(app.apks))))


def _build(app: App, sites: Sequence[str], folder: Path) -> None:
    java = [find_jdk().java, "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-cp"]
    java.append(os.pathsep.join(map(str, [java_modules.jar("rewriter"), *java_modules.libraries("rewriter")])))
    with tempfile.TemporaryDirectory(dir=folder) as name:
        work = Path(name)
        gate = cache.entry("gated", cache.key_of([str(jar := java_modules.jar("gate"))]), partial(_dex, java, jar))
        for number, apk in enumerate(app.apks):
            with open_zip(apk) as archive:
                for member in filter(DEX_NAME.fullmatch, archive.namelist()):
                    (work / f"{number}-{member}").write_bytes(read_member(archive, member, MAX_CODE_BYTES))
        _run(*java, "droidsweep.rewriter.Insert", work, *sites)
        (work / f"0-classes{len(list(work.glob('0-*'))) + 1}.dex").write_bytes((gate / "classes.dex").read_bytes())
        pairs = [(work / f"{number}.apk", folder / f"{number}.apk") for number in range(len(app.apks))]
        for number, apk in enumerate(app.apks):
            _pack(apk, {path.name.partition("-")[2]: path for path in work.glob(f"{number}-*")}, pairs[number][0])
        keystore = cache.entry("gated", "key", _make_key) / "key.p12"
        internals = "--add-exports=java.base/sun.security.x509=ALL-UNNAMED"  # apksig uses them
        _run(
            *java,
            internals,
            "droidsweep.rewriter.Sign",
            keystore,
            _KEY_PASSWORD,
            *(path for pair in pairs for path in pair),
        )


def _dex(java: Sequence[object], jar: Path, folder: Path) -> None:
    _run(*java, "com.android.tools.r8.D8", "--min-api", OLDEST_API, "--output", folder, jar)


def _make_key(folder: Path) -> None:
    store = [
        "-keystore",
        folder / "key.p12",
        "-storetype",
        "PKCS12",
        "-storepass",
        _KEY_PASSWORD,
        "-alias",
        _KEY_PASSWORD,
    ]
    key = ["-keyalg", "RSA", "-keysize", 2048, "-validity", 10_000, "-dname", "CN=droidsweep"]
    _run(find_jdk().java.with_stem("keytool"), "-genkeypair", *store, *key)


def _pack(original: Path, code: dict[str, Path], target: Path) -> None:
    """Android maps stored files into memory, so they must stay stored and aligned."""
    with open_zip(original) as archive, target.open("wb") as file, zipfile.ZipFile(file, "w") as copy:
        for member in archive.infolist():
            if member.filename not in code and not _OLD_SIGNATURE.fullmatch(member.filename):
                data = read_member(archive, member.filename, member.file_size)
                _add(copy, file.tell(), member.filename, data, member.compress_type)
        for name, path in sorted(code.items()):
            _add(copy, file.tell(), name, path.read_bytes(), zipfile.ZIP_STORED)


def _add(copy: zipfile.ZipFile, offset: int, name: str, data: bytes, compression: int) -> None:
    member = zipfile.ZipInfo(name)
    member.compress_type = compression
    if compression == zipfile.ZIP_STORED:
        alignment = _PAGE_BYTES if name.endswith(".so") else 4
        padding = -(offset + 30 + len(name.encode()) + 6) % alignment  # after the header, the name and this field
        member.extra = struct.pack("<3H", 0xD935, 2 + padding, alignment) + bytes(padding)
    copy.writestr(member, data)


def _run(*command: object) -> None:
    try:
        subprocess.run(list(map(str, command)), capture_output=True, check=True, timeout=_TIMEOUT_S)
    except subprocess.SubprocessError as error:
        said = (getattr(error, "stderr", None) or b"").decode(errors="replace").strip().partition("\n")[0]
        raise BadInput(
            f"cannot build a copy of the app that holds background work ({said[:200] or 'it took too long'}); "
            "use the embedded device, or leave apechecker out of --techniques"
        ) from None
