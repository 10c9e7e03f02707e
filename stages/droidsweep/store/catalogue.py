"""The views and their columns, each with its meaning."""

import tomllib
from dataclasses import dataclass
from importlib import resources

from droidsweep.store.schema import TABLES
from droidsweep.store.store import Store
from droidsweep.store.views import open_views

_ABOUT = ""  # the key of a view's own description, where no table gives one
_ALIKE = {
    "backlog": "findings",
    "models": "snapshots",
    "old_traces": "traces",
    "old_steps": "steps",
    "old_requests": "requests",
}


@dataclass(frozen=True)
class Column:
    column: str
    type: str
    meaning: str


@dataclass(frozen=True)
class View:
    name: str
    about: str
    columns: list[Column]


def catalogue(store: Store) -> list[View]:
    meanings = tomllib.loads(resources.files(__package__).joinpath("columns.toml").read_text(encoding="utf-8"))
    log = open_views(store, [])
    views = []
    for (name,) in log.connection.sql("SHOW TABLES").fetchall():
        known = meanings["any"] | meanings.get(_ALIKE.get(name, name), {})
        described = log.connection.execute(f"DESCRIBE {name}").fetchall()
        columns = [Column(column, kind, known.get(column, "")) for column, kind, *_ in described]
        views.append(View(name, TABLES[name].about if name in TABLES else known.get(_ABOUT, ""), columns))
    return views
