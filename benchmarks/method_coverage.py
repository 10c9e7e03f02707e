"""The methods that a default sweep reaches, against those that the random policy reaches in the same time.

    python -m benchmarks.method_coverage --other CHECKOUT --results FOLDER APP.apk... [--budget 3m] [--sides NAME,...]

`random` is this version's policy and `other-random` that of CHECKOUT, a clone at another version. Both explore for the
whole budget. Each sweep has one worker on one core. Its store is kept in FOLDER, and it is not made again.
"""

import argparse
import json
import shutil
import statistics
from pathlib import Path

from benchmarks.throughput import OURS, python

SIDES = ("default", "random", "other-random")
_RANDOM = 'techniques = ["ape"]\n[exploration]\npolicy = "random"\n'
_REACH = "SELECT name, reached FROM reach WHERE unit = 'method'"


def methods(apk: Path, side: str, options: argparse.Namespace) -> dict[str, bool]:
    """Every method that the side counts as the app's own, and whether it ran."""
    store = options.results / side / apk.stem
    kept, config = (store.with_name(f"{apk.stem}.{kind}") for kind in ("json", "toml"))
    if not kept.exists():
        checkout = options.other if side == "other-random" else OURS
        shutil.rmtree(store, ignore_errors=True)  # an interrupted sweep would be history to this one
        store.parent.mkdir(parents=True, exist_ok=True)
        config.write_text("" if side == "default" else _RANDOM)
        flags = ["--config", config, "--budget", options.budget, "--workers", 1, "--store", store]
        python(checkout, 1, OURS / "benchmarks" / "short_runs.py", apk, 0)  # fills the caches
        python(checkout, 1, "-m", "droidsweep", "sweep", apk, *flags)
        kept.write_text(python(checkout, 1, "-m", "droidsweep", "sql", _REACH, "--json", "--store", store).output)
    return {row["name"]: row["reached"] for row in json.loads(kept.read_text())}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("apks", nargs="+", type=Path)
    parser.add_argument("--other", type=Path, required=True, metavar="CHECKOUT")
    parser.add_argument("--results", type=Path, required=True, metavar="FOLDER")
    parser.add_argument("--budget", default="3m")
    parser.add_argument("--sides", type=lambda names: names.split(","), default=SIDES, help="the first is compared")
    options = parser.parse_args()
    print("app", "methods", *options.sides, sep="\t")
    ratios = []
    for apk in options.apks:
        sides = [methods(apk, side, options) for side in options.sides]
        shared = set.intersection(*map(set, sides))
        first, *others = (sum(side[name] for name in shared) for side in sides)
        ratios.append([first / other for other in others])
        print(apk.stem, len(shared), first, *(f"{n} ({first / n:.2f})" for n in others), sep="\t", flush=True)
    print("median", "", "", *(f"{statistics.median(column):.2f}" for column in zip(*ratios, strict=True)), sep="\t")


if __name__ == "__main__":
    main()
