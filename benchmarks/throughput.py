"""The device's speed in this version against another's, and with two workers against one.

    python -m benchmarks.throughput APP.apk... --other CHECKOUT [--seconds 60] [--measures runs,events,workers]

CHECKOUT is a clone at the other version, which runs in this environment. The two take turns, after their caches are
filled. `runs` are those of `short_runs.py`. `events` are those a second in exploration, with the device's start and the
work between waves. `workers` needs two idle cores, and lets the single worker use both; the other measures use one.
"""

import argparse
import contextlib
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

import psutil

OURS = Path(__file__).parents[1]

Row = dict[str, float]


class Ran(NamedTuple):
    output: str
    peak_bytes: int  # of all its processes together


def python(checkout: Path, cores: int, *words: object) -> Ran:
    chosen = ",".join(map(str, sorted(os.sched_getaffinity(0))[:cores]))
    command = ["taskset", "-c", chosen, sys.executable, *map(str, words)]
    peak = 0
    with tempfile.TemporaryFile("w+") as output:
        environment = os.environ | {"PYTHONPATH": str(checkout / "stages")}
        process = psutil.Popen(command, stdout=output, stderr=subprocess.DEVNULL, env=environment)
        while process.poll() is None:
            with contextlib.suppress(psutil.NoSuchProcess):
                peak = max(peak, sum(each.memory_info().rss for each in [process, *process.children(recursive=True)]))
            time.sleep(0.5)
        output.seek(0)
        return Ran(output.read() or sys.exit(f"{checkout} printed nothing for {' '.join(command)}"), peak)


def explore(checkout: Path, apk: Path, seconds: int, workers: int = 1, cores: int = 1) -> tuple[float, float]:
    """Events a second, and the peak in GB for each worker."""
    with tempfile.TemporaryDirectory() as store:
        flags = ["--techniques", "ape", "--budget", f"{seconds}s", "--workers", workers, "--store", store]
        sweep = python(checkout, cores, "-m", "droidsweep", "sweep", apk, *flags)
        units = [json.loads(file.read_text())["attempt"] for file in Path(store).glob("sweeps/*/explor*/commits/*")]
    starts = [datetime.fromisoformat(unit["started"]).timestamp() for unit in units]
    took = max(start + unit["seconds"] for start, unit in zip(starts, units, strict=True)) - min(starts)
    return sum(unit["events"] for unit in units) / took, sweep.peak_bytes / workers / 1e9


def short_runs(checkout: Path, apk: Path, seconds: int) -> float:
    return float(python(checkout, 1, OURS / "benchmarks" / "short_runs.py", apk, seconds).output)


def runs(apk: Path, other: Path, seconds: int) -> Row:
    ours, theirs = (short_runs(checkout, apk, seconds) for checkout in (OURS, other))
    return {"runs a minute": ours, "runs / other's": ours / theirs}


def events(apk: Path, other: Path, seconds: int) -> Row:
    (ours, peak), (theirs, _) = (explore(checkout, apk, seconds) for checkout in (OURS, other))
    return {"events a second": ours, "events / other's": ours / theirs, "peak GB": peak}


def workers(apk: Path, _: Path, seconds: int) -> Row:
    (two, peak), (one, _peak) = (explore(OURS, apk, seconds, count, cores=2) for count in (2, 1))
    return {"two workers / one": two / one, "peak GB a worker": peak}


MEASURES: dict[str, Callable[[Path, Path, int], Row]] = {"runs": runs, "events": events, "workers": workers}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("apks", nargs="+", type=Path)
    parser.add_argument("--other", type=Path, required=True, metavar="CHECKOUT")
    parser.add_argument("--seconds", type=int, default=60)
    parser.add_argument("--measures", type=lambda names: names.split(","), default=list(MEASURES))
    given = parser.parse_args()
    rows: list[Row] = []
    for apk in given.apks:
        for checkout in OURS, given.other:
            short_runs(checkout, apk, 0)
        measured = [MEASURES[name](apk, given.other, given.seconds) for name in given.measures]
        rows.append({name: value for row in measured for name, value in row.items()})
        if len(rows) == 1:
            print("app", *rows[0], sep="\t")
        print(apk.stem, *(f"{value:.2f}" for value in rows[-1].values()), sep="\t", flush=True)
    print("median", *(f"{statistics.median(row[name] for row in rows):.2f}" for name in rows[0]), sep="\t")


if __name__ == "__main__":
    main()
