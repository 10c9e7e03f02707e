"""SQL over the files that manifests name. A glob is never used: one half-written file would fail the whole query."""

import re
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import duckdb
import pyarrow as pa

from droidsweep.base.console import stderr
from droidsweep.store import durable
from droidsweep.store.integrity import is_intact
from droidsweep.store.records import Commit, DataFile
from droidsweep.store.run import Run
from droidsweep.store.schema import TABLES, Table

_MEMORY_LIMIT = "2GB"


class Log:
    """A fixed set of files. Each table is a view of its name, and `raw.NAME` is the same table as it was written."""

    def __init__(self, runs: Iterable[Run] = ()) -> None:
        self.damage: list[str] = []  # files that had to be left out
        self._paths: defaultdict[str, list[Path]] = defaultdict(list)
        self._missing = dict(TABLES)  # the tables that have no view yet
        self._remote: defaultdict[str, list[tuple[Run, DataFile]]] = defaultdict(list)  # until a query names the table
        self._must_be_intact = False
        for run in runs:
            self.include(run)

    def include(self, run: Run, commits: Iterable[Commit] | None = None) -> None:
        """Adds a run; of an unsealed one, the given commits or all so far. Call it before the first query."""
        if run.seal is None:
            files = run.unsealed_files(run.commits().values() if commits is None else commits)
        else:
            files = list(run.seal.files)
        for file in files:
            if run.is_in_bucket:
                self._remote[file.table].append((run, file))
            else:
                self._add(run, file)

    def _add(self, run: Run, file: DataFile) -> None:
        if is_intact(run.folder, file):
            self._paths[file.table].append(run.folder / file.path)
        elif run.seal and (sources := _intact_sources(run, file)):
            self._paths[file.table] += [run.folder / source.path for source in sources]
            _say_once(f"droidsweep: {run.folder / file.path} is damaged or missing; its rows come from the units")
        else:
            self.damage.append(f"{run.folder / file.path} is damaged or missing, and its {file.rows} rows are lost")

    def _fetch(self, tables: Iterable[str]) -> None:
        if files := [each for table in tables for each in self._remote.get(table, ())]:
            durable.fetch(files[0][0].folder, (run.folder / file.path for run, file in files))
        for run, file in files:
            self._remote.pop(file.table, None)
            self._add(run, file)
        if self._must_be_intact:
            self.require_intact()

    def require_intact(self) -> None:
        """A file in a bucket is checked when a query first names its table, and that query then raises."""
        self._must_be_intact = True
        if self.damage:
            raise durable.Damaged(f"{self.damage[0]}; restore it, or make it again with `droidsweep rerun`")

    @property
    def connection(self) -> duckdb.DuckDBPyConnection:
        """The database, with every view."""
        return self.connection_for(" ".join(self._missing))

    def connection_for(self, query: str) -> duckdb.DuckDBPyConnection:
        """The database, with the views that the query names. Making all of them is slower than most queries."""
        self._fetch(named := self._missing.keys() & set(re.findall(r"\w+", query)))
        for name in named:
            table = self._missing.pop(name)
            # Binding opens every file of a table, so it is left to the queries that use that table.
            self._database.execute(f"CREATE VIEW raw.{name} WITH (defer_binding) AS {self._source(table)}")
            self._database.execute(f"CREATE VIEW {name} WITH (defer_binding) AS {self._view(table)}")
        return self._database

    def load(self, name: str, rows: pa.Table) -> None:
        """Copies rows into a table, which cursors see too; a registered one is the connection's alone."""
        self._database.register("loading", rows)
        self._database.execute(f"CREATE TABLE {name} AS FROM loading")
        self._database.unregister("loading")

    @cached_property
    def _database(self) -> duckdb.DuckDBPyConnection:
        connection = duckdb.connect(
            config={
                "autoinstall_known_extensions": False,
                "autoload_known_extensions": False,
                "memory_limit": _MEMORY_LIMIT,
                "temp_directory": str(Path(tempfile.gettempdir(), f"droidsweep-sql-{durable.token()}")),
            }
        )
        connection.execute("SET TimeZone = 'UTC'; SET enable_progress_bar = false; CREATE SCHEMA raw")
        return connection

    def rows(self, query: str, *parameters: Any) -> list[dict[str, Any]]:
        return list(self.stream(query, *parameters))

    def stream(self, query: str, *parameters: Any) -> Iterator[dict[str, Any]]:
        """Yields the rows of a query, on a cursor of its own, so other queries may run meanwhile."""
        with self.connection_for(query).cursor() as cursor:
            for batch in cursor.sql(query, params=parameters).to_arrow_reader(10_000):
                yield from batch.to_pylist()

    def column(self, query: str, *parameters: Any) -> list[Any]:
        return [next(iter(row.values())) for row in self.stream(query, *parameters)]

    def _source(self, table: Table) -> str:
        """SQL that reads a table's files. A union with an empty query adds the columns that older files lack."""
        columns = ", ".join(f'NULL::{_sql_type(field.type)} AS "{field.name}"' for field in table.schema)
        empty = f"SELECT {columns} WHERE false"
        if not (paths := self._paths[table.name]):
            return empty
        files = ", ".join(quote(_without_wildcards(str(path))) for path in paths)
        options = "union_by_name = true, hive_partitioning = false"
        return f"{empty} UNION ALL BY NAME FROM read_parquet([{files}], {options})"

    def _view(self, table: Table) -> str:
        """SQL for a table's view. Content-addressed rows are shown once, with no sweep or run."""
        if not table.key:
            return f"FROM raw.{table.name}"
        distinct = f"DISTINCT ON ({', '.join(table.key)})" if len(self._paths[table.name]) > 1 else ""
        return f"SELECT {distinct} * EXCLUDE (sweep, run) FROM raw.{table.name}"


def quote(text: str) -> str:
    """An SQL string literal, for the statements that take no parameters."""
    return "'" + text.replace("'", "''") + "'"


def _sql_type(kind: pa.DataType) -> str:
    if pa.types.is_timestamp(kind):
        return "TIMESTAMP"
    return f"{_sql_type(kind.value_type)}[]" if pa.types.is_list(kind) else str(kind)  # DuckDB knows Arrow's names


def _without_wildcards(path: str) -> str:
    return "".join(f"[{character}]" if character in "*?[" else character for character in path)


def _intact_sources(run: Run, file: DataFile) -> list[DataFile]:
    """The units' own files, if they are all intact and can replace a damaged compacted file."""
    sources = [source for source in run.unsealed_files(run.commits().values()) if source.table == file.table]
    are_all = sum(source.rows for source in sources) >= file.rows
    return sources if are_all and all(is_intact(run.folder, source) for source in sources) else []


@cache
def _say_once(line: str) -> None:
    stderr.print(line)
