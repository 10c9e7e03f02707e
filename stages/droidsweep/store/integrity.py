"""Checks a data file against its entry in a manifest."""

import os
import stat
from functools import lru_cache
from pathlib import Path

from droidsweep.base.cache import file_sha256
from droidsweep.store.mirror import mirror_of
from droidsweep.store.records import DataFile


def is_intact(run_folder: Path, file: DataFile) -> bool:
    """Whether it is a regular file inside the store, with the bytes that were written. Parquet hides some damage."""
    if _matches(run_folder, file):
        return True
    if mirror := mirror_of(run_folder):
        mirror.fetch([run_folder / file.path], again=True)
    return mirror is not None and _matches(run_folder, file)


def _matches(run_folder: Path, file: DataFile) -> bool:
    if not _is_inside_store(run_folder, os.path.split(file.path)[0]):
        return False
    path = run_folder / file.path
    try:
        status = path.lstat()
    except (FileNotFoundError, NotADirectoryError):
        return False
    if not stat.S_ISREG(status.st_mode) or status.st_size != file.size:
        return False
    return _sha256(path, status.st_ino, status.st_ctime_ns) == file.sha256


@lru_cache(maxsize=16)
def _is_inside_store(run_folder: Path, folder: str) -> bool:
    """A run's folder is STORE/sweeps/SWEEP/RUN."""
    return Path(os.path.realpath(run_folder / folder)).is_relative_to(run_folder.parents[2].resolve())


@lru_cache(maxsize=100_000)
def _sha256(path: Path, *_version: int) -> str:
    """A process reads each version of a file once."""
    return file_sha256(path)
