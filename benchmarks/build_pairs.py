"""Sweeps builds against others, and lists what changed, for a person to judge.

    python -m benchmarks.build_pairs --results FOLDER NEW.apk[,OLD.apk]... [--budget 3m] [--techniques diff,upgrade]

An APK with no other is compared with a repacked copy of itself, where every change is a false one. Each sweep has one
worker. It is kept in FOLDER with its store, and is not made again.
"""

import argparse
import json
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

from benchmarks.dex_mutation import repack


def kept_sweep(new: Path, old: Path, store: Path, *flags: str) -> dict[str, Any]:
    """What `sweep --json` prints."""
    kept = store.with_name(f"{store.name}.json")
    if not kept.exists():
        shutil.rmtree(store, ignore_errors=True)  # an interrupted run's would be history to this one
        words = ["sweep", new, "--against", old, "--store", store, "--workers", "1", "--json", *flags]
        done = subprocess.run([sys.executable, "-m", "droidsweep", *words], capture_output=True, text=True)
        if not done.stdout:
            sys.exit(f"the sweep of {new} failed: {done.stderr}")
        kept.write_text(done.stdout)
    return json.loads(kept.read_text())


def news(result: dict[str, Any]) -> list[dict[str, Any]]:
    """The findings that the old build does not have."""
    return [finding for finding in result["findings"] if finding["novelty"] == "new"]


def line(finding: dict[str, Any]) -> str:
    return f"{finding['finding'][:6]} {finding['severity']} {finding['kind']}, {finding['steps']}: {finding['title']}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("pairs", nargs="+", metavar="NEW.apk[,OLD.apk]")
    parser.add_argument("--results", type=Path, required=True, metavar="FOLDER")
    parser.add_argument("--budget", default="3m")
    parser.add_argument("--techniques", default="diff,upgrade")
    options = parser.parse_args()
    options.results.mkdir(parents=True, exist_ok=True)
    for pair in options.pairs:
        new, *others = map(Path, pair.split(","))
        old = others[0] if others else repack(new, options.results / f"copy-of-{new.name}")
        store = options.results / f"{new.stem}-against-{old.stem}"
        result = kept_sweep(new, old, store, "--budget", options.budget, "--techniques", options.techniques)
        print(f"{store.name}: {len(news(result))} findings; {'; '.join(result['effort'].values())}")
        for text in *map(line, news(result)), *result["notes"], *result["problems"]:
            print(f"  {text}", flush=True)


if __name__ == "__main__":
    main()
