"""`droidsweep sql`."""

import csv
import itertools
import json
import math
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import astuple
from decimal import Decimal
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from droidsweep.base.console import stderr
from droidsweep.base.errors import BadInput
from droidsweep.cli import options as o
from droidsweep.cli.output import printable

if TYPE_CHECKING:
    from droidsweep.store.store import Store

Rows = Iterator[tuple[Any, ...]]

_TABLE_ROWS = 1000
_CELL_WIDTH = 100


class Format(StrEnum):
    TABLE = "table"
    CSV = "csv"
    JSON = "json"


def sql(
    query: Annotated[
        str | None,
        Argument(metavar="QUERY", help="DuckDB SQL. With none it lists the views; with a view's name, its columns."),
    ] = None,
    form: Annotated[
        Format, Option("--format", case_sensitive=False, help="A table is cut to fit; the others are whole.")
    ] = Format.TABLE,
    run: Annotated[
        str | None, Option(metavar="ID", help="Show only this run's sweep, with this run as its stage's result.")
    ] = None,
    store: o.StoreDir = None,
    as_json: o.AsJson = False,
) -> int:
    """Query the event log."""
    import duckdb

    from droidsweep.store.store import Store
    from droidsweep.store.views import open_views

    opened = Store(store)
    if query is None or query.strip().isidentifier():
        _describe(opened, query, _PRINTERS[Format.JSON if as_json else form])
        return 0
    log = open_views(opened, run=opened.run(run) if run else None)
    if not opened.sweeps():
        stderr.print(f"The store {opened} has no sweep yet, so its views are empty.")
    connection = log.connection_for(query.lower()) if opened.mirror else log.connection  # it downloads their files
    try:
        if not connection.extract_statements(query):
            raise BadInput("the query is empty; `droidsweep sql` lists the views")
        if (relation := connection.sql(query)) is not None:  # a statement such as COPY has no result
            result = relation.to_arrow_reader(10_000)
            columns = ([column.to_pylist() for column in batch.columns] for batch in result)
            rows = (row for batch in columns for row in zip(*batch, strict=True))
            _PRINTERS[Format.JSON if as_json else form](result.schema.names, rows)
    except BrokenPipeError:
        raise
    except (duckdb.Error, OSError) as error:  # Arrow reports a query that fails midway as an OSError
        cause = " ".join(str(error).partition("\n\nLINE")[0].split())
        raise BadInput(f"{cause} (`droidsweep sql` lists the views)") from error
    log.require_intact()
    return 0


def _describe(store: "Store", name: str | None, print_rows: Callable[[Sequence[str], Rows], None]) -> None:
    from droidsweep.runner.config import nearest
    from droidsweep.store.catalogue import catalogue

    views = {view.name: view for view in catalogue(store)}
    if name is None:
        print_rows(("view", "meaning"), ((view.name, view.about) for view in views.values()))
        stderr.print("`droidsweep sql VIEW` explains a view's columns.")
    elif view := views.get(name.strip().lower()):
        print_rows(("column", "type", "meaning"), map(astuple, view.columns))
    else:
        raise BadInput(f"there is no view {name!r}; {nearest(name, views)}")


def _print_table(names: Sequence[str], rows: Rows) -> None:
    from rich.cells import cell_len, set_cell_size

    lines = [list(names)] + [[_cell(value) for value in row] for _, row in zip(range(_TABLE_ROWS), rows, strict=False)]
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
    lines.insert(1, ["-" * width for width in widths])
    for line in lines:
        print("  ".join(map(set_cell_size, line, widths)).rstrip())
    if next(rows, None) is not None:
        stderr.print(f"Only the first {_TABLE_ROWS:,} rows are shown; --format csv or json prints all.")


def _cell(value: Any) -> str:
    text = printable(_text(value)[: _CELL_WIDTH + 1]).replace("\n", "\\n").replace("\t", " ")
    return text if len(text) <= _CELL_WIDTH else text[: _CELL_WIDTH - 1] + "…"


def _print_csv(names: Sequence[str], rows: Rows) -> None:
    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow(map(_escape_formula, names))
    for row in rows:
        writer.writerow(_escape_formula(value) if isinstance(value, str) else _text(value) for value in row)


def _escape_formula(text: str) -> str:
    """Puts an apostrophe before text that a spreadsheet would run as a formula. Numbers are left alone."""
    is_number = text.lstrip("+-").replace(".", "", 1).isdigit()
    return "'" + text if text.startswith(("=", "+", "-", "@", "\t", "\r")) and not is_number else text


def _print_json(names: Sequence[str], rows: Rows) -> None:
    keys = _distinct(names)
    print("[", end="")
    for index, row in enumerate(rows):
        print(",\n " if index else "", json.dumps(_plain(dict(zip(keys, row, strict=True)))), sep="", end="")
    print("]")


def _distinct(names: Sequence[str]) -> list[str]:
    """A later column of the same name gets a suffix, as DuckDB gives it in a subquery."""
    keys: list[str] = []
    for name in names:
        suffixed = (f"{name}_{number}" for number in itertools.count(1))
        keys.append(next(key for key in suffixed if key not in (*keys, *names)) if name in keys else name)
    return keys


def _text(value: Any) -> str:
    plain = _plain(value)
    return "" if plain is None else plain if isinstance(plain, str) else json.dumps(plain, ensure_ascii=False)


def _plain(value: Any) -> Any:
    """The value in types that JSON can hold."""
    match value:
        case dict():
            return {str(key): _plain(item) for key, item in value.items()}
        case list() | tuple():
            return [_plain(item) for item in value]
        case bytes():
            return value.hex()
        case Decimal():
            return int(value) if value == int(value) else float(value)
        case float():
            return value if math.isfinite(value) else None
        case None | bool() | int() | str():
            return value
    return str(value)


_PRINTERS: dict[Format, Callable[[Sequence[str], Rows], None]] = {
    Format.TABLE: _print_table,
    Format.CSV: _print_csv,
    Format.JSON: _print_json,
}
