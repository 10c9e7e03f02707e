"""Replays a store's traces in a new JVM, and prints the share that give the same tree after every step.

    python -m benchmarks.repeatability STORE [PACKAGE...] [--traces 100] [--steps 20] [--config FILE]

The traces are shared out among the newest sweeps of the apps. Only the first --steps steps of each are replayed, and of
traces that agree in those only one. They run last to first, so none follows the trace that it followed in the sweep.
A sweep that had a recording is answered from it again. --config gives a sweep its setup flows and their secrets.
"""

import argparse
from collections.abc import Sequence
from itertools import islice, zip_longest
from pathlib import Path

from droidsweep.execute.session import Session, Unrecorded
from droidsweep.gui.actions import BoundAction
from droidsweep.gui.trace import Observation, Step, Trace
from droidsweep.gui.tree import Widget
from droidsweep.history.outcome import views_of
from droidsweep.pipeline.reading import read_traces
from droidsweep.pipeline.settings import read_stored
from droidsweep.pipeline.stage import environment
from droidsweep.pipeline.steering import steer
from droidsweep.runner import grants
from droidsweep.runner.config import load_settings
from droidsweep.runner.devices import DeviceSlot, prepare
from droidsweep.store.store import Store
from droidsweep.store.sweep import Sweep


def distinct_traces(sweep: Sweep, steps: int) -> list[Trace]:
    """Exploration's come first, and each is cut to its reset and `steps` more."""
    by_actions: dict[object, Trace] = {}
    log = views_of(sweep)
    for stages in ("stage = 'exploration'", "stage != 'exploration'"):
        for trace in read_traces(log, f"steps > 1 AND {stages}"):
            kept = trace.steps[: steps + 1]
            by_actions.setdefault(tuple(repr(step.action) for step in kept), Trace(trace.id, kept, trace.end_reason))
    return list(by_actions.values())


def share_out(traces: dict[Sweep, list[Trace]], count: int) -> dict[Sweep, list[Trace]]:
    rounds = zip_longest(*([(sweep, trace) for trace in found] for sweep, found in traces.items()))
    chosen: dict[Sweep, list[Trace]] = {}
    for sweep, trace in islice((pair for one_round in rounds for pair in one_round if pair), count):
        chosen.setdefault(sweep, []).append(trace)
    return chosen


def first_difference(session: Session, steps: Sequence[Step]) -> str | None:
    for seq, step in enumerate(steps):
        again = session.perform(BoundAction(step.action, step.position), step.fidelity) if seq else session.begin()
        if again.after.tree != step.after.tree:
            return f"step {seq}, {step.action.kind}: {describe(step.after, again.after)}"
    return None


def describe(recorded: Observation, replayed: Observation) -> str:
    if recorded.tree and replayed.tree and len(recorded.tree) == len(replayed.tree):
        for was, now in zip(recorded.tree, replayed.tree, strict=True):
            for field, old, new in zip(Widget._fields, was, now, strict=True):
                if old != new:
                    return f"{field} of {was.short_class} {was.short_id} was {old!r:.60}, and is {new!r:.60}"
    return f"it was {summary(recorded)}, and is {summary(replayed)}"


def summary(seen: Observation) -> str:
    if seen.failures:
        return f"a failure ({seen.failures[0].kind})"
    return f"{len(seen.tree or ())} widgets in {seen.activity}"


def count_same(sweep: Sweep, traces: Sequence[Trace], config: Path | None) -> int:
    stored = read_stored(sweep.record.settings, sweep.folder)
    settings = prepare(grants.to_replay(stored, sweep.folder, load_settings(config)), sweep.app)
    same = 0
    with DeviceSlot() as slot:
        session = Session(slot.get(settings), sweep.app, environment(settings), Unrecorded())
        steer(session, settings, slot.number)
        for trace in reversed(traces):
            if difference := first_difference(session, trace.steps):
                print(f"  {sweep.app.package} {trace.id}: {difference}", flush=True)
            same += difference is None
    return same


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("store", type=Path)
    parser.add_argument("packages", nargs="*", metavar="PACKAGE")
    parser.add_argument("--traces", type=int, default=100)
    parser.add_argument("--steps", type=int, default=20)
    parser.add_argument("--config", type=Path)
    options = parser.parse_args()
    newest = {sweep.app.package: sweep for sweep in Store(options.store).sweeps() if not sweep.is_import}
    if unknown := set(options.packages) - newest.keys():
        parser.error(f"the store has no sweep of {', '.join(sorted(unknown))}")
    sweeps = [newest[package] for package in options.packages or newest]
    chosen = share_out({sweep: distinct_traces(sweep, options.steps) for sweep in sweeps}, options.traces)
    same = total = 0
    for sweep, traces in chosen.items():
        count, steps = count_same(sweep, traces, options.config), sum(len(trace.steps) - 1 for trace in traces)
        print(f"{sweep.app.package}: {count} of {len(traces)} traces, with {steps} steps", flush=True)
        same, total = same + count, total + len(traces)
    print(f"{same} of {total} traces from {len(chosen)} apps gave the same trees, over at most {options.steps} steps")


if __name__ == "__main__":
    main()
