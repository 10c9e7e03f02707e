"""Joins the files of a run's units into one file a table, since many small files make every query slow."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from droidsweep.store import durable
from droidsweep.store.integrity import is_intact
from droidsweep.store.records import DataFile
from droidsweep.store.schema import BODIES, SCREENSHOTS, SNAPSHOTS, TABLES, Table
from droidsweep.store.writer import describe, open_parquet

_GROUP_ROWS = 120_000
_GROUP_PICTURES = 100


def compact(run_folder: Path, files: Iterable[DataFile]) -> tuple[DataFile, ...]:
    """Joins each table's files, keeping the order of rows. Snapshots are left out: only the run itself reads them."""
    by_table: defaultdict[str, list[DataFile]] = defaultdict(list)
    for file in files:
        if file.table != SNAPSHOTS.name:
            by_table[file.table].append(file)
    folder = run_folder / f"sealed.{durable.token()}"
    return tuple(
        parts[0] if len(parts) == 1 else _join(run_folder, folder, TABLES[name], parts)
        for name, parts in by_table.items()
    )


def _join(run_folder: Path, folder: Path, table: Table, parts: list[DataFile]) -> DataFile:
    for part in parts:
        if not is_intact(run_folder, part):
            raise durable.Damaged(f"{run_folder / part.path} is damaged; run the stage again with `droidsweep rerun`")
    folder.mkdir(exist_ok=True)
    path = folder / f"{table.name}.parquet"
    limit = _GROUP_PICTURES if table in (SCREENSHOTS, BODIES) else _GROUP_ROWS
    with open_parquet(path, table) as file:
        group: list[pa.Table] = []
        for rows in _distinct(table, [run_folder / part.path for part in parts], limit):
            group.append(rows)
            if sum(map(len, group)) >= limit:
                file.write_table(pa.concat_tables(group))
                group = []
        if group:
            file.write_table(pa.concat_tables(group))
    described = describe(run_folder, path)
    durable.sync(folder)
    return described


def _distinct(table: Table, paths: list[Path], batch_rows: int) -> Iterator[pa.Table]:
    """The rows of the files, without the content-addressed rows that an earlier file had."""
    seen: set[object] = set()
    for path in paths:
        earlier = pa.array(list(seen), table.schema.field(table.key[0]).type) if table.key else None
        for batch in pq.ParquetFile(path).iter_batches(batch_rows):
            # A run that was begun by an earlier version may lack the newest columns.
            rows = pa.concat_tables([table.schema.empty_table(), pa.table(batch)], promote_options="default")
            if table.key:
                seen.update(pc.unique(rows[table.key[0]]).to_pylist())
                rows = rows.filter(pc.invert(pc.is_in(rows[table.key[0]], earlier)))
            yield rows
