"""This host's copy of a store that is in a bucket. It is a folder of the cache, laid out like any store.

The bucket is the truth: a record gets into the mirror only once the bucket has it. Records come with each `pull`, and
large files only when `fetch` asks for them. Only a path inside the cache leads to a bucket, never a file of a store.
"""

import hashlib
import os
import re
import secrets
import shutil
import socket
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TYPE_CHECKING

from filelock import FileLock

from droidsweep.base import cache
from droidsweep.base.errors import Incomplete

if TYPE_CHECKING:
    from droidsweep.store.bucket import Bucket, Listed

_KIND = "s3-mirrors"
_PULLED = re.compile(
    r"(?!.*\.lock$)(triage/.+|sweeps/[^/]+/"
    r"(?!mapping\.txt$|report/|[^/]+\.\d+/(work|claims|sealed\.\w+)/).+)"
)
_REWRITTEN = re.compile(r"sweeps/[^/]+/(steering|typed)/")
_DELETED = ("apks/*/[!.]*", "triage/[0-9]*.json", "sweeps/*/typed/[!.]*", "sweeps/*/sweep.json")
_LAST = {"seal.json": 1, "run.json": 2, "sweep.json": 3}  # each vouches for the files that come before it

_opened: dict[Path, "Mirror"] = {}


class Mirror:
    def __init__(self, bucket: "Bucket", home: Path) -> None:
        self.bucket = bucket
        self.root = home / "store"
        self.is_whole = False  # whether all of it was pulled since it was opened
        # Processes with the same owner see each other's file locks.
        self.owner = cache.key_of([socket.gethostname(), str(home), str((home / "url").stat().st_ctime_ns)])
        self._lock = FileLock(home / "pull.lock")

    def key(self, path: Path) -> str:
        return "/".join(path.relative_to(self.root).parts)

    def list(self, folder: Path) -> dict[Path, "Listed"]:
        """What the bucket has below the folder."""
        listed = self.bucket.list(self.key(folder))
        for key in listed:
            if {"", ".", ".."} & set(re.split(r"[/\\]", key)) or "\0" in key:
                raise Incomplete(f"{self.bucket.url} holds {key!r}, which could lead out of the store; remove it")
        return {self.root / key: item for key, item in listed.items()}

    def pull(self, folder: Path) -> None:
        """Brings the folder's records up to date."""
        with self._lock:
            had = [path for pattern in _DELETED for path in self.root.glob(pattern) if path.is_relative_to(folder)]
            listed = self.list(folder)
            for path in had:
                if path not in listed:
                    self._forget(path)
            wanted = [path for path, item in listed.items() if self._lacks(path, item)]
            self._download(sorted(wanted, key=lambda path: (_LAST.get(path.name, 0), path)))
        self.is_whole |= folder == self.root

    def fetch(self, paths: Iterable[Path], *, again: bool = False) -> None:
        """Downloads those that the bucket has and the mirror lacks."""
        self._download([path for path in paths if again or not path.exists()])

    def upload(self, path: Path) -> None:
        self.bucket.upload(self.key(path), path)

    def publish(self, path: Path, body: bytes) -> bool:
        """Creates the object by a conditional put. Either way the mirror then has the one that counts."""
        for _ in range(3):  # of two puts at one moment, a server may refuse both
            if self.bucket.put_if(self.key(path), body, None):
                _place(path, body)
                return True
            if winner := self.bucket.read(self.key(path)):
                _place(path, winner.body)
                return winner.body == body  # a put whose answer was lost is refused when it is sent again
        raise Incomplete(f"{self.bucket.server} keeps refusing to create {self.key(path)}; what was committed is kept")

    def replace(self, path: Path, draft: Path) -> None:
        with self._lock:  # or a pull could put the old content back
            self.bucket.upload(self.key(path), draft)
            draft.replace(path)

    def delete(self, paths: Iterable[Path]) -> None:
        with self._lock:
            for path in paths:
                self.bucket.delete(self.key(path))
                self._forget(path)

    def _lacks(self, path: Path, item: "Listed") -> bool:
        if not _PULLED.fullmatch(key := self.key(path)):
            return False
        if not path.is_file() or path.stat().st_size != item.size:
            return True
        # Where an ETag is no MD5, the few files that get rewritten come with every pull.
        return (
            bool(_REWRITTEN.match(key))
            and hashlib.md5(path.read_bytes(), usedforsecurity=False).hexdigest() != item.etag
        )

    def _download(self, paths: "Iterable[Path]") -> None:
        """Many at once, but they appear in order."""
        from droidsweep.store.bucket import CONNECTIONS

        drafts = {path: _draft(path) for path in paths}
        pool = ThreadPoolExecutor(CONNECTIONS)
        try:
            found = pool.map(self.bucket.download, map(self.key, drafts), drafts.values())
            for (path, draft), exists in zip(drafts.items(), found, strict=True):
                if exists:
                    draft.replace(path)
        finally:
            pool.shutdown(cancel_futures=True)
            for draft in drafts.values():
                draft.unlink(missing_ok=True)

    def _forget(self, path: Path) -> None:
        if path.match("sweeps/*/sweep.json") and path.exists():
            shutil.rmtree(path.parent.rename(_draft(self.root)), ignore_errors=True)
        path.unlink(missing_ok=True)


def open_mirror(url: str) -> Mirror:
    """The mirror of that URL, on the server that the environment names. Only its store.json is up to date."""
    from droidsweep.store.bucket import Bucket  # boto3 is slow to load, and a local store never needs it

    bucket = Bucket(url)

    def fill(home: Path) -> None:
        (home / "url").write_text(url, encoding="utf-8")
        (home / "store").mkdir()

    home = cache.entry(str(_all_mirrors()), cache.key_of([bucket.server, url]), fill)
    mirror = _opened[home] = Mirror(bucket, home)
    if found := bucket.read("store.json"):  # the first request, which finds a missing bucket or wrong credentials
        _place(mirror.root / "store.json", found.body)
    else:
        (mirror.root / "store.json").unlink(missing_ok=True)
    return mirror


def mirror_of(path: Path) -> Mirror | None:
    """The mirror that the path lies in; None for a path of a local store."""
    if _KIND not in path.parts:
        return None
    home = next((folder for folder in path.parents if folder.parent.name == _KIND), None)
    if home in _opened:
        return _opened[home]
    if home is None or home.parent != _all_mirrors():
        return None
    url = (home / "url").read_text(encoding="utf-8")
    if open_mirror(url).root.parent != home:
        raise Incomplete(f"{home} mirrors {url} on another server; check AWS_ENDPOINT_URL")
    return _opened[home]


def _all_mirrors() -> Path:
    return Path(os.environ.get("DROIDSWEEP_MIRRORS") or cache.root()).expanduser().resolve() / _KIND


def _place(path: Path, body: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    (draft := _draft(path)).write_bytes(body)
    draft.replace(path)


def _draft(path: Path) -> Path:
    return path.with_name(f".{secrets.token_hex(4)}")
