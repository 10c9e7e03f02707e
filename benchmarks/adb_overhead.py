"""The time that a step over adb takes with droidsweep, against the same step in plain uiautomator2 calls.

    python -m benchmarks.adb_overhead [--steps 200] [--widgets 100]

Both tap a check box on a stand-in phone that reacts at once, through the real adb server, taking turns. The plain step
is the least that an explorer needs: `click`, `dump_hierarchy`, `app_current`. Ours also dumps a second time to see the
screen settle, parses the dump, and checks logcat and toasts. The pause between its dumps (`adb.quiet`) is left out,
since that is time given to the app. Exits 1 if ours is the slower.
"""

import argparse
import contextlib
import json
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import adbutils
import uiautomator2

from droidsweep.device.adb.pool import Pool
from droidsweep.device.port import Environment
from droidsweep.gui.actions import BoundAction, Fidelity, Launch, Tap, Target
from tests.rig.fixtures import TIMING, notes_app, running_rig
from tests.support.fake_app import ScriptedApp
from tests.support.fake_device import FakeDevice
from tests.support.trees import checkbox, column, find, label, row


class Board(ScriptedApp):
    def __init__(self, data: dict, widgets: int) -> None:
        super().__init__(data)
        self.rows = [row(*(label(f"Cell {r}.{c}") for c in range(9))) for r in range(widgets // 10)]
        self.checked = False

    def render(self):
        return column(checkbox("Box", self.checked, on_tap=self.toggle), *self.rows)

    def toggle(self) -> None:
        self.checked = not self.checked


def milliseconds(step: Callable[[], object]) -> float:
    began = time.perf_counter()
    step()
    return (time.perf_counter() - began) * 1000


def measure(folder: Path, steps: int, widgets: int) -> tuple[float, float]:
    app = notes_app(folder)
    with running_rig(folder) as rig:
        ours, theirs = (rig.add(FakeDevice(partial(Board, widgets=widgets)), app) for _ in range(2))
        theirs.start(app, Launch())
        plain = uiautomator2.connect(adbutils.AdbClient("127.0.0.1", rig.server.port).device(theirs.serial))
        with contextlib.closing(Pool(TIMING, (ours.serial,)).lease()) as device:
            tree = device.reset(app, Environment()).tree
            box = find(tree, "Box")
            our_step = partial(device.perform, BoundAction(Tap(Target.of(tree, box)), box), Fidelity.FAITHFUL)

            def plain_step() -> None:
                plain.click(*tree[box].center)
                assert "Box" in plain.dump_hierarchy()
                assert plain.app_current()["package"] == app.package

            times = [(milliseconds(our_step), milliseconds(plain_step)) for _ in range(steps)]
            for phone in ours, theirs:
                assert [words[0] for words in phone.received].count("click") == steps
        plain.stop_uiautomator(wait=False)
    return statistics.median(mine for mine, _ in times), statistics.median(other for _, other in times)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=200)
    parser.add_argument("--widgets", type=int, default=100)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        ours, plain = measure(Path(folder), arguments.steps, arguments.widgets)
    print(
        json.dumps(
            {"droidsweep_ms": round(ours, 1), "uiautomator2_ms": round(plain, 1), "ratio": round(ours / plain, 3)}
        )
    )
    return int(ours >= plain)


if __name__ == "__main__":
    sys.exit(main())
