"""Prints how many runs of ten steps, each from a fresh start, the embedded device makes in a minute.

    python benchmarks/short_runs.py APP.apk SECONDS

The clock starts after the first run, which starts the JVM. It uses only what every release has, so that `throughput.py`
can run it on another checkout.
"""

import itertools
import random
import sys
import time
from contextlib import closing
from pathlib import Path

from droidsweep.apk.app import App
from droidsweep.apk.load import load_app
from droidsweep.device.embedded.device import EmbeddedDevice, default_api
from droidsweep.device.port import Environment
from droidsweep.gui.actions import BoundAction, Fidelity, Launch, PressKey, TapPoint
from droidsweep.gui.tree import Flag


def run(device: EmbeddedDevice, app: App, seed: int) -> None:
    rng, tree = random.Random(seed), device.reset(app, Environment()).tree
    for _ in range(10):
        buttons = [widget for widget in tree or () if widget.has(Flag.CLICKABLE)]
        action = TapPoint(*rng.choice(buttons).center) if buttons else PressKey("back") if tree else Launch()
        tree = device.perform(BoundAction(action), Fidelity.FAITHFUL).tree


def runs_a_minute(app: App, seconds: float) -> float:
    with closing(EmbeddedDevice(default_api(app))) as device:
        run(device, app, 0)
        began = time.monotonic()
        for runs in itertools.count(1):
            run(device, app, runs)
            if (spent := time.monotonic() - began) >= seconds:
                break
    return 60 * runs / spent


if __name__ == "__main__":
    print(runs_a_minute(load_app(Path(sys.argv[1])), float(sys.argv[2])))
