"""Where a store is: in a folder, or at `s3://BUCKET/PREFIX`."""

import os
import re
from pathlib import Path

from droidsweep.base.errors import BadInput

_SCHEME = re.compile(r"([a-z][a-z0-9]+):/+(.*)", re.IGNORECASE | re.DOTALL)  # a Path keeps only one of the slashes
_BUCKET_AND_PREFIX = re.compile(r"[\w.-]{3,63}(/[^/\\\x00-\x1f]+)*")
_LONGEST = 500  # a key has at most 1,024 bytes


def default_root() -> Path:
    if named := os.environ.get("DROIDSWEEP_STORE"):
        return Path(named)
    in_checkout = Path("stages/droidsweep").is_dir() and Path("pyproject.toml").is_file()
    return Path("data/store" if in_checkout else "droidsweep-data")


def locate(store: str | os.PathLike[str] | None, folder: Path = Path()) -> Path | str:
    """The store's absolute path, from the folder, or its URL. It asks no server."""
    path = Path(store or default_root())
    if not (found := _SCHEME.fullmatch(path.as_posix())):
        return (folder / path.expanduser()).absolute()
    scheme, rest = found.groups()
    if scheme.lower() != "s3":
        raise BadInput(f"a store cannot be at {scheme}://; give a folder, or s3://BUCKET/PREFIX with AWS_ENDPOINT_URL")
    if not _BUCKET_AND_PREFIX.fullmatch(rest) or ".." in rest.split("/") or len(rest.encode()) > _LONGEST:
        # Not quoted, since it may hold a password.
        raise BadInput(f"the store must be s3://BUCKET/PREFIX, of at most {_LONGEST} bytes, with keys only in AWS_*")
    return f"s3://{rest}"
