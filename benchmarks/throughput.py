"""Events per second end to end, the share of the time spent in Python, and peak memory, for one worker.

    python benchmarks/throughput.py APP.apk... [--events N] [--against COMMAND]

COMMAND is another walker, run beside each sweep. {apk} and {events} are filled in, and it must print JSON with
"events". Both sides are timed as whole processes, start-up included, after a run that warms their caches.
"""

import argparse
import contextlib
import json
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
    cpu_seconds: float
    peak_bytes: int  # of all its processes together

    @property
    def rate(self) -> float:
        return self.events / self.seconds


def measure(command: list[str]) -> Measured:
    peak, cpu = 0, dict[int, float]()
    began = time.monotonic()
    with tempfile.TemporaryFile() as output:
        process = psutil.Popen(command, stdout=output, stderr=subprocess.DEVNULL)
        while process.poll() is None:
            with contextlib.suppress(psutil.NoSuchProcess):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(member.memory_info().rss for member in family))
                cpu |= {member.pid: sum(member.cpu_times()[:2]) for member in family}
            time.sleep(0.2)
        seconds = time.monotonic() - began
        output.seek(0)
        return Measured(json.load(output)["events"], seconds, cpu[process.pid], sum(cpu.values()), peak)


def sweep(apk: Path, events: int) -> Measured:
    with tempfile.TemporaryDirectory() as store:
        flags = ["--budget", f"{events}ev", "--techniques", "ape", "--workers", "1", "--store", store, "--json"]
        return measure([sys.executable, "-m", "droidsweep", "sweep", str(apk), *flags])


def other(template: str, apk: Path, events: int) -> Measured:
    return measure([word.format(apk=apk, events=events) for word in shlex.split(template)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("apks", nargs="+", type=Path)
    parser.add_argument("--events", type=int, default=1000)
    parser.add_argument("--against", metavar="COMMAND")
    options = parser.parse_args()
    ratios = []
    print("app\tevents\tevents/s\tPython share\tpeak GB\tother events/s\tratio\tratio by CPU time")
    for apk in options.apks:
        sweep(apk, 5)
        ours = sweep(apk, options.events)
        row = [apk.stem, str(ours.events), f"{ours.rate:.1f}", f"{ours.python_seconds / ours.seconds:.0%}"]
        row.append(f"{ours.peak_bytes / 1e9:.2f}")
        if options.against:
            other(options.against, apk, 1)
            theirs = other(options.against, apk, options.events)
            ratios.append(ours.rate / theirs.rate)
            by_cpu = (ours.events / ours.cpu_seconds) / (theirs.events / theirs.cpu_seconds)
            row += [f"{theirs.rate:.1f}", f"{ratios[-1]:.2f}", f"{by_cpu:.2f}"]
        print(*row, sep="\t", flush=True)
    if ratios:
        print(f"geometric mean of the ratios: {statistics.geometric_mean(ratios):.2f}")


if __name__ == "__main__":
    main()
