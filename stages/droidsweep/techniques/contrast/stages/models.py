"""Stores and loads what Genie's and Odin's stages hand to each other."""

from collections.abc import Iterable
from typing import Any

from droidsweep.gui.trace import Observation
from droidsweep.pipeline.reading import read_traces, read_trees
from droidsweep.pipeline.stage import Context
from droidsweep.screens.mask import Mask
from droidsweep.screens.reader import Reader, Screen
from droidsweep.store.log import Log
from droidsweep.store.schema import STATES, TRANSITIONS
from droidsweep.techniques.contrast.moves import from_json, to_json
from droidsweep.techniques.contrast.onboarding import Onboarding
from droidsweep.techniques.contrast.page_graph import Link, PageGraph
from droidsweep.techniques.contrast.roles import Role
from droidsweep.techniques.contrast.run import Run

_EARLY = """trace IN (
    SELECT trace FROM traces WHERE stage IN ('exploration', 'weighted-exploration') AND unit LIKE '%u0000'
    QUALIFY row_number() OVER (PARTITION BY stage, unit ORDER BY trace) <= if(stage = 'exploration', 5, 1))"""
GENIE, _ONBOARDING = "genie", "onboarding"
NO_SAMPLE = (None,) * 4  # the columns of `transitions` that only Genie's model fills


def reader(log: Log, names: Iterable[str] = (), *, learnt: bool = True, snackbars: bool = False) -> Reader:
    return Reader(Mask(log.column("SELECT view FROM masks") if learnt else (), names, snackbars=snackbars))


def runs_of(log: Log, read: Reader, traces: Iterable[str]) -> dict[str, Run]:
    found = read_traces(log, "trace IN (SELECT unnest(?::VARCHAR[]))", sorted(set(traces)))
    return {trace.id: Run(trace, read) for trace in found}


def write_onboarding(context: Context[Any], onboarding: Onboarding) -> None:
    """As a small graph: its homes are the states, and each way is an edge."""
    homes = {str(number): home for number, home in enumerate(onboarding.homes)}
    ways = (Link("", str(n), "", 1, Role.OPEN, False, False, way) for n, way in enumerate(onboarding.ways))
    write_page_graph(context, PageGraph(homes, ways), _ONBOARDING)


def read_onboarding(log: Log, read: Reader) -> Onboarding:
    graph = read_page_graph(log, read, _ONBOARDING)
    return Onboarding([link.moves for link in graph.links], list(graph.screens.values()))


def early_runs(log: Log, read: Reader) -> list[Run]:
    """The first few of each wave that explores."""
    return [Run(trace, read) for trace in read_traces(log, _EARLY)]


def write_page_graph(context: Context[Any], graph: PageGraph, model: str = GENIE) -> None:
    def trees(screen: Screen) -> list[str]:
        return [screen.tree.digest] if len(screen.tree) else []

    states = (
        (model, state, s.activity, len(s.options), trees(s), sorted(s.tree.typed)) for state, s in graph.screens.items()
    )
    context.writer.extend(STATES, states)
    context.writer.extend(
        TRANSITIONS,
        (
            (
                model,
                e.source,
                e.event,
                e.target,
                e.count,
                e.role.name.lower(),
                e.closes,
                e.affects_items,
                to_json(e.moves),
            )
            for e in graph.links
        ),
    )


def read_page_graph(log: Log, read: Reader, model: str = GENIE) -> PageGraph:
    states = log.rows(
        "SELECT state, activity, trees[1] AS tree, typed FROM states WHERE model = ? ORDER BY state", model
    )
    trees = read_trees(log, {row["tree"] for row in states} - {None})
    screens = {}
    for row in states:
        tree = trees.get(row["tree"])
        screens[row["state"]] = read(Observation(tree and tree.with_typed(row["typed"] or ()), row["activity"]))
    rows = log.stream("FROM transitions WHERE model = ? ORDER BY source, action, target", model)
    return PageGraph(screens, map(_link, rows))


def _link(row: dict[str, Any]) -> Link:
    role, moves = Role[row["role"].upper()], tuple(from_json(row["moves"]))
    return Link(
        row["source"], row["action"], row["target"], row["count"], role, row["closes"], row["affects_items"], moves
    )
