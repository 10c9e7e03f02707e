"""Measures what each heuristic of exploration is worth, by exploring apps with it and without it.

    python -m benchmarks.ablation --results FOLDER APK... [--seeds 2] [--events 1000] [--without NAME[,NAME...]]...

Each run is one wave of APE on the embedded device, with no store. Its result is kept in FOLDER and is not made again.
A run is skipped if its heuristics were never used in the run with all on. Any change sends the walk
another way, so a ratio means something only if it lies outside those between seeds, which the last line gives.
"""

import argparse
import json
import os
import sys
from contextlib import closing
from dataclasses import asdict, dataclass
from itertools import combinations
from pathlib import Path
from random import Random
from statistics import median

from droidsweep.apk.app import App
from droidsweep.apk.load import load_app
from droidsweep.base.budget import Budget, Meter
from droidsweep.base.heuristics import HEURISTICS, WITHOUT
from droidsweep.device.embedded.device import EmbeddedDevice, default_api
from droidsweep.device.port import Device, Environment
from droidsweep.execute.explore import explore
from droidsweep.execute.session import Session, Unrecorded
from droidsweep.failures.signature import signature_of
from droidsweep.gui.trace import Failure, Step
from droidsweep.techniques.ape.model import Model
from droidsweep.techniques.ape.policy import ApePolicy
from droidsweep.techniques.ape.stages.exploration import entry_points

ALL_ON = ""


@dataclass
class Run:
    methods: int
    crashes: dict[str, str]  # titles, by signature
    uses: dict[str, int]  # by heuristic

    def has_used(self, group: str) -> bool:
        return any(self.uses.get(name) for name in group.split(","))


Runs = dict[str, Run]  # of one app and seed, by the comma-separated names that were off


class Reached(Unrecorded):
    def __init__(self) -> None:
        self.methods: set[int] = set()
        self.failures: list[Failure] = []

    def stepped(self, step: Step) -> None:
        self.methods.update(step.after.methods)
        self.failures += step.after.failures


def run(device: Device, app: App, events: int, seed: int, without: str) -> Run:
    os.environ[WITHOUT] = without
    for heuristic in HEURISTICS.values():
        heuristic.uses = 0
    reached = Reached()
    session = Session(device, app, Environment(), reached, Meter(Budget(events, "ev")))
    explore(session, ApePolicy(Model(), Random(seed), device.profile, entry_points(session)))
    signatures = [signature_of(failure, app.package) for failure in reached.failures]
    crashes = {signature.key: signature.title for signature in signatures if not signature.device_limit}
    return Run(len(reached.methods), crashes, {name: heuristic.uses for name, heuristic in HEURISTICS.items()})


def runs_of(apk: Path, seed: int, groups: list[str], options: argparse.Namespace) -> Runs:
    """The run with all on, and one without each group that it used. They share a JVM, which starts when needed."""
    folder = options.results / f"{apk.stem}.{options.events}ev.{seed}"
    folder.mkdir(parents=True, exist_ok=True)
    app = load_app(apk)
    runs: Runs = {}
    with closing(EmbeddedDevice(default_api(app))) as device:
        for group in (ALL_ON, *groups):
            kept = folder / f"without.{group or 'nothing'}.json"
            if not kept.exists() and not options.no_runs and (group == ALL_ON or runs[ALL_ON].has_used(group)):
                result = run(device, app, options.events, seed, group)
                print(folder.name, kept.stem, f"{result.methods} methods", file=sys.stderr)
                kept.with_suffix(".draft").write_text(json.dumps(asdict(result), indent=1))
                kept.with_suffix(".draft").replace(kept)
            if kept.exists():
                runs[group] = Run(**json.loads(kept.read_text()))
    return runs


def row(name: str, pairs: list[tuple[str, Run, Run]]) -> str:
    """Each of `pairs` is an app, a run to compare with, and the run that is measured."""
    ratios = [other.methods / base.methods for _, base, other in pairs if base.methods]
    before = {(app, crash) for app, base, _ in pairs for crash in base.crashes}
    after = {(app, crash) for app, _, other in pairs for crash in other.crashes}
    methods = f"{median(ratios):6.3f} {min(ratios):6.3f} {max(ratios):6.3f}" if ratios else ""
    return f"{len(pairs):4} {methods:20} {len(before):7} {len(before - after):4} {len(after - before):6}  {name}"


def report(results: list[tuple[str, Runs]], groups: list[str]) -> None:
    print("Methods without a heuristic as a ratio to those with it, and distinct crashes, in the runs that used it.")
    print("runs median  least   most crashes lost gained  without")
    for group in groups:
        print(row(group, [(app, runs[ALL_ON], runs[group]) for app, runs in results if group in runs]))
    all_on = [(app, runs[ALL_ON]) for app, runs in results if runs]
    print(row("(another seed)", [(app, a, b) for (app, a), (other, b) in combinations(all_on, 2) if app == other]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("apks", nargs="+", type=Path, metavar="APK")
    parser.add_argument("--results", type=Path, metavar="FOLDER", required=True)
    parser.add_argument("--seeds", type=int, default=2, help="how many")
    parser.add_argument("--events", type=int, default=1000, help="of each run")
    parser.add_argument("--without", action="append", metavar="NAMES", help="the default is each of APE's in turn")
    parser.add_argument("--no-runs", action="store_true", help="report only what FOLDER holds")
    options = parser.parse_intermixed_args()
    groups = options.without or [name for name in HEURISTICS if name.startswith("ape.")]
    if unknown := set(",".join(groups).split(",")) - HEURISTICS.keys():
        known = "".join(f"\n  {name}: {heuristic.summary}" for name, heuristic in HEURISTICS.items())
        parser.error(f"unknown heuristic {min(unknown)}; choose from{known}")
    seeds = range(options.seeds)
    report([(apk.stem, runs_of(apk, seed, groups, options)) for seed in seeds for apk in options.apks], groups)


if __name__ == "__main__":
    main()
