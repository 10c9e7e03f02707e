"""Stores and loads what Genie's and Odin's stages hand to each other."""

import itertools
from collections.abc import Iterable
from sys import intern
from typing import Any

from droidsweep.gui.trace import Observation
from droidsweep.pipeline.reading import read_traces, read_trees
from droidsweep.pipeline.stage import Context
from droidsweep.screens.mask import Mask
from droidsweep.screens.reader import Reader, Screen
from droidsweep.store.log import Log
from droidsweep.store.schema import INPUTS, STATES, TRANSITIONS
from droidsweep.techniques.contrast.chart import Chart, Link
from droidsweep.techniques.contrast.moves import from_json, to_json
from droidsweep.techniques.contrast.roles import Role
from droidsweep.techniques.contrast.run import Run
from droidsweep.techniques.odin.model import Model, Word

GENIE, ODIN, ODIN_FROZEN = "genie", "odin", "odin-frozen"
NO_SAMPLE = (None,) * 4  # the columns of `transitions` that only Genie's model fills
_START = "reset"  # the action of the transition that has no source, and leads to the first state


def reader(log: Log, names: Iterable[str] = (), *, learnt: bool = True) -> Reader:
    return Reader(Mask(log.column("SELECT view FROM masks") if learnt else (), names))


def runs_of(log: Log, read: Reader, traces: Iterable[str]) -> dict[str, Run]:
    found = read_traces(log, "trace IN (SELECT unnest(?::VARCHAR[]))", sorted(set(traces)))
    return {trace.id: Run(trace, read) for trace in found}


def write_chart(context: Context[Any], chart: Chart) -> None:
    def trees(screen: Screen) -> list[str]:
        return [screen.tree.digest] if len(screen.tree) else []

    states = ((GENIE, state, s.activity, len(s.options), trees(s)) for state, s in chart.screens.items())
    context.writer.extend(STATES, states)
    context.writer.extend(
        TRANSITIONS,
        (
            (
                GENIE,
                e.source,
                e.event,
                e.target,
                e.count,
                e.role.name.lower(),
                e.closes,
                e.affects_items,
                to_json(e.moves),
            )
            for e in chart.links
        ),
    )


def read_chart(log: Log, read: Reader) -> Chart:
    states = log.rows("SELECT state, activity, trees[1] AS tree FROM states WHERE model = ? ORDER BY state", GENIE)
    trees = read_trees(log, {row["tree"] for row in states} - {None})
    screens = {row["state"]: read(Observation(trees.get(row["tree"]), row["activity"])) for row in states}
    rows = log.stream("FROM transitions WHERE model = ? ORDER BY source, action, target", GENIE)
    return Chart(screens, map(_link, rows))


def _link(row: dict[str, Any]) -> Link:
    role, moves = Role[row["role"].upper()], tuple(from_json(row["moves"]))
    return Link(
        row["source"], row["action"], row["target"], row["count"], role, row["closes"], row["affects_items"], moves
    )


def write_model(context: Context[Any], name: str, model: Model) -> None:
    context.writer.extend(STATES, ((name, state, None, len(edges), []) for state, edges in model.edges.items()))
    edges: list[tuple[str | None, ...]] = [
        (source, *edge) for source, leaving in model.edges.items() for edge in leaving.items()
    ]
    edges += [(None, _START, model.start)] if model.start else []
    context.writer.extend(TRANSITIONS, ((name, *edge, None, *NO_SAMPLE) for edge in edges))


def read_model(log: Log, name: str) -> Model:
    model = Model(
        edges={state: {} for state in log.column("SELECT state FROM states WHERE model = ? ORDER BY 1", name)}
    )
    for row in log.stream("SELECT source, action, target FROM transitions WHERE model = ? ORDER BY ALL", name):
        if row["source"] is None:
            model.start = row["target"]
        else:
            model.edges[row["source"]][row["action"]] = row["target"]
    return model


def write_words(context: Context[Any], words: Iterable[tuple[Word, int | None, bool | None]]) -> None:
    """Each with the number of its layouts that the model kept, and whether it reached its target."""
    rows = ((*word, None if kept is None else len(word.layouts) - kept, on_target) for word, kept, on_target in words)
    context.writer.extend(INPUTS, rows)


def read_words(log: Log, *, hits: bool = True) -> list[Word]:
    """In the order of mining: this sweep's explorations, what it inherited, and then calibration."""
    generated = log.stream("FROM inputs WHERE on_target IS NULL")
    added = log.stream("FROM inputs WHERE on_target IN (false, ?) ORDER BY trace", hits)
    rows = itertools.chain(generated, added)
    return [Word(row["trace"], [*map(intern, row["layouts"])], [*map(intern, row["events"])]) for row in rows]
