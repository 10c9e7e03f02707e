"""A store's locks. In a folder they are file locks. In a bucket they are leases, which end when nobody renews them.

No commit depends on a lock, so a lease that ends too early only lets work be done twice.
"""

import contextlib
import secrets
import threading
import time
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from filelock import FileLock, Timeout

from droidsweep.base.errors import DroidsweepError
from droidsweep.store.mirror import Mirror, mirror_of

if TYPE_CHECKING:
    from droidsweep.store.bucket import Content

LEASE_S = 30.0
FOREVER = -1.0
_RENEWALS = 6  # in one lease
_POLL_S = 0.5


@contextlib.contextmanager
def held(path: Path, timeout: float = FOREVER) -> Iterator[None]:
    """Raises `Timeout` if another process keeps the lock for that many seconds."""
    mirror = mirror_of(path)
    with FileLock(path, timeout=timeout), _leased(mirror, path, timeout) if mirror else contextlib.nullcontext():
        yield


def is_held(path: Path) -> bool:
    """It writes nothing to a bucket."""
    try:
        with FileLock(path, blocking=False):
            mirror = mirror_of(path)
            return mirror is not None and _is_anothers(mirror, mirror.bucket.read(mirror.key(path)))
    except Timeout:
        return True


@contextlib.contextmanager
def _leased(mirror: Mirror, path: Path, timeout: float) -> Iterator[None]:
    bucket, key, body = mirror.bucket, mirror.key(path), f"{mirror.owner} {secrets.token_hex(4)}".encode()
    deadline, ended = time.monotonic() + timeout, threading.Event()

    def take() -> bool:
        lease = bucket.read(key)
        return not _is_anothers(mirror, lease) and bool(bucket.put_if(key, body, lease.etag if lease else None))

    def own() -> "Content | None":
        lease = bucket.read(key)
        return lease if lease and lease.body == body else None

    def renew() -> None:
        while not ended.wait(LEASE_S / _RENEWALS):
            with contextlib.suppress(DroidsweepError):  # the holder's own requests will tell of an outage
                if lease := own():
                    bucket.put_if(key, body, lease.etag)

    while not (take() or own()):  # a put whose answer was lost counts as refused
        if timeout != FOREVER and time.monotonic() >= deadline:
            raise Timeout(str(path))
        time.sleep(_POLL_S)
    threading.Thread(target=renew, name="lease", daemon=True).start()
    try:
        yield
    finally:
        ended.set()
        with contextlib.suppress(DroidsweepError):  # it will run out
            if own():
                bucket.delete(key)


def _is_anothers(mirror: Mirror, lease: "Content | None") -> bool:
    """The caller has the file lock, so a lease of this same mirror is that of a process which has died."""
    return lease is not None and lease.age_s <= LEASE_S and not lease.body.startswith(mirror.owner.encode())
