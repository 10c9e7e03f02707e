"""How the time for `view` to open a store grows from 10 sweeps to 100, with a million steps.

    python -m benchmarks.view_scale [--sweeps 100] [--steps 10000] [--folder DIR]

The stores are `large_store.py`'s. Opening runs from the command's start until its first page has arrived; a reload is
that page once more. The two stores take turns, and each figure is the least of three. Exits 1 if a ratio is over 3.
"""

import argparse
import random
import shutil
import sys
import tempfile
import time
from pathlib import Path

import requests

from benchmarks.large_store import TREES, add_sweep
from droidsweep.store.store import Store
from tests.support.serving import running

MOST_RATIO = 3


def make(small: Path, large: Path, sweeps: int, steps: int) -> None:
    rng = random.Random(0)
    trees = [rng.randbytes(10).hex() for _ in range(TREES)]
    for number in range(sweeps):
        if number == sweeps // 10:
            shutil.copytree(large, small)
        add_sweep(Store(large), number, steps, rng, trees)


def measure(store: Path) -> tuple[float, float]:
    times = [time.perf_counter()]
    with running("view", "--store", store) as url:
        for _ in range(2):
            assert 'class="teaser"' in requests.get(url).text
            times.append(time.perf_counter())
    return times[1] - times[0], times[2] - times[1]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--sweeps", type=int, default=100)
    parser.add_argument("--steps", type=int, default=10_000, help="of each sweep")
    parser.add_argument("--folder", type=Path, help="keeps the stores for the next run")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        small, large = (Path(options.folder or scratch, name) for name in ("small", "large"))
        if not large.exists():
            make(small, large, options.sweeps, options.steps)
        rounds = [(*measure(small), *measure(large)) for _ in range(3)]
    least = list(map(min, zip(*rounds, strict=True)))
    for name, few, many in zip(("Opening", "A reload"), least[:2], least[2:], strict=True):
        print(f"{name}: {few:.2f} s for a tenth, {many:.2f} s for {options.sweeps} sweeps; ratio {many / few:.2f}")
    return int(max(least[2] / least[0], least[3] / least[1]) > MOST_RATIO)


if __name__ == "__main__":
    sys.exit(main())
