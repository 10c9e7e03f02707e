"""droidsweep finds bugs in Android apps, and replays each one before it reports it."""

import os
from typing import TYPE_CHECKING

from droidsweep.base.errors import DroidsweepError

if TYPE_CHECKING:
    import duckdb

__all__ = ["DroidsweepError", "connect"]


def connect(store: str | os.PathLike[str] | None = None) -> "duckdb.DuckDBPyConnection":
    """An in-memory DuckDB connection with the views of `droidsweep sql`, over the runs that are sealed by now.

    `store` defaults as on the command line. Raises `DroidsweepError` if it has no sweep, or a damaged file.
    """
    from droidsweep.store.store import Store
    from droidsweep.store.views import open_views

    opened = Store(store)
    opened.sweep()  # a mistyped path must not read as an empty store
    log = open_views(opened)
    log.require_intact()
    return log.connection
