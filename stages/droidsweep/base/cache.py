"""What is slow to make and safe to delete: downloads, compiled code, translated and unpacked apps."""

import hashlib
import os
import shutil
from collections.abc import Callable, Iterable
from pathlib import Path

import platformdirs
from filelock import FileLock

from droidsweep.base.errors import BadInput


def root() -> Path:
    chosen = os.environ.get("DROIDSWEEP_CACHE") or platformdirs.user_cache_dir("droidsweep", appauthor=False)
    return Path(chosen).expanduser().resolve()


def location(kind: str, key: str) -> Path:
    return root() / kind / key


def has(kind: str, key: str) -> bool:
    """An entry's folder appears only once it is complete."""
    return os.path.isdir(location(kind, key))  # noqa: PTH112  Path.is_dir raises where a parent cannot be searched


def entry(kind: str, key: str, fill: Callable[[Path], object]) -> Path:
    """The entry's folder. If it is missing, one process calls `fill` on an empty folder while the others wait."""
    final = location(kind, key)
    if has(kind, key):
        return final
    try:
        final.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(final.with_name(f"{key}.lock")):
            if not final.is_dir():
                _make(final, fill)
    except OSError as error:
        raise BadInput(
            f"cannot fill the cache at {final}: {error.strerror or error}; "
            "set DROIDSWEEP_CACHE to a folder that you can write to and that has free space"
        ) from error
    return final


def file_sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def key_of(parts: Iterable[str]) -> str:
    """A short name that changes when any of the parts does."""
    return hashlib.sha256("\0".join(parts).encode(errors="surrogateescape")).hexdigest()[:20]


def _make(final: Path, fill: Callable[[Path], object]) -> None:
    partial = final.with_name(f"{final.name}.partial")
    shutil.rmtree(partial, ignore_errors=True)  # left by a process that was killed
    partial.mkdir()
    try:
        fill(partial)
        _flush(partial)
        partial.rename(final)
    finally:
        shutil.rmtree(partial, ignore_errors=True)


def _flush(folder: Path) -> None:
    """Without this, a power cut could leave a finished entry that holds empty files."""
    for path in folder.rglob("*"):
        if path.is_file():
            with path.open("rb" if os.name == "posix" else "r+b") as file:
                os.fsync(file.fileno())
