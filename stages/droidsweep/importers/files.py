"""Walks the paths that the user named, unpacking archives on the way."""

import bz2
import gzip
import json
import lzma
import os
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path, PurePosixPath
from typing import IO, Any, NamedTuple

from droidsweep.apk.archive import MAX_FOLDER_DEPTH
from droidsweep.base.text import decode
from droidsweep.gui.hierarchy import Unreadable
from droidsweep.importers.recording import Remarks

MAX_UNPACKED_BYTES = 4 << 30  # of one archive, those inside it included
MAX_MEMBERS = 200_000
MAX_ARCHIVE_DEPTH = 3

_TOO_DEEP = f"it lies deeper than the limit of {MAX_FOLDER_DEPTH} folders; move it up"
_TARS = (".tar", ".tgz", ".txz", ".tbz2", ".tar.gz", ".tar.xz", ".tar.bz2")
_STREAMS: dict[str, Callable[[Path], Any]] = {".gz": gzip.open, ".xz": lzma.open, ".bz2": bz2.open}
# zipfile raises RuntimeError for a password, and for a compression method that it lacks.
_BROKEN = (
    OSError,
    EOFError,
    RuntimeError,
    ValueError,
    tarfile.TarError,
    zipfile.BadZipFile,
    lzma.LZMAError,
    zlib.error,
)


class File(NamedTuple):
    path: Path
    name: str  # for people; inside an archive it goes on from the archive's name
    named: bool = False  # the user gave this very file, so it must be of a known kind

    def read(self, limit: int) -> bytes:
        try:
            if self.path.stat().st_size > limit:
                raise Unreadable(f"it is over the limit of {limit >> 20} MB")
            return self.path.read_bytes()
        except OSError as error:
            raise Unreadable(error.strerror) from error

    def text(self, limit: int, errors: str = "strict") -> str:
        try:
            return as_text(self.read(limit), errors)
        except UnicodeDecodeError:
            raise Unreadable("it is cut short or not UTF-8 text; save it as UTF-8") from None


def as_text(data: bytes, errors: str) -> str:
    """UTF-8, or the UTF-16 that PowerShell writes when a tool's output is redirected."""
    return decode(data, json.detect_encoding(data), errors)


class Walker:
    def __init__(self, scratch: Path, remarks: Remarks) -> None:
        self._scratch = scratch
        self._remarks = remarks
        self._bytes = self._members = 0

    def walk(self, path: Path, name: str, *, named: bool = True, depth: int = 0, level: int = 0) -> Iterator[File]:
        """Yields the files under a path, by name. A link to a folder is followed only if the user named it.

        `depth` counts the archives around the path, and `level` the folders.
        """
        if path.is_dir():
            if named or not path.is_symlink():
                yield from self._folder(path, name, depth, level)
        elif not path.is_file():
            if named:
                self._remarks.skip(name, "it is no regular file; save it as one")
        elif path.name.lower().endswith((".zip", *_TARS, *_STREAMS)):
            yield from self._archive(path, name, named, depth + 1, level)
        else:
            yield File(path, name, named)

    def _folder(self, folder: Path, name: str, depth: int, level: int) -> Iterator[File]:
        if level > MAX_FOLDER_DEPTH:
            self._remarks.skip(name, _TOO_DEEP)
            return
        try:
            children = sorted(folder.iterdir())
        except OSError as error:
            self._remarks.skip(name, error.strerror)
            return
        for child in children:
            if not child.name.startswith((".", "__MACOSX")):
                inner = f"{name.rstrip('/')}/{child.name}"
                yield from self.walk(child, inner, named=False, depth=depth, level=level + 1)

    def _archive(self, path: Path, name: str, named: bool, depth: int, level: int) -> Iterator[File]:
        if depth > MAX_ARCHIVE_DEPTH:
            self._remarks.skip(name, f"it lies inside the limit of {MAX_ARCHIVE_DEPTH} archives; unpack it first")
            return
        if depth == 1:
            self._bytes = self._members = 0
        folder = Path(tempfile.mkdtemp(dir=self._scratch))
        try:
            for member, size, content in _members(path):
                self._unpack(content, size, folder, member, name)
        except _BROKEN as error:
            self._remarks.skip(f"the rest of {name}", error if isinstance(error, Unreadable) else _broken(error))
        if path.name.lower().endswith((".zip", *_TARS)):
            yield from self._folder(folder, name, depth, level)
        elif (inner := folder / path.stem).exists():
            yield from self.walk(inner, name, named=named, depth=depth, level=level)

    def _unpack(self, content: IO[bytes], size: int, folder: Path, member: str, archive: str) -> None:
        """Writes one member of an archive inside `folder`, whatever its name says, and only if it is whole."""
        self._members += 1
        self._check_limits(size)
        parts = [part for part in PurePosixPath(member.replace("\\", "/")).parts if part.strip("/.")]
        if len(parts) > MAX_FOLDER_DEPTH + 1:
            self._remarks.skip(f"{archive}/{member[:60]}...", _TOO_DEEP)
            return
        target = folder.joinpath(*(part.replace(":", "_") if os.name == "nt" else part for part in parts))
        draft = folder / ".draft"
        with draft.open("wb") as file:
            while chunk := content.read(1 << 20):
                self._bytes += file.write(chunk)
                self._check_limits(0)
        target.parent.mkdir(parents=True, exist_ok=True)
        draft.replace(target)

    def _check_limits(self, coming: int) -> None:
        if self._members > MAX_MEMBERS or self._bytes + coming > MAX_UNPACKED_BYTES:
            limits = f"{MAX_MEMBERS:,} files or {MAX_UNPACKED_BYTES >> 30} GB"
            raise Unreadable(f"it unpacks to more than the limit of {limits}; unpack it yourself")


def _broken(error: Exception) -> str:
    return f"it cannot be unpacked ({' '.join(str(error).split())[:100]})"


def _members(path: Path) -> Iterator[tuple[str, int, IO[bytes]]]:
    """The regular files: name, size if it is declared, and content."""
    lower = path.name.lower()
    if lower.endswith(".zip"):
        with zipfile.ZipFile(path) as bundle:
            for entry in bundle.infolist():
                if not entry.filename.endswith(("/", "\\")):
                    with bundle.open(entry) as content:
                        yield entry.filename, entry.file_size, content
    elif lower.endswith(_TARS):
        with tarfile.open(path, "r:*") as tar:
            for member in tar:
                if member.isfile() and (inside := tar.extractfile(member)):
                    yield member.name, member.size, inside
    else:
        with _STREAMS[path.suffix.lower()](path) as stream:
            yield path.stem, 0, stream
