"""Stores and loads Odin's model and its inputs."""

import itertools
from collections.abc import Iterable
from sys import intern
from typing import Any

from droidsweep.pipeline.reading import Row
from droidsweep.pipeline.stage import Context
from droidsweep.store.log import Log
from droidsweep.store.schema import INPUTS, STATES, TRANSITIONS
from droidsweep.techniques.contrast.stages.models import NO_SAMPLE
from droidsweep.techniques.odin.model import Model, Word

ODIN, ODIN_FROZEN = "odin", "odin-frozen"
_START = "reset"  # the action of the transition that has no source, and leads to the first state


def write_model(context: Context[Any], name: str, model: Model) -> None:
    context.writer.extend(STATES, ((name, state, None, len(edges), [], None) for state, edges in model.edges.items()))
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
    return _words(itertools.chain(generated, added))


def read_calibrated(log: Log) -> list[Word]:
    """The inputs that reached the state which they were made for."""
    return _words(log.stream("FROM inputs WHERE on_target ORDER BY trace"))


def _words(rows: Iterable[Row]) -> list[Word]:
    return [Word(row["trace"], [*map(intern, row["layouts"])], [*map(intern, row["events"])]) for row in rows]
