"""Runs a query that came from a page or an agent. It can read the store's views, and do nothing else."""

import itertools
import threading
from dataclasses import dataclass
from typing import Any

import duckdb

from droidsweep.base.errors import BadInput
from droidsweep.store.log import quote
from droidsweep.store.store import Store
from droidsweep.store.views import open_views

MOST_ROWS, MOST_SECONDS, LONGEST_QUERY = 500, 30, 20_000
_LONGEST_CELL = 2000


@dataclass(frozen=True)
class Answer:
    columns: list[str]
    rows: list[list[str | None]]
    is_cut: bool
    damage: list[str]


def ask(store: Store, query: str) -> Answer:
    if len(query) > LONGEST_QUERY:
        raise BadInput(f"the query is over the limit of {LONGEST_QUERY:,} characters")
    log = open_views(store)
    connection = log.connection_for(f"{query} {query.lower()}")
    timer = threading.Timer(MOST_SECONDS, connection.interrupt)
    try:
        if [statement.type for statement in connection.extract_statements(query)] != [duckdb.StatementType.SELECT]:
            raise BadInput("give one SELECT; `droidsweep sql` runs other statements")
        connection.execute(f"""
            SET allowed_directories = [{quote(str(store.root / "sweeps"))}];
            SET enable_external_access = false; SET lock_configuration = true""")
        timer.start()
        result = connection.sql(query).limit(MOST_ROWS + 1).to_arrow_table()
        rows = zip(*(column.to_pylist() for column in result.columns), strict=True)
        shown = [list(map(_cell, row)) for row in itertools.islice(rows, MOST_ROWS)]
        return Answer(result.column_names, shown, len(result) > MOST_ROWS, log.damage)
    except duckdb.InterruptException:
        raise BadInput(f"the query was stopped after {MOST_SECONDS} s; `droidsweep sql` has no such limit") from None
    except (duckdb.Error, OSError, OverflowError, ValueError) as error:
        raise BadInput(" ".join(str(error).partition("\n\nLINE")[0].split())) from error
    finally:
        timer.cancel()


def _cell(value: Any) -> str | None:
    if value is None:
        return None
    text = f"{len(value):,} bytes" if isinstance(value, bytes) else str(value)
    return text if len(text) <= _LONGEST_CELL else text[: _LONGEST_CELL - 1] + "…"
