"""Checks a data file against its entry in a manifest."""

import os
import stat
from functools import lru_cache
from pathlib import Path

from droidsweep.base.cache import file_sha256
from droidsweep.store.records import DataFile


def is_intact(run_folder: Path, file: DataFile) -> bool:
    """Whether the file lies inside the store and has the bytes that were written. Parquet hides some damage."""
    path = os.path.realpath(run_folder / file.path)
    if not path.startswith(_store_of(run_folder)):
        return False
    try:
        status = os.stat(path)  # noqa: PTH116
    except FileNotFoundError:
        return False
    if not stat.S_ISREG(status.st_mode) or status.st_size != file.size:
        return False
    return _sha256(path, status.st_ino, status.st_ctime_ns) == file.sha256


@lru_cache(maxsize=64)
def _store_of(run_folder: Path) -> str:
    """A run's folder is STORE/sweeps/SWEEP/RUN."""
    return os.path.join(run_folder.parent.parent.parent.resolve(), "")  # noqa: PTH118


@lru_cache(maxsize=100_000)
def _sha256(path: str, *_version: int) -> str:
    """A process reads each version of a file once."""
    return file_sha256(Path(path))
