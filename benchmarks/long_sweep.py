"""Whether a long sweep stays as quick and as small as it was, and ends on time.

    python -m benchmarks.long_sweep APP.apk --store FOLDER [--minutes 30]

It is the default sweep with one worker. Its last five minutes are compared with minutes 5 to 10. A step's time runs
from the end of the step before, so it includes choosing and recording. Resets are no steps.
"""

import argparse
import statistics
from collections.abc import Callable, Sequence
from pathlib import Path

from benchmarks.watched_sweep import Watch, watched_sweep

_WINDOW_S = 300

Samples = Sequence[tuple[float, float]]  # the second of each, and its value


def windows(samples: Samples, end: float, summary: Callable[[list[float]], float]) -> tuple[float, float]:
    early = [value for second, value in samples if _WINDOW_S <= second < 2 * _WINDOW_S]
    late = [value for second, value in samples if second >= end - _WINDOW_S]
    return summary(early), summary(late)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("apk", type=Path)
    parser.add_argument("--store", type=Path, metavar="FOLDER", required=True)
    parser.add_argument("--minutes", type=int, default=30)
    options = parser.parse_args()
    if options.minutes * 60 < 3 * _WINDOW_S:
        parser.error("--minutes must be 15 or more, or the two windows overlap")
    watch = Watch(())
    run = watched_sweep(options.apk, watch, "default", f"{options.minutes}m", 0, options.store)
    end = run["seconds"]
    print(f"{run['events']} events in {end:.0f} s, which is {end / 60 / options.minutes:.2f} times the budget")
    print("stages began at:", ", ".join(f"{name} {second:.0f} s" for name, second in watch.stages.items()))
    print("measure\tminutes 5 to 10\tlast five\tratio")
    memory, steps = [(s, size / 1e6) for s, size in watch.memory], [(s, took * 1e3) for s, took in watch.step_times]
    for name, (early, late) in {
        "mean memory, MB": windows(memory, end, statistics.mean),
        "peak memory, MB": windows(memory, end, max),
        "mean step, ms": windows(steps, end, statistics.mean),
        "median step, ms": windows(steps, end, statistics.median),
    }.items():
        print(name, f"{early:.1f}", f"{late:.1f}", f"{late / early:.2f}", sep="\t")


if __name__ == "__main__":
    main()
