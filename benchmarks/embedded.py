"""Whether the embedded device repeats itself, and whether it wears out.

    python benchmarks/embedded.py repeat APP.apk... [--traces N] [--length N]
    python benchmarks/embedded.py wear APP.apk [--resets N]

`repeat` records random traces, and replays them in reverse order in a new JVM. `wear` runs one short trace after each
of many resets, and compares the last tenth with the first.
"""

import argparse
import random
import statistics
import time
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

import psutil

from droidsweep.apk.app import App
from droidsweep.apk.load import load_app
from droidsweep.device.embedded.device import EmbeddedDevice, default_api
from droidsweep.device.port import Environment
from droidsweep.gui.actions import BoundAction, Fidelity, Launch
from droidsweep.gui.tree import Tree
from droidsweep.replay.inputs import Inputs
from droidsweep.replay.options import bind, options

Recording = list[tuple[BoundAction, Tree | None]]


def record(device: EmbeddedDevice, app: App, rng: random.Random, length: int) -> Recording:
    tree, steps, inputs = device.reset(app, Environment()).tree, [], Inputs(rng)
    for _ in range(length):
        action = bind(rng.choice(options(tree, device.profile)), tree, inputs) if tree else BoundAction(Launch())
        tree = device.perform(action, Fidelity.FAITHFUL).tree
        steps.append((action, tree))
    return steps


def repeats(device: EmbeddedDevice, app: App, steps: Recording) -> bool:
    device.reset(app, Environment())
    return all(device.perform(action, Fidelity.FAITHFUL).tree == tree for action, tree in steps)


def repeat(apks: Sequence[Path], traces: int, length: int) -> None:
    total = 0
    for apk in apks:
        app, rng = load_app(apk), random.Random(1)
        with closing(EmbeddedDevice(default_api(app))) as device:
            recordings = [record(device, app, rng, length) for _ in range(traces)]
        with closing(EmbeddedDevice(default_api(app))) as device:
            same = sum(repeats(device, app, steps) for steps in reversed(recordings))
        total += same
        print(f"{apk.name}: {same} of {traces}", flush=True)
    print(f"same trees in a new JVM: {total} of {traces * len(apks)}")


def wear(apk: Path, resets: int) -> None:
    app, seconds, memory, jvms = load_app(apk), [], [], set()
    with closing(EmbeddedDevice(default_api(app))) as device:
        for _ in range(resets):
            began = time.perf_counter()
            record(device, app, random.Random(1), 3)
            seconds.append(time.perf_counter() - began)
            children = psutil.Process().children(recursive=True)
            memory.append(sum(child.memory_info().rss for child in children))
            jvms.add(children[-1].pid)
    tenth = resets // 10
    early, late = slice(tenth // 2, tenth), slice(-tenth // 2, None)
    for name, values in ("time", seconds), ("memory", memory):
        ratio = statistics.median(values[late]) / statistics.median(values[early])
        print(f"{name} after {resets} resets: {ratio:.2f} times that after {tenth}")
    print(f"peak {max(memory) / 1e6:.0f} MB, in {len(jvms)} JVM(s)")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("measure", choices=["repeat", "wear"])
    parser.add_argument("apks", type=Path, nargs="+")
    parser.add_argument("--traces", type=int, default=10)
    parser.add_argument("--length", type=int, default=20)
    parser.add_argument("--resets", type=int, default=1000)
    given = parser.parse_args()
    if given.measure == "repeat":
        repeat(given.apks, given.traces, given.length)
    else:
        wear(given.apks[0], given.resets)


if __name__ == "__main__":
    main()
