"""Sweeps apps with this version and with another, and compares their findings and their speed.

    python -m benchmarks.side_by_side --other CHECKOUT --results FOLDER APP.apk... [--budget 1500ev]

CHECKOUT is a clone at the other version, which runs in this environment. Each side has one worker and one core; with
two cores they run at once. An app named `demo` is the demo, at its own budget. Each pair of results is kept in FOLDER,
and is not made again.
"""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

Result = dict[str, Any]


def run(checkout: Path, core: int, app: str, budget: str, store: Path) -> Result:
    shutil.rmtree(store, ignore_errors=True)
    words = ["demo"] if app == "demo" else ["sweep", app, "--budget", budget]
    command = ["taskset", "-c", str(core), sys.executable, "-m", "droidsweep", *words, "--workers", "1", "--json"]
    environment = os.environ | {"PYTHONPATH": str(checkout / "stages"), "DROIDSWEEP_STORE": str(store)}
    began = time.monotonic()
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    if not done.stdout:
        sys.exit(f"{checkout} failed on {app}: {done.stderr}")
    return json.loads(done.stdout) | {"seconds": time.monotonic() - began}


def pair(app: str, options: argparse.Namespace) -> list[Result]:
    """This version's result, and the other's. A tiny sweep first fills both caches."""
    kept = options.results / f"{Path(app).stem}.json"
    if not kept.exists():
        checkouts = Path(__file__).parents[1], options.other.resolve()
        stores = [options.results / side / Path(app).stem for side in ("ours", "other")]
        warm_up = str(checkouts[0] / "data" / "sample" / "sample.apk") if app == "demo" else app
        cores = sorted(os.sched_getaffinity(0))[:2]
        with ThreadPoolExecutor(len(cores)) as pool:
            for apk, budget in (warm_up, "1ev"), (app, options.budget):
                results = list(pool.map(run, checkouts, cores * 2, [apk] * 2, [budget] * 2, stores))
        kept.write_text(json.dumps(results, indent=1))
    return json.loads(kept.read_text())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("apps", nargs="+", metavar="APP.apk")
    parser.add_argument("--other", type=Path, required=True, metavar="CHECKOUT")
    parser.add_argument("--results", type=Path, required=True, metavar="FOLDER")
    parser.add_argument("--budget", default="1500ev")
    options = parser.parse_args()
    options.results.mkdir(parents=True, exist_ok=True)
    ratios = []
    for app in options.apps:
        ours, other = pair(app, options)
        ratios.append(ours["events"] / ours["seconds"] / (other["events"] / other["seconds"]))
        counts = f"{len(ours['findings'])} findings against {len(other['findings'])}"
        print(f"{Path(app).stem}: {ratios[-1]:.2f} times the events a second, {counts}", flush=True)
        # Ids and titles differ between versions, so a person has to match up what is left.
        for sign, one, rest in ("+", ours, other), ("-", other, ours):
            shared = {finding[key] for finding in rest["findings"] for key in ("finding", "title")}
            for finding in one["findings"]:
                if not shared & {finding["finding"], finding["title"]}:
                    print(f"  {sign} {finding['kind']}: {finding['title']}", flush=True)
    print(f"Median: {statistics.median(ratios):.2f} times the events a second")


if __name__ == "__main__":
    main()
