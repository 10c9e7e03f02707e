"""Turns rows back into trees and traces."""

import functools
import itertools
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from operator import itemgetter
from typing import Any

from droidsweep.gui.actions import Fidelity, from_json
from droidsweep.gui.trace import EndReason, Failure, Observation, Request, Step, Trace
from droidsweep.gui.tree import Tree, Widget
from droidsweep.screens.annotate import Annotator
from droidsweep.store.log import Log
from droidsweep.store.schema import WIDGETS

Row = dict[str, Any]

_BATCH_STEPS = 20_000  # bounds the memory that reading takes
_WIDGET_COLUMNS = ", ".join(f'"{name}"' for name, _ in WIDGETS.columns[2:])

_action = functools.lru_cache(maxsize=10_000)(from_json)


def read_trees(log: Log, digests: Collection[str]) -> dict[str, Tree]:
    query = f"""
        SELECT DISTINCT ON (tree, position) tree, {_WIDGET_COLUMNS} FROM raw.widgets
        WHERE tree IN (SELECT unnest(?::VARCHAR[])) ORDER BY tree, position, text_name, description_name, hint_name"""
    trees = {digest: Tree((), digest) for digest in digests}  # a tree with no widgets has no rows
    shared: dict[tuple[Any, ...], Widget] = {}  # most widgets recur in many trees
    with log.connection_for(query).cursor() as cursor:
        cursor.execute(query, [list(digests)])
        rows = itertools.chain.from_iterable(iter(lambda: cursor.fetchmany(10_000), []))
        for digest, group in itertools.groupby(rows, itemgetter(0)):
            widgets, names = [], dict[str, str]()
            for row in group:
                widget = shared.get(fields := row[1:-3]) or shared.setdefault(fields, Widget._make(fields))
                widgets.append(widget)
                if any(row[-3:]):
                    names.update(zip((widget.text, widget.description, widget.hint), row[-3:], strict=True))
            trees[digest] = Tree(widgets, digest, {label: name for label, name in names.items() if name})
    return trees


def read_traces(log: Log, where: str = "true", *parameters: Any, old: bool = False) -> Iterator[Trace]:
    """Those for which an SQL condition on `traces`, or on `old_traces`, holds, in the order in which they were made."""
    table = "old_traces" if old else "traces"
    query = f"SELECT trace, end_reason, steps FROM {table} WHERE {where} ORDER BY sweep, stage, trace"
    batch: list[dict[str, Any]] = []
    steps = 0
    for row in log.rows(query, *parameters):
        batch.append(row)
        steps += row["steps"]
        if steps >= _BATCH_STEPS:
            yield from _read_batch(log, batch, old)
            batch, steps = [], 0
    if batch:
        yield from _read_batch(log, batch, old)


def read_some(log: Log, steps: int, *, latest: bool) -> Iterator[Trace]:
    """The earliest or the latest traces, as many as it takes to make up `steps`."""
    before = f"sum(steps) OVER (ORDER BY trace {'DESC' if latest else 'ASC'}) - steps"
    return read_traces(log, f"trace IN (SELECT trace FROM traces QUALIFY {before} < ?)", steps)


def read_trace(log: Log, trace: str) -> Trace:
    """Of either build."""
    return next(found for old in (False, True) for found in read_traces(log, "trace = ?", trace, old=old))


def _read_batch(log: Log, traces: Sequence[dict[str, Any]], old: bool) -> Iterator[Trace]:
    ids = [row["trace"] for row in traces]
    chosen = "WHERE trace IN (SELECT unnest(?::VARCHAR[])) ORDER BY trace, seq"
    rows = log.rows(f"FROM {'old_steps' if old else 'steps'} {chosen}", ids)
    trees = read_trees(log, {row[side] for row in rows for side in ("tree_before", "tree_after")} - {None})
    failures: defaultdict[tuple[str, int], list[Failure]] = defaultdict(list)
    for row in log.rows(f"SELECT trace, seq, kind, raw FROM failures {chosen}", ids):
        failures[row["trace"], row["seq"]].append(Failure(row["kind"], row["raw"]))
    requests: defaultdict[tuple[str, int], list[Request]] = defaultdict(list)
    for row in log.rows(f"SELECT * EXCLUDE (sweep, run, place) FROM {'old_' * old}requests {chosen}, place", ids):
        requests[row.pop("trace"), row.pop("seq")].append(Request(**row))
    steps: defaultdict[str, list[Step]] = defaultdict(list)
    annotate = Annotator()
    for row in rows:
        key = row["trace"], row["seq"]
        steps[row["trace"]].append(annotate(_step(row, trees, failures.get(key, []), requests.get(key, []))))
    for row in traces:
        yield Trace(row["trace"], tuple(steps[row["trace"]]), EndReason(row["end_reason"]), old)


def _step(row: dict[str, Any], trees: dict[str, Tree], failures: list[Failure], requests: list[Request]) -> Step:
    after = Observation(
        tree=trees.get(row["tree_after"]),
        activity=row["activity"],
        settled=row["settled"],
        failures=tuple(failures),
        methods=tuple(row["methods"]),
        notices=tuple(row["notices"]),
        requests=tuple(requests),
    )
    return Step(
        action=_action(row["action"], row["arguments"]),
        position=row["position"],
        before=trees.get(row["tree_before"]),
        after=after,
        fidelity=Fidelity(row["fidelity"]),
        duration_ms=row["duration_ms"],
        screenshot=row["screenshot"],
    )
