"""Sweeps real apps with `crud` and `settings`, and lists what they learned and found, for a person to judge.

    python -m benchmarks.crud_and_settings --results FOLDER APK... [--budget 2000ev]

Exploration gets a third of the budget, as these two need no more from it than the screens. Each app's store is kept in
FOLDER with its report, and is not made again.
"""

import argparse
import subprocess
import sys
from pathlib import Path

from droidsweep.store.store import Store
from droidsweep.store.views import open_views

CONFIG = """
techniques = ["crud", "settings"]
workers = 1
weights = {exploration = 1.5, crud = 2.5, settings = 1.2, functional-diagnosis = 0.3}
"""
EFFORT = "SELECT technique, what, sum(count) AS count FROM effort WHERE what != 'events sent' GROUP BY ALL ORDER BY ALL"
FINDINGS = """
    SELECT technique, verdict, severity, steps, title FROM findings
    WHERE technique IN ('crud', 'settings') AND is_listed(verdict) ORDER BY ALL"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("apks", nargs="+", type=Path)
    parser.add_argument("--results", required=True, type=Path)
    parser.add_argument("--budget", default="2000ev")
    options = parser.parse_args()
    options.results.mkdir(parents=True, exist_ok=True)
    (config := options.results / "config.toml").write_text(CONFIG, encoding="utf-8")
    for apk in options.apks:
        if not (store := options.results / apk.stem).exists():
            command = ["sweep", apk, "--config", config, "--budget", options.budget, "--store", store]
            with store.with_name(f"{apk.stem}.log").open("w") as log:
                subprocess.run([sys.executable, "-m", "droidsweep", *command], stdout=log, stderr=log, check=False)
        views = open_views(Store(store))
        print(f"{apk.stem}: {', '.join('{count} {what}'.format(**row) for row in views.rows(EFFORT))}")
        for row in views.rows(FINDINGS):
            print("    {technique}, {verdict}, {severity}, {steps} steps: {title}".format(**row), flush=True)


if __name__ == "__main__":
    main()
