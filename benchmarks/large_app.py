"""How long a large app takes to show its first screen: at first, once it is translated, and after a small change.

    python benchmarks/large_app.py APP.apk MORE.apk...

The large app is APP.apk with the dex files of the others added. The change is one letter of a string in its first dex
file. The times are CPU seconds of all processes, from reading the APK to the first screen.
"""

import itertools
import os
import re
import secrets
import sys
import tempfile
import zipfile
import zlib
from contextlib import closing
from pathlib import Path

import psutil

from droidsweep.apk.dex import DEX_NAME, read_classes
from droidsweep.apk.load import load_app
from droidsweep.device.embedded.device import EmbeddedDevice, default_api
from droidsweep.device.port import Environment


def changed(dex: bytes) -> bytes:
    """With a new SHA-1 field too, which nothing checks, so that no earlier run has translated it."""
    body = re.sub(rb"(?<= not )found\0", b"Found\0", dex[32:], count=1)
    rest = secrets.token_bytes(20) + body
    return dex[:8] + zlib.adler32(rest).to_bytes(4, "little") + rest


def dex_files(apk: Path) -> list[bytes]:
    with zipfile.ZipFile(apk) as archive:
        names = sorted(filter(DEX_NAME.fullmatch, archive.namelist()), key=lambda name: (len(name), name))
        return [archive.read(name) for name in names]


def write(target: Path, base: Path, code: list[bytes]) -> Path:
    with zipfile.ZipFile(base) as original, zipfile.ZipFile(target, "w") as apk:
        for member in original.infolist():
            if not DEX_NAME.fullmatch(member.filename):
                apk.writestr(member, original.read(member))
        for number, dex in enumerate(code, 1):
            apk.writestr(f"classes{number if number > 1 else ''}.dex", dex)
    return target


def start(label: str, apk: Path) -> None:
    before = sum(os.times()[:4])
    app = load_app(apk)
    with closing(EmbeddedDevice(default_api(app))) as device:
        seen = device.reset(app, Environment())
        assert seen.tree, seen.failures
        running = psutil.Process().children(recursive=True)
        seconds = sum(os.times()[:4]) - before + sum(sum(process.cpu_times()[:2]) for process in running)
        resident = sum(process.memory_info().rss for process in (psutil.Process(), *running))
    print(f"{label}: {seconds:.1f} s, {resident / 1e6:.0f} MB", flush=True)


def main() -> None:
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    base, *more = map(Path, sys.argv[1:])
    code = [changed(dex) for dex in itertools.chain.from_iterable(map(dex_files, (base, *more)))]
    with tempfile.TemporaryDirectory() as folder:
        large = write(Path(folder, "large.apk"), base, code)
        print(f"{len(read_classes([large])):,} classes in {sum(map(len, code)) / 1e6:.0f} MB of dex")
        start("the app alone, which fills the device's own caches", base)
        start("first start", large)
        start("warm start", large)
        start("after the change", write(Path(folder, "next.apk"), base, [changed(code[0]), *code[1:]]))


if __name__ == "__main__":
    main()
