"""Class data sharing: a JVM maps the framework's and the host's classes ready parsed, instead of loading them.

The first JVM of an image lists the classes that it loads, and the archive is made from that list before a later start.
"""

import os
import re
from contextlib import suppress
from pathlib import Path

from droidsweep.base import cache
from droidsweep.base.errors import Incomplete
from droidsweep.device.embedded.image import Image, run_tool
from droidsweep.device.embedded.jdk import find_jdk

_LIST = "classes.txt"
_ARCHIVE = "classes.jsa"
_ENOUGH_CLASSES = 3000  # a JVM that loaded fewer never showed a screen
_MAX_LIST_BYTES = 16 << 20
# The list is written where the app can write, so only plain names are taken from it. The app's classes have a source.
_LAMBDA = r"@lambda-form-invoker \[\w+\] [\w.$ ]+|@lambda-proxy droidsweep/host/[\w/$ ;()\[<>]+"
_LINE = re.compile(rf"^([\w/$]+)(?: id: \d+)?$|^({_LAMBDA})$", re.MULTILINE | re.ASCII)
# The agent defines JdkHooks in the boot loader. An archived one would be a second class, which the JDK never calls.
_OF_THE_JDK = re.compile("JdkHooks|ThreadHooks")


def build(image: Image) -> None:
    """Does nothing until a list has been kept."""
    key = _key(image)

    def fill(folder: Path) -> None:
        listing = cache.location("class-list", key) / _LIST
        flags = ["-Xshare:dump", f"-XX:SharedClassListFile={listing}", f"-XX:SharedArchiveFile={folder / _ARCHIVE}"]
        with suppress(Incomplete):  # a JVM that cannot share classes runs without
            run_tool([*flags, "-Xmx1g", "-cp", os.pathsep.join(map(str, image.classpath))])

    if cache.has("class-list", key):
        cache.entry("class-archive", key, fill)


def archive(image: Image) -> Path | None:
    path = cache.location("class-archive", _key(image)) / _ARCHIVE
    return path if path.is_file() else None


def flags(image: Image, scratch_inside: Path) -> list[str]:
    if path := archive(image):
        return [f"-XX:SharedArchiveFile={path}"]
    return [] if cache.has("class-list", _key(image)) else [f"-XX:DumpLoadedClassList={scratch_inside / _LIST}"]


def keep_list(image: Image, scratch: Path) -> None:
    """Call it once the JVM has ended."""
    listing = scratch / _LIST
    if listing.is_symlink() or not listing.is_file() or listing.stat().st_size > _MAX_LIST_BYTES:
        return
    lines = [name or form for name, form in _LINE.findall(listing.read_text(errors="replace").rpartition("\n")[0])]
    lines = [line for line in lines if not _OF_THE_JDK.search(line)]
    if len(lines) >= _ENOUGH_CLASSES:
        cache.entry("class-list", _key(image), lambda folder: (folder / _LIST).write_text("\n".join(lines) + "\n"))


def _key(image: Image) -> str:
    jdk = find_jdk()
    return cache.key_of([str(jdk.home), jdk.version, *map(str, image.classpath), cache.file_sha256(image.host)])
