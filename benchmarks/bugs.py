"""Sweeps real apps unaided, under each policy, and scores the findings against their documented crashes.

    python -m benchmarks.bugs --results FOLDER [APP...] [--policies default,random,ape-fixed] [--budget 3m]

The APKs are in DROIDSWEEP_APKS, and DROIDSWEEP_CATALOGUE gives each crash's exception and method. A crash is found if a
listed finding has both in its stack trace. APP is part of an APK's file name; with none, the apps of the scored crashes
are swept. `random` and `ape-fixed` spend the whole budget on exploration. `no-NAME`, such as `no-ape.populate`, is
the default without that heuristic. Each run is kept in FOLDER with its store, and is not made again.
"""

import argparse
import json
import multiprocessing
import os
import shutil
import statistics
import sys
import tomllib
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

from benchmarks.known_crashes import FLOWS, Crash, scored_crashes
from benchmarks.watched_sweep import BASELINES, POLICIES, Watch, watched_sweep

Results = dict[str, dict[str, dict[str, Any]]]  # by policy, then by app


def reproducible(crashes: Sequence[Crash]) -> list[Crash]:
    """Without those that not even a flow of their documented steps brings about."""
    entries = tomllib.loads((FLOWS / "crashes.toml").read_text(encoding="utf-8")).values()
    misses = tuple(f".{entry['method']}" for entry in entries if "note" in entry)
    return [crash for crash in crashes if not crash.method.endswith(misses)]


def kept_run(apk: Path, crashes: Sequence[Crash], policy: str, options: argparse.Namespace) -> dict[str, Any] | None:
    store = options.results / f"{policy}.{options.budget}.{options.seed}" / apk.stem
    kept = store.with_name(f"{apk.stem}.json")
    if not kept.exists():
        if options.no_runs:
            return None
        shutil.rmtree(store, ignore_errors=True)  # an interrupted run's would be history to this one
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            run = pool.submit(
                watched_sweep, apk, Watch(crashes), policy, options.budget, options.seed, store, options.stop_early
            )
            kept.write_text(json.dumps(run.result(), indent=1))
    return json.loads(kept.read_text())


def row(app: str, policy: str, run: dict[str, Any]) -> list[str]:
    bugs = [f"{bug['seconds']:.0f} s" if bug["found"] else "missed" for bug in run["bugs"].values()]
    reach = ["/".join(map(str, run["coverage"].get(unit, ()))) for unit in ("method", "activity")]
    seconds = f"{run['seconds']:.0f}{' (ended early)' if run['ended_early'] else ''}"
    speed, memory = f"{run['events'] / run['seconds']:.0f}", f"{run['peak_bytes'] / 1e9:.2f}"
    steps = ",".join(str(finding["steps"]) for finding in run["findings"])
    return [app, policy, ", ".join(bugs), steps, *reach, seconds, speed, memory]


def found_at(runs: dict[str, dict[str, Any]]) -> list[float]:
    return sorted(bug["seconds"] for run in runs.values() for bug in run["bugs"].values() if bug["found"])


def coverage_ratios(results: Results, policy: str) -> dict[str, float]:
    """Methods reached, against the random baseline, for the apps on which both ran to the end."""
    pairs = {app: (run, results.get("random", {}).get(app)) for app, run in results[policy].items()}
    return {
        app: ours["coverage"]["method"][0] / theirs["coverage"]["method"][0]
        for app, (ours, theirs) in pairs.items()
        if theirs and not ours["ended_early"] and not theirs["ended_early"]
    }


def plot(results: Results, scored: int, path: Path) -> None:
    import matplotlib.pyplot as plt

    figure, axes = plt.subplots(figsize=(6.4, 3.4), layout="constrained")
    end = max(run["seconds"] for runs in results.values() for run in runs.values())
    for policy, runs in results.items():
        times = found_at(runs)
        axes.step([0, *times, end], [*range(len(times) + 1), len(times)], where="post", label=policy)
    axes.set(xlabel="seconds into each app's sweep", ylabel=f"crashes found, of {scored}", xlim=(0, end))
    axes.set_yticks(range(0, scored + 1, 2))
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False, loc="lower right")
    figure.savefig(path, metadata={"Date": None} if path.suffix == ".svg" else None)


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("apps", nargs="*", metavar="APP")
    parser.add_argument("--results", type=Path, metavar="FOLDER", required=True)
    parser.add_argument("--policies", type=lambda text: text.split(","), default=["default", *BASELINES])
    parser.add_argument("--budget", default="3m", help="a time, or events such as 2000ev")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--stop-early", action="store_true", help="go to diagnosis once an app's crashes have shown")
    parser.add_argument("--no-runs", action="store_true", help="report only what FOLDER holds")
    parser.add_argument("--plot", type=Path, metavar="FILE", help="crashes found over time; it needs the extra `bench`")
    options = parser.parse_args()
    if unknown := set(options.policies) - set(POLICIES):
        parser.error(f"unknown policy {unknown.pop()}; choose from {', '.join(POLICIES)}")
    return options


def main() -> None:
    options = parse_options()
    folder, catalogue = os.environ.get("DROIDSWEEP_APKS"), os.environ.get("DROIDSWEEP_CATALOGUE")
    if not folder or not catalogue:
        sys.exit("optional data: set DROIDSWEEP_APKS and DROIDSWEEP_CATALOGUE")
    scored = scored_crashes(Path(catalogue))
    crashes = reproducible(scored)
    named = [apk for part in options.apps for apk in sorted(Path(folder).glob(f"*{part}*.apk"))]
    apks = dict.fromkeys(named if options.apps else [Path(folder) / crash.apk for crash in crashes])
    results: Results = {policy: {} for policy in options.policies}
    print("app\tpolicy\tcrashes\tsteps of each finding\tmethods\tactivities\tseconds\tevents/s\tpeak GB")
    for apk in apks:
        for policy in options.policies:
            if run := kept_run(apk, [crash for crash in crashes if crash.apk == apk.name], policy, options):
                results[policy][apk.stem] = run
                print(*row(apk.stem, policy, run), sep="\t", flush=True)
    for policy, runs in results.items():
        tried = sum(len(run["bugs"]) for run in runs.values())
        print(f"{policy}: {len(found_at(runs))} of {len(scored)} scored crashes; {tried} were tried")
        if policy != "random" and (ratios := coverage_ratios(results, policy)):
            median = statistics.median(ratios.values())
            print(f"{policy}: {median:.2f} times the methods of random, the median of {len(ratios)} apps")
    if options.plot:
        plot(results, len(scored), options.plot)


if __name__ == "__main__":
    main()
