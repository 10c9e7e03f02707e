"""Writes that survive a crash and cannot overwrite each other."""

import os
import secrets
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from droidsweep.base.errors import Incomplete

Record = TypeVar("Record", bound=BaseModel)


class Damaged(Incomplete):
    """A file of the store is not as it was written."""


def token() -> str:
    """A name that no other process uses."""
    return secrets.token_hex(4)


def sync(path: Path) -> None:
    """Flushes a file or a folder to disk. Windows cannot open a folder, and journals its entries anyway."""
    if os.name == "nt" and path.is_dir():
        return
    descriptor = os.open(path, os.O_RDWR if os.name == "nt" else os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def publish(path: Path, record: BaseModel) -> bool:
    """Makes `path` appear whole, and returns whether this call won. Unlike rename, link never replaces a file."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{token()}")
    try:
        draft.write_text(record.model_dump_json(), encoding="utf-8")
        sync(draft)
        os.link(draft, path)
    except FileExistsError:
        return False
    finally:
        draft.unlink(missing_ok=True)
    sync(path.parent)
    sync(path.parent.parent)
    return True


def read(path: Path, kind: type[Record]) -> Record | None:
    try:
        return kind.model_validate_json(path.read_bytes())
    except (FileNotFoundError, NotADirectoryError):
        return None
    except ValidationError as error:
        raise Damaged(f"{path} is damaged; restore it from a copy, or move its sweep out of the store") from error
