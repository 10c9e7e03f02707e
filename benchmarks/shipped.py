"""Which apps with Firebase, Play services, WorkManager, web pages or native code get past their first screen.

    python benchmarks/shipped.py APKS RESULTS [NAME...] [--set tuning|aside] [--events N]

shipped.tsv says where each APK is from, and APKS is the folder that holds them. Each takes a random walk. It *runs* if
it takes all its events and gets past the first screen that has something to tap or fill: to another activity, to other
controls or to another tab. So leaving a splash screen does not count. RESULTS keeps each app's failures and the
warnings of its log, and a later run takes them from there. What stopped apps is ranked at the end.
"""

import argparse
import csv
import json
import time
from collections import Counter
from contextlib import closing
from dataclasses import asdict, dataclass, field
from pathlib import Path
from random import Random

from catalogue import Result, Tally

from droidsweep.apk.app import App
from droidsweep.apk.load import load_app
from droidsweep.base.budget import Budget, Meter
from droidsweep.base.errors import BadInput
from droidsweep.device.embedded.device import EmbeddedDevice, default_api
from droidsweep.device.port import DeviceLost, Environment
from droidsweep.execute.explore import explore
from droidsweep.execute.session import Session
from droidsweep.gui.trace import Step
from droidsweep.gui.tree import Flag, Tree
from droidsweep.techniques.ape.monkey import MonkeyPolicy

TABLE = Path(__file__).with_suffix(".tsv")

Control = tuple[str, str, str, bool]


@dataclass
class Walk(Result):
    screens: int = 0
    seconds: float = 0
    warnings: dict[str, str] = field(default_factory=dict)  # by the start of the first line

    @property
    def runs(self) -> bool:
        return not self.miss and self.screens > 1

    @property
    def obstacles(self) -> set[str]:
        limits = {failure["verdict"] for failure in self.failures.values() if "device-limit" in failure["verdict"]}
        return limits or (set() if self.runs else {self.miss.partition("\n")[0] or "it stays on its first screen"})


def controls_of(tree: Tree) -> frozenset[Control]:
    inputs = (widget for widget in tree if widget.has(Flag.CLICKABLE | Flag.EDITABLE))
    return frozenset((widget.cls, widget.resource_id, widget.label, widget.has(Flag.SELECTED)) for widget in inputs)


class Screens(Tally):
    def __init__(self, app: App, walk: Walk) -> None:
        super().__init__(app, walk)
        self._walk = walk
        self._seen: set[tuple[str | None, frozenset[Control]]] = set()
        self._splashes: set[str | None] = {app.launcher}

    def stepped(self, step: Step) -> None:
        super().stepped(step)
        if (tree := step.after.tree) and not tree.foreign:
            self._count(step.after.activity, controls_of(tree))
        for entry in step.after.log:
            if entry.level in "WEF":
                self._walk.warnings.setdefault(f"{entry.tag}: {entry.message[:50]}", entry.message[:1500])

    def _count(self, activity: str | None, controls: frozenset[Control]) -> None:
        if not controls and not self._seen:
            self._splashes.add(activity)
        if controls or activity not in self._splashes | {known for known, _ in self._seen}:
            self._seen.add((activity, controls))
        self._walk.screens = len(self._seen)


def walked(apk: Path, events: int) -> Walk:
    app, meter, began = load_app(apk), Meter(Budget.parse(f"{events}ev")), time.monotonic()
    walk = Walk(apk.name, default_api(app))
    try:
        with closing(EmbeddedDevice(walk.api)) as device:
            session = Session(device, app, Environment(), Screens(app, walk), meter)
            explore(session, MonkeyPolicy(Random(0), device.profile))
        walk.miss = "" if meter.exhausted else "it does not launch"
    except (BadInput, DeviceLost) as error:
        walk.miss = str(error)
    walk.events, walk.seconds = meter.events, round(time.monotonic() - began, 1)
    return walk


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("apks", type=Path)
    parser.add_argument("results", type=Path)
    parser.add_argument("names", nargs="*")
    parser.add_argument("--set", choices=("tuning", "aside"))
    parser.add_argument("--events", type=int, default=300)
    options = parser.parse_intermixed_args()
    options.results.mkdir(parents=True, exist_ok=True)
    with TABLE.open(newline="") as table:
        rows = [row for row in csv.DictReader(table, delimiter="\t") if options.set in (None, row["set"])]
    walks: dict[str, list[Walk]] = {}
    print("file\tset\tevents\tscreens\tseconds\truns")
    for row in (row for row in rows if any(name in row["file"] for name in options.names or [""])):
        kept = options.results / f"{row['file']}.{options.events}.json"
        if not kept.exists():
            kept.write_text(json.dumps(asdict(walked(options.apks / row["file"], options.events)), indent=1))
        walks.setdefault(row["set"], []).append(walk := Walk(**json.loads(kept.read_text())))
        print(walk.file, row["set"], walk.events, walk.screens, walk.seconds, walk.runs, sep="\t", flush=True)
        for failure in walk.failures.values():
            print(f"    {failure['verdict']}: {failure['title']}", flush=True)
    for name, group in walks.items():
        print(f"{name}: {sum(walk.runs for walk in group)} of {len(group)} run")
        for obstacle, apps in Counter(obstacle for walk in group for obstacle in walk.obstacles).most_common():
            print(f"    {apps}: {obstacle}")


if __name__ == "__main__":
    main()
