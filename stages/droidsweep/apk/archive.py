"""Opens untrusted zip files, within limits."""

import lzma
import struct
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from droidsweep.base.errors import BadInput

MAX_MEMBERS = 200_000
MAX_UNPACKED_BYTES = 4 << 30
MAX_FOLDER_DEPTH = 100

_ENCRYPTED = 1
_CODE = (".dex", ".apk", "AndroidManifest.xml")
_DAMAGE = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, struct.error, EOFError, RuntimeError, ValueError)


@contextmanager
def open_zip(path: Path) -> Iterator[zipfile.ZipFile]:
    """The archive. Damage that shows while it is being read is reported as bad input too."""
    head = _head(path)
    try:
        with zipfile.ZipFile(path) as archive:
            _check_limits(path, archive.infolist())
            yield archive
    except _DAMAGE as error:
        if head.startswith(b"PK"):
            raise BadInput(f"{path} is truncated or damaged; download or build it again") from error
        if head.startswith(b"version https://git-lfs"):
            raise BadInput(f"{path} is only a Git LFS pointer; run `git lfs pull`") from error
        raise BadInput(f"{path} is not an APK; name an .apk, .apks or .xapk file, or a folder of splits") from error


def read_member(archive: zipfile.ZipFile, name: str, max_bytes: int) -> bytes:
    member = archive.getinfo(name)
    if member.file_size > max_bytes:
        raise BadInput(f"{name} in {archive.filename} is over the limit of {max_bytes >> 20} MB; name a smaller build")
    try:
        with archive.open(member) as file:
            return file.read(member.file_size)  # with no size, a member that lies about its own is inflated whole
    except OSError as error:  # a damaged offset makes the seek fail
        raise zipfile.BadZipFile(name) from error


def _head(path: Path) -> bytes:
    try:
        if path.exists() and not path.is_file():
            raise BadInput(f"{path} is not a regular file; save the APK to a file and name that")
        with path.open("rb") as file:
            head = file.read(64)
    except OSError as error:
        raise BadInput(f"cannot read the app {path}: {error.strerror}; check the path") from error
    if not head:
        raise BadInput(f"{path} is empty; download or build it again")
    return head


def _check_limits(path: Path, members: list[zipfile.ZipInfo]) -> None:
    if len(members) > MAX_MEMBERS or sum(member.file_size for member in members) > MAX_UNPACKED_BYTES:
        limits = f"{MAX_MEMBERS:,} files and {MAX_UNPACKED_BYTES >> 30} GB unpacked"
        raise BadInput(f"{path} is over the limits of {limits}; name a smaller build")
    if any(member.filename.count("/") > MAX_FOLDER_DEPTH for member in members):
        raise BadInput(f"{path} has a file deeper than the limit of {MAX_FOLDER_DEPTH} folders; build it again")
    if any(member.flag_bits & _ENCRYPTED for member in members if member.filename.endswith(_CODE)):
        raise BadInput(f"{path} is encrypted, or marked so by a protector; name the build as it was before that")
    if any(member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for member in members):
        raise BadInput(f"{path} is compressed in a way that Android cannot read; name the file as it was built")
