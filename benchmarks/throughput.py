"""Events per second end to end, with one worker and with two; the time to the first screen; and peak memory.

    python -m benchmarks.throughput APP.apk... [--events N] [--against COMMAND]

COMMAND is another walker, run beside each sweep. {apk} and {events} are filled in, and it must print JSON with
"events" and "boot_s", the seconds to its first screen. Both sides are timed as whole processes, start-up included,
after a run that warms their caches. An app on which COMMAND stops short is left out of the ratio of events.
"""

import argparse
import contextlib
import json
import math
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import psutil


@dataclass(frozen=True)
class Measured:
    events: int
    seconds: float
    python_seconds: float  # CPU time of the first process alone
    peak_bytes: int  # of all its processes together
    boot_s: float  # as the process itself reports it

    @property
    def rate(self) -> float:
        return self.events / self.seconds


def measure(command: list[str]) -> Measured:
    peak, cpu = 0, 0.0
    began = time.monotonic()
    with tempfile.TemporaryFile() as output:
        process = psutil.Popen(command, stdout=output, stderr=subprocess.DEVNULL)
        while process.poll() is None:
            with contextlib.suppress(psutil.NoSuchProcess):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(member.memory_info().rss for member in family))
                cpu = sum(process.cpu_times()[:2])
            time.sleep(0.2)
        seconds = time.monotonic() - began
        output.seek(0)
        result = json.loads(output.read() or '{"events": 0}')
        return Measured(result["events"], seconds, cpu, peak, result.get("boot_s", math.nan))


def sweep(apk: Path, events: int, workers: int = 1) -> Measured:
    with tempfile.TemporaryDirectory() as store:
        flags = ["--budget", f"{events}ev", "--techniques", "ape", "--workers", str(workers), "--store", store]
        run = measure([sys.executable, "-m", "droidsweep", "sweep", str(apk), *flags, "--json"])
    if not run.events:
        sys.exit(f"the sweep of {apk} made no events")
    return run


def seconds_to_first_screen(apk: Path) -> float:
    """Of the default sweep, from the start of its process. The first event is sent then."""
    with tempfile.TemporaryDirectory() as folder:
        stamp, began = Path(folder, "stamp"), time.time()
        flags = ["--budget", "10ev", "--workers", "1", "--store", f"{folder}/store", "--json"]
        measure([sys.executable, "-m", "benchmarks.first_screen", str(stamp), "sweep", str(apk), *flags])
        return float(stamp.read_text()) - began


def other(template: str, apk: Path, events: int) -> Measured:
    return measure([word.format(apk=apk, events=events) for word in shlex.split(template)])


def figures(apk: Path, options: argparse.Namespace) -> dict[str, float]:
    seconds_to_first_screen(apk)  # which warms the caches
    first, ours = seconds_to_first_screen(apk), sweep(apk, options.events)
    row = {"events/s": ours.rate, "Python share": ours.python_seconds / ours.seconds, "peak GB": ours.peak_bytes / 1e9}
    row["first screen, s"] = first
    row["two workers / one"] = sweep(apk, 2 * options.events, workers=2).rate / ours.rate
    if options.against:
        other(options.against, apk, 1)
        theirs = other(options.against, apk, options.events)
        row |= {"other's events": theirs.events, "other's events/s": theirs.rate, "other's boot, s": theirs.boot_s}
        row["first screen / other's"] = first / theirs.boot_s
        row["events/s / other's"] = ours.rate / theirs.rate if theirs.events >= options.events else math.nan
    return row


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("apks", nargs="+", type=Path)
    parser.add_argument("--events", type=int, default=1000, help="for each worker")
    parser.add_argument("--against", metavar="COMMAND")
    options = parser.parse_args()
    rows: list[dict[str, float]] = []
    for apk in options.apks:
        rows.append(figures(apk, options))
        if len(rows) == 1:
            print("app", *rows[0], sep="\t")
        print(apk.stem, *(f"{value:.2f}" for value in rows[-1].values()), sep="\t", flush=True)
    columns = ([row[name] for row in rows if not math.isnan(row[name])] or [math.nan] for name in rows[0])
    print("median", *(f"{statistics.median(column):.2f}" for column in columns), sep="\t")


if __name__ == "__main__":
    main()
