"""Hands APE's model from one sweep to the next, so that a night begins with what earlier nights left untried.

A sweep copies the model that it inherits into its own run. So it can be resumed and rerun whatever becomes of earlier
sweeps, and the cost of starting is that of one bounded model, however many nights lie behind.
"""

import re
from collections.abc import Sequence
from typing import Any

from droidsweep.gui.tree import Tree
from droidsweep.pipeline.reading import read_traces, read_trees
from droidsweep.pipeline.recording import widget_rows
from droidsweep.pipeline.settings import settings_of
from droidsweep.pipeline.stage import Context
from droidsweep.store.history import history_of
from droidsweep.store.log import Log
from droidsweep.store.schema import MODELS, SNAPSHOTS, WIDGETS, Table
from droidsweep.store.sweep import Sweep
from droidsweep.techniques.ape.model import Model

INHERITED = "inherited"


def save(context: Context[Any], name: str, model: Model, table: Table = SNAPSHOTS) -> list[tuple[str, str]]:
    rows = model.snapshot()
    context.writer.extend(table, ((name, seq, *row) for seq, row in enumerate(rows)))
    return rows


def restore(log: Log, name: str, table: Table = SNAPSHOTS) -> Model:
    stored = log.stream(f"SELECT kind, value FROM {table.name} WHERE snapshot = ? ORDER BY seq", name)
    rows = [(row["kind"], row["value"]) for row in stored]
    return Model.restore(rows, _trees_of(log, rows).__getitem__)


def fold(log: Log, units: Sequence[str], table: Table = SNAPSHOTS) -> Model:
    """The model after one wave. The first unit's already holds its own traces, so only the others' are added."""
    model = restore(log, units[0], table)
    for trace in read_traces(log, "list_contains(?, unit)", list(units[1:])) if units[1:] else ():
        for step in trace.steps:
            model.observe(step)
    return model


def inherit(context: Context[Any]) -> str | None:
    """Saves the newest model that suits this sweep as a snapshot, and gives its name. None if there is none.

    A channel that has none of its own takes its base's.
    """
    history = history_of(context.sweep)
    for earlier in reversed([*history.base, *history.own]):
        if (log := _exploration_of(earlier, context)) is None:
            continue
        if units := log.column("SELECT DISTINCT snapshot FROM models ORDER BY 1"):
            model = fold(log, units, MODELS)
            model.carry_over(context.rng, new_build=earlier.app.sha256 != context.app.sha256)
            for tree in _trees_of(log, save(context, INHERITED, model)).values():
                context.writer.extend(WIDGETS, widget_rows(tree))
            return INHERITED
    return None


def _exploration_of(earlier: Sweep, context: Context[Any]) -> Log | None:
    """None unless it is intact, followed the same policy, and ran on the same kind of device: trees differ by kind."""
    run = earlier.current().get(context.stage.name)
    if run is None or run.record.params.get("policy") != context.params.policy:
        return None
    if settings_of(earlier).backend != context.settings.backend:
        return None
    log = Log([run])
    return None if log.damage else log


def _trees_of(log: Log, rows: Sequence[tuple[str, str]]) -> dict[str, Tree]:
    return read_trees(log, sorted({digest for _, value in rows for digest in re.findall(r"\b[0-9a-f]{20}\b", value)}))
