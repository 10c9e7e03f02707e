"""Makes seeded runs of ten steps with warm restarts, then the same runs cold, and compares every tree.

    python -m benchmarks.warm_and_cold APP.apk... [--runs 20]

A run that differs is made cold once more, to tell an app that does not repeat itself from a fault of warm restarts.
"""

import argparse
import random
from collections import Counter
from contextlib import closing
from pathlib import Path

from droidsweep.apk.app import App
from droidsweep.apk.load import load_app
from droidsweep.device.embedded.device import EmbeddedDevice, default_api
from droidsweep.device.port import Environment
from droidsweep.gui.actions import BoundAction, Fidelity, Launch
from droidsweep.screens.inputs import Inputs
from droidsweep.screens.options import bind, options


def seeded_run(device: EmbeddedDevice, app: App, seed: int, *, cold: bool = False, steps: int = 10) -> list[object]:
    """What each step showed."""
    rng = random.Random(seed)
    seen, inputs = [device.reset(app, Environment(seed=seed, cold=cold))], Inputs(rng)
    for _ in range(steps):
        tree = seen[-1].tree
        action = bind(rng.choice(options(tree, device.profile)), tree, inputs) if tree else BoundAction(Launch())
        seen.append(device.perform(action, Fidelity.FAITHFUL))
    return [(each.tree, len(each.failures)) for each in seen]


def compare(app: App, runs: int) -> Counter[str]:
    outcomes = Counter[str]()
    with closing(EmbeddedDevice(default_api(app))) as device:
        for seed, warm in enumerate([seeded_run(device, app, seed) for seed in range(runs)]):
            if (cold := seeded_run(device, app, seed, cold=True)) == warm:
                outcomes["the same"] += 1
            elif cold == seeded_run(device, app, seed, cold=True):
                outcomes["warm differs"] += 1
                print(f"  {app.package}: seed {seed} differs", flush=True)
            else:
                outcomes["cold runs differ too"] += 1
    return outcomes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("apks", nargs="+", type=Path)
    parser.add_argument("--runs", type=int, default=20, help="for each app")
    given = parser.parse_args()
    total = Counter[str]()
    for apk in given.apks:
        total += (outcomes := compare(load_app(apk), given.runs))
        print(apk.stem, dict(outcomes), flush=True)
    print("All:", dict(total))


if __name__ == "__main__":
    main()
