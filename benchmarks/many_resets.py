"""Runs one short trace after each of many resets of the embedded device, and compares late with early.

python benchmarks/many_resets.py APP.apk [--resets N]
"""

import argparse
import random
import statistics
import time
from contextlib import closing
from pathlib import Path

import psutil

from droidsweep.apk.app import App
from droidsweep.apk.load import load_app
from droidsweep.device.embedded.device import EmbeddedDevice, default_api
from droidsweep.device.port import Environment
from droidsweep.gui.actions import BoundAction, Fidelity, Launch
from droidsweep.screens.inputs import Inputs
from droidsweep.screens.options import bind, options

STEPS = 3


def live_once(device: EmbeddedDevice, app: App) -> None:
    rng = random.Random(1)
    tree, inputs = device.reset(app, Environment()).tree, Inputs(rng)
    for _ in range(STEPS):
        action = bind(rng.choice(options(tree, device.profile)), tree, inputs) if tree else BoundAction(Launch())
        tree = device.perform(action, Fidelity.FAITHFUL).tree


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("apk", type=Path)
    parser.add_argument("--resets", type=int, default=1000)
    given = parser.parse_args()
    app, seconds, memory, jvms = load_app(given.apk), [], [], set()
    with closing(EmbeddedDevice(default_api(app))) as device:
        for _ in range(given.resets):
            began = time.perf_counter()
            live_once(device, app)
            seconds.append(time.perf_counter() - began)
            children = psutil.Process().children(recursive=True)
            memory.append(sum(child.memory_info().rss for child in children))
            jvms.add(children[-1].pid)
    tenth = given.resets // 10
    early, late = slice(tenth // 2, tenth), slice(-tenth // 2, None)
    for name, values in ("time", seconds), ("memory", memory):
        ratio = statistics.median(values[late]) / statistics.median(values[early])
        print(f"{name} after {given.resets} resets: {ratio:.2f} times that after {tenth}")
    print(f"peak {max(memory) / 1e6:.0f} MB, in {len(jvms)} JVM(s)")


if __name__ == "__main__":
    main()
