"""Writes that survive a crash and cannot overwrite each other. In a mirror, each goes on to the bucket."""

import contextlib
import os
import secrets
from collections.abc import Container, Iterable
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from droidsweep.base.errors import Incomplete
from droidsweep.store.mirror import mirror_of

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


def upload(path: Path) -> None:
    """Sends a finished file to the store's bucket, if it has one."""
    if mirror := mirror_of(path):
        mirror.upload(path)


def fetch(folder: Path, names: Iterable[str | Path]) -> None:
    """Gets files that never change from the store's bucket, if it has one and they are not here yet."""
    if mirror := mirror_of(folder):
        mirror.fetch(folder / name for name in names)


def pull(folder: Path) -> None:
    """Gets the records that other hosts have put below the folder, if the store has a bucket."""
    if mirror := mirror_of(folder):
        mirror.pull(folder)


def publish(path: Path, record: BaseModel) -> bool:
    """Creates the file atomically, by a hard link or a conditional put. False, with nothing changed, if it exists."""
    if mirror := mirror_of(path):
        return mirror.publish(path, record.model_dump_json().encode())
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


def write(path: Path, text: str) -> None:
    """Replaces the file in one step, so that no reader sees a part of it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{token()}")
    draft.write_text(text, encoding="utf-8", errors="replace")
    replace(path, draft)


def replace(path: Path, draft: Path) -> None:
    """Gives a finished file its name."""
    sync(draft)
    if mirror := mirror_of(path):
        mirror.replace(path, draft)
    else:
        draft.replace(path)


def remove(path: Path) -> None:
    if mirror := mirror_of(path):
        mirror.delete([path])
    path.unlink(missing_ok=True)


def refuse_links(folder: Path, names: Container[str] | None = None, *, deep: bool = True) -> None:
    """Raises `Damaged` for a link or special file, which could lead a read or write outside the store."""
    with contextlib.suppress(FileNotFoundError, NotADirectoryError, PermissionError), os.scandir(folder) as entries:
        for entry in entries:
            if names is not None and entry.name not in names:
                continue
            if entry.is_dir(follow_symlinks=False):
                if deep:
                    refuse_links(Path(entry))
            elif not entry.is_file(follow_symlinks=False) and os.path.lexists(entry):
                raise Damaged(f"{entry.path} is a link or a special file, which a store may not hold; remove it")


def read(path: Path, kind: type[Record]) -> Record | None:
    try:
        return kind.model_validate_json(path.read_bytes())
    except (FileNotFoundError, NotADirectoryError):
        return None
    except ValidationError as error:
        raise Damaged(f"{path} is damaged; restore it from a copy, or move its sweep out of the store") from error
