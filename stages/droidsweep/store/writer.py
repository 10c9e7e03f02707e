"""Writes one attempt's tables, in a folder that nothing else uses. They count only once a manifest names them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from droidsweep.base import cache
from droidsweep.store import durable
from droidsweep.store.records import DataFile, Output
from droidsweep.store.schema import BODIES, SCREENSHOTS, Table

_BUFFERED_ROWS = 50_000
_BUFFERED_PICTURES = 100


class Writer:
    def __init__(self, run_folder: Path, name: str, sweep: str, run: str, tables: Iterable[Table]) -> None:
        self._run_folder = run_folder
        self._folder = run_folder / "work" / f"{name}.{durable.token()}"
        self._stamp = (sweep, run)
        self._tables = {table.name: table for table in tables}
        self._rows: defaultdict[str, list[Sequence[Any]]] = defaultdict(list)
        self._files: dict[str, pq.ParquetWriter] = {}
        self._attachments: dict[str, str] = {}

    def add(self, table: Table, /, **values: Any) -> None:
        """One row; a column that is left out is null."""
        row = tuple(values.pop(name, None) for name, _ in table.columns)
        if values:
            raise TypeError(f"{table.name} has no column {', '.join(values)}")
        self.extend(table, [row])

    def extend(self, table: Table, rows: Iterable[Sequence[Any]]) -> None:
        """Whole rows, in the order of the table's columns."""
        if table.name not in self._tables:
            raise TypeError(f"the stage does not declare that it writes {table.name}")
        buffer = self._rows[table.name]
        buffer.extend(rows)
        if len(buffer) >= (_BUFFERED_PICTURES if table in (SCREENSHOTS, BODIES) else _BUFFERED_ROWS):
            self._flush(table.name)

    def attach(self, name: str, text: str) -> str:
        """A file for people, such as a flow. Returns the path that it has once sealed, relative to the sweep."""
        path = self._path(f"attachment-{len(self._attachments)}")
        path.write_text(text, encoding="utf-8", errors="replace")
        durable.sync(path)
        durable.upload(path)
        self._attachments[name] = path.relative_to(self._run_folder).as_posix()
        return f"{self._run_folder.name}/{name}"

    def finish(self) -> Output:
        for name in list(self._rows):
            self._flush(name)
        for file in self._files.values():
            file.close()
        files = tuple(describe(self._run_folder, self._path(f"{name}.parquet")) for name in self._files)
        if files or self._attachments:
            durable.sync(self._folder)
            durable.sync(self._folder.parent)
        return Output(files=files, attachments=self._attachments)

    def _path(self, name: str) -> Path:
        self._folder.mkdir(parents=True, exist_ok=True)
        return self._folder / name

    def _flush(self, name: str) -> None:
        if not (rows := self._rows.pop(name, None)):
            return
        table = self._tables[name]
        stamps = [pa.repeat(value, len(rows)) for value in self._stamp]
        columns = zip(zip(*rows, strict=True), table.columns, strict=True)
        arrays = [_array(values, kind) for values, (_, kind) in columns]
        if name not in self._files:
            self._files[name] = open_parquet(self._path(f"{name}.parquet"), table)
        self._files[name].write_table(pa.table([*stamps, *arrays], schema=table.schema))


def open_parquet(path: Path, table: Table) -> pq.ParquetWriter:
    return pq.ParquetWriter(path, table.schema, compression="zstd")


def describe(run_folder: Path, path: Path) -> DataFile:
    """Makes a finished Parquet file last, and gives its entry for a manifest."""
    durable.sync(path)
    durable.upload(path)
    return DataFile(
        table=path.stem,
        path=path.relative_to(run_folder).as_posix(),
        rows=pq.read_metadata(path).num_rows,
        size=path.stat().st_size,
        sha256=cache.file_sha256(path),
    )


def _array(values: Sequence[Any], kind: pa.DataType) -> pa.Array:
    try:
        return pa.array(values, kind)
    except UnicodeEncodeError:
        return pa.array([_encodable(value) for value in values], kind)


def _encodable(value: Any) -> Any:
    """Replaces lone surrogates, which UTF-8 cannot hold. An app makes one when it cuts an emoji in half."""
    if isinstance(value, list | tuple):
        return [_encodable(item) for item in value]
    return value.encode(errors="replace").decode() if isinstance(value, str) else value
