"""Seeds regressions at random into the dex of real apps, and counts those that a sweep against the original finds.

    python -m benchmarks.seeded_regressions --results FOLDER APP.apk... [--each 7] [--budget 3m] [--events 5000]

APE first explores the original for that many events. Each regression is in a method of the app that this long run
entered: the kind is drawn first, then the method, then the instruction. It *shows* if the long run's steps, taken again
on the mutant, end in a crash or in other words, states or screens. That test shares no code with `diff`. Each one that
shows gets a default sweep with one worker, and is found if the sweep has a new finding. All results are kept in FOLDER.
"""

import argparse
import json
import statistics
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path
from random import Random
from typing import Any

from benchmarks.build_pairs import kept_sweep, line, news
from benchmarks.dex_mutation import KINDS, Mutation, mutations, repack
from droidsweep.apk.app import App
from droidsweep.apk.load import load_app
from droidsweep.base.budget import Budget, Meter
from droidsweep.device.embedded.device import EmbeddedDevice, default_api
from droidsweep.device.port import Environment
from droidsweep.execute.explore import wander
from droidsweep.execute.session import Session, Unrecorded
from droidsweep.gui.actions import BoundAction
from droidsweep.gui.trace import EndReason, Observation, Trace
from droidsweep.gui.tree import Flag
from droidsweep.techniques.ape.model import Model
from droidsweep.techniques.ape.policy import ApePolicy
from droidsweep.techniques.diff.code import Code, full_name

_TRACE_STEPS = 200
_STATES = Flag.CHECKED | Flag.ENABLED | Flag.SELECTED


def long_run(device: EmbeddedDevice, app: App, events: int) -> Iterator[Trace]:
    session = Session(device, app, Environment(), Unrecorded(), Meter(Budget.parse(f"{events}ev")))
    policy = ApePolicy(Model(), Random("long run"), device.profile)
    while not session.meter.exhausted:
        policy.observe(session.begin())
        wander(session, policy, _TRACE_STEPS)
        yield session.finish(EndReason.DONE)


def drawn(app: App, entered: set[str], count: int, seed: int) -> list[Mutation]:
    rng, chosen = Random(f"{app.sha256} {seed}"), list[Mutation]()
    methods = [list(mutations(method)) for method in Code(app, None).listings if full_name(method) in entered]
    while len(chosen) < count:
        kind = rng.choice(KINDS)
        places = [found for method in methods if (found := [m for m in method if m.kind == kind and m not in chosen])]
        chosen.append(rng.choice(rng.choice(places)))
    return chosen


def seen(observation: Observation) -> tuple[Any, ...]:
    widgets = [(w.cls, w.resource_id, w.label, w.text, w.flags & _STATES) for w in observation.tree or ()]
    return observation.activity, observation.toasts, bool(observation.failures), widgets


def first_difference(device: EmbeddedDevice, app: App, trace: Trace) -> int | None:
    session = Session(device, app, Environment(), Unrecorded())
    for seq, step in enumerate(trace.steps):
        taken = session.perform(BoundAction(step.action, step.position), step.fidelity) if seq else session.begin()
        if seen(taken.after) != seen(step.after):
            return seq
    return None


def shows(device: EmbeddedDevice, original: App, mutant: App, traces: Sequence[Trace]) -> bool:
    """A difference counts only if the original repeats itself up to there."""
    differing = (trace.until(seq) for trace in traces if (seq := first_difference(device, mutant, trace)) is not None)
    return any(first_difference(device, original, trace) is None for trace in differing)


def seeded(apk: Path, folder: Path, options: argparse.Namespace) -> list[dict[str, Any]]:
    """Makes the mutants of one app, and says of each whether it shows."""
    if not (kept := folder / "mutants.json").exists():
        folder.mkdir(parents=True, exist_ok=True)
        app, rows = load_app(apk), []
        with closing(EmbeddedDevice(default_api(app))) as device:
            traces, names = list(long_run(device, app, options.events)), device.method_names(app)
            entered = [{names[number] for step in trace.steps for number in step.after.methods} for trace in traces]
            for number, mutation in enumerate(drawn(app, set().union(*entered), options.each, options.seed)):
                mutant = load_app(repack(apk, folder / f"{number}.apk", mutation))
                covering = [trace for trace, ran in zip(traces, entered, strict=True) if mutation.method in ran]
                rows.append(mutation._asdict() | {"shows": shows(device, app, mutant, covering[: options.replayed])})
        kept.write_text(json.dumps(rows, indent=1))
    return json.loads(kept.read_text())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("apps", nargs="+", type=Path, metavar="APP.apk")
    parser.add_argument("--results", type=Path, required=True, metavar="FOLDER")
    parser.add_argument("--each", type=int, default=7, help="regressions in each app")
    parser.add_argument("--events", type=int, default=5000, help="of the long run")
    parser.add_argument("--replayed", type=int, default=12, help="the most traces of the long run to try on a mutant")
    parser.add_argument("--budget", default="3m", help="of each sweep; none only seeds")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    total, counts = 0, []
    for apk in options.apps:
        folder = options.results / apk.stem
        for number, row in enumerate(seeded(apk, folder, options)):
            total += 1
            print(f"{apk.stem} {number}: {row['kind']} in {row['method']}{'' if row['shows'] else ', never shows'}")
            if row["shows"] and options.budget != "none":
                store = folder / f"{number}-{options.budget}"
                found = news(kept_sweep(folder / f"{number}.apk", apk, store, "--budget", options.budget))
                counts.append(len(found))
                print("".join(f"  {line(finding)}\n" for finding in found) or "  missed\n", end="", flush=True)
    if hits := list(filter(None, counts)):
        print(f"Of {total}, {len(counts)} show. {len(hits)} were found, with a median of {statistics.median(hits)}.")


if __name__ == "__main__":
    main()
