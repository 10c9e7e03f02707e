"""Temporary folders that do not pile up when a process is killed."""

from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from filelock import FileLock

_PREFIX = "droidsweep-"
_LOCK = ".lock"  # held while the folder is in use; the kernel releases it if the process dies
_CLAIMED = ".claimed"  # made once the lock is held, so that a new folder is never taken for abandoned


class ScratchFolder(TemporaryDirectory[str]):
    """Making one also removes those that this user's killed processes left."""

    def __init__(self) -> None:
        super().__init__(prefix=_PREFIX, ignore_cleanup_errors=True)
        own = Path(self.name)
        self._lock = FileLock(own / _LOCK, thread_local=False)
        self._lock.acquire()
        (own / _CLAIMED).touch()
        # Unlike rmtree, a TemporaryDirectory also removes what an app made unreadable.
        with TemporaryDirectory(dir=own, ignore_cleanup_errors=True) as trash:
            for other in own.parent.glob(f"{_PREFIX}*"):
                with suppress(OSError):  # a live folder's lock raises Timeout, which is one
                    if not other.is_symlink() and (other / _CLAIMED).stat().st_uid == own.stat().st_uid:
                        with FileLock(other / _LOCK, blocking=False):
                            other.rename(Path(trash, other.name))

    def cleanup(self) -> None:
        self._lock.release()
        super().cleanup()
