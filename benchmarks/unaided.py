"""Sweeps real apps with no rule and no seed, and lists the functional findings, for a person to judge.

    python -m benchmarks.unaided --results FOLDER APK... [--budget 2m] [--functional]

With --functional only the techniques for functional bugs run, with less exploration and more `settings`. For a
build with documented bugs, it also counts the steps that reached the screen of each: those after which the precondition
of the bug's rule holds. Each app's store is kept in FOLDER with its report, and is not made again.
"""

import argparse
import subprocess
import sys
import tomllib
from collections.abc import Iterator
from pathlib import Path

from benchmarks.rules_on_bugs import RULES
from droidsweep.flows import load_flow
from droidsweep.pipeline.reading import read_traces
from droidsweep.store.log import Log
from droidsweep.store.store import Store
from droidsweep.store.views import open_views
from droidsweep.techniques.rules.rule import Rule

FUNCTIONAL = """
techniques = ["crud", "settings", "genie", "odin", "texts"]
weights = {exploration = 2, settings = 1.5, functional-diagnosis = 0.9}
"""
EFFORT = "SELECT what, sum(count) AS count FROM effort WHERE technique != 'ape' AND what != 'events sent' GROUP BY ALL"
FINDINGS = """
    SELECT finding, technique, verdict, steps, title FROM findings
    WHERE kind = 'functional' AND is_listed(verdict) ORDER BY technique, finding"""


def sweep(apk: Path, store: Path, options: argparse.Namespace) -> None:
    (config := store.with_name(f"{apk.stem}.toml")).write_text(FUNCTIONAL * options.functional, encoding="utf-8")
    command = ["sweep", apk, "--config", config, "--budget", options.budget, "--workers", "1", "--store", store]
    with store.with_name(f"{apk.stem}.log").open("w") as log:
        subprocess.run([sys.executable, "-m", "droidsweep", *command], stdout=log, stderr=log, check=False)


def reach(apk: Path, store: Store) -> Iterator[str]:
    bugs = tomllib.loads((RULES / "bugs.toml").read_text(encoding="utf-8"))["bug"]
    if own := [bug for bug in bugs if "build" in bug and f"{bug['build']}-" in apk.name]:
        trees = [step.after.tree for trace in read_traces(Log(store.sweeps()[-1].runs())) for step in trace.steps]
        for bug in own:
            precondition = Rule(load_flow(RULES / f"{bug['rule']}.yaml")).precondition
            yield f"{bug['issue']}: its screen was reached in {sum(map(precondition.holds, trees))} steps"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("apks", nargs="+", type=Path)
    parser.add_argument("--results", required=True, type=Path)
    parser.add_argument("--budget", default="2m")
    parser.add_argument("--functional", action="store_true")
    options = parser.parse_args()
    options.results.mkdir(parents=True, exist_ok=True)
    for apk in options.apks:
        if not (folder := options.results / apk.stem).exists():
            sweep(apk, folder, options)
        views = open_views(store := Store(folder))
        print(f"{apk.stem}: {', '.join(sorted('{count} {what}'.format(**row) for row in views.rows(EFFORT)))}")
        findings = (
            "{finding} {technique}, {verdict}, {steps} steps: {title}".format(**r) for r in views.rows(FINDINGS)
        )
        for line in *findings, *reach(apk, store):
            print(f"    {line}", flush=True)


if __name__ == "__main__":
    main()
