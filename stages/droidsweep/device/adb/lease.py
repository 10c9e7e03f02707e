"""One holder for each device, across processes, and a time out for devices that keep failing."""

import json
import re
import time
from typing import Self

from filelock import FileLock, Timeout

from droidsweep.base import cache
from droidsweep.base.errors import BadInput

_MEMORY_S = 900  # losses longer ago are forgiven
_LONGEST_QUARANTINE_S = 60


class Lease:
    """The right to use one device. It is a file lock, so it ends when its process dies."""

    def __init__(self, server: str, serial: str) -> None:
        name = re.sub(r"\W", "_", serial)[:80] + "-" + cache.key_of([server, serial])[:8]
        folder = cache.root() / "leases"
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise BadInput(f"cannot make {folder}: {error.strerror}; set DROIDSWEEP_CACHE to a writable one") from error
        self.journal = folder / f"{name}.undo"
        self._losses = folder / f"{name}.losses"
        self._lock = FileLock(folder / f"{name}.lock", blocking=False, thread_local=False)

    def take(self) -> Self | None:
        try:
            self._lock.acquire()
        except Timeout:
            return None
        return self

    def release(self) -> None:
        self._lock.release(force=True)

    def record_loss(self, reason: str) -> None:
        self._losses.write_text(json.dumps([*self._recent(), (time.time(), reason)]), encoding="utf-8")

    def quarantine(self) -> str | None:
        """The reason of the last loss, while the device must stay unused: 1 s, doubled with each further loss."""
        if not (losses := self._recent()):
            return None
        when, reason = losses[-1]
        return reason if time.time() < when + min(2 ** (len(losses) - 1), _LONGEST_QUARANTINE_S) else None

    def _recent(self) -> list[tuple[float, str]]:
        try:
            losses = json.loads(self._losses.read_text(encoding="utf-8"))
        except (FileNotFoundError, ValueError):
            return []
        return [(when, reason) for when, reason in losses if 0 <= time.time() - when < _MEMORY_S]
