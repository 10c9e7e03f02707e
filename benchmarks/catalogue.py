"""Which of the catalogue's apps launch on the embedded device and take a random walk, and what fails on the way.

    python benchmarks/catalogue.py RESULTS [NAME...] [--events N] [--newest] [--workers N] [--again] [--sweeps STORE]

DROIDSWEEP_CATALOGUE names a table with the columns file, package and ui_stack, and DROIDSWEEP_APKS the folder of those
files. A file that it lacks is named and left out. NAME keeps only the files whose names contain it. Each app's
result, with the stack of each failure, is kept in the folder RESULTS, and a later run takes it from there. With
--sweeps, an APK that took the events in a complete sweep in STORE, on its default device, is not walked as well.
"""

import argparse
import csv
import json
import os
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import asdict, dataclass, field
from functools import partial
from pathlib import Path
from random import Random

from droidsweep.apk.app import App
from droidsweep.apk.load import load_app
from droidsweep.base.budget import Budget, Meter
from droidsweep.base.errors import BadInput
from droidsweep.device.embedded.device import EmbeddedDevice, default_api
from droidsweep.device.port import DeviceLost, Environment
from droidsweep.execute.explore import explore
from droidsweep.execute.session import Session, Unrecorded
from droidsweep.failures.signature import signature_of
from droidsweep.gui.trace import Failure, Step
from droidsweep.history.outcome import views_of
from droidsweep.store.store import Store
from droidsweep.store.sweep import Sweep
from droidsweep.techniques.ape.monkey import MonkeyPolicy


@dataclass
class Result:
    file: str
    api: int
    events: int = 0
    miss: str = ""  # why it did not launch, or did not take all its events
    activities: list[str] = field(default_factory=list)
    failures: dict[str, dict[str, str]] = field(default_factory=dict)  # by signature: title, verdict and stack
    sweep: str = ""  # that the figures come from, if not from a walk

    def add(self, app: App, failure: Failure) -> None:
        signature = signature_of(failure, app.package)
        verdict = f"device-limit ({signature.device_limit})" if signature.device_limit else failure.kind
        self.failures.setdefault(signature.key, {"title": signature.title, "verdict": verdict, "stack": failure.raw})


class Tally(Unrecorded):
    def __init__(self, app: App, result: Result) -> None:
        self._app, self._result = app, result

    def stepped(self, step: Step) -> None:
        result, activity = self._result, step.after.activity
        if activity in self._app.activities and activity not in result.activities:
            result.activities.append(activity)
        for failure in step.after.failures:
            result.add(self._app, failure)


def walk(app: App, file: str, events: int) -> Result:
    result, meter = Result(file, default_api(app)), Meter(Budget.parse(f"{events}ev"))
    try:
        with closing(EmbeddedDevice(result.api)) as device:
            session = Session(device, app, Environment(), Tally(app, result), meter)
            explore(session, MonkeyPolicy(Random(0), device.profile))
        if not meter.exhausted:
            titles = [failure["title"] for failure in result.failures.values()]
            result.miss = f"does not launch: {titles[-1] if titles else 'it shows no screen'}"
    except (BadInput, DeviceLost) as error:
        result.miss = str(error)
    result.events = meter.events
    return result


def swept(app: App, file: str, events: int, sweeps: list[Sweep]) -> Result | None:
    result = Result(file, default_api(app))
    for sweep in (sweep for sweep in sweeps if sweep.app.sha256 == app.sha256):
        log = views_of(sweep)
        shown = log.column(
            "SELECT activity FROM steps JOIN traces USING (trace) WHERE device = ?", f"embedded API {result.api}"
        )
        if len(shown) >= events and (activities := sorted(set(shown) & set(app.activities))):
            result.events, result.activities, result.sweep = len(shown), activities, sweep.id
            for row in log.rows("SELECT DISTINCT ON (signature) kind, raw FROM failures"):
                result.add(app, Failure(row["kind"], row["raw"]))
            return result
    return None


def complete_sweeps(store: Path) -> list[Sweep]:
    return [sweep for sweep in Store(store).sweeps() if not sweep.is_import and sweep.status == "complete"]


def measure(apk: Path, folder: Path, events: int, again: bool, sweeps: list[Sweep]) -> Result | None:
    """None if the file is missing."""
    kept = folder / f"{apk.name}.{events}.json"
    if kept.exists() and not again:
        return Result(**json.loads(kept.read_text()))
    if not apk.exists():
        print(f"{apk} is missing", file=sys.stderr)
        return None
    app = load_app(apk)
    result = swept(app, apk.name, events, sweeps) or walk(app, apk.name, events)
    kept.write_text(json.dumps(asdict(result), indent=1))
    return result


def chosen(catalogue: Path, names: list[str], newest: bool) -> list[dict[str, str]]:
    with catalogue.open(newline="", encoding="utf-8-sig") as table:
        rows = list(csv.DictReader(table, delimiter="\t", quoting=csv.QUOTE_NONE))
    wanted = (row for row in rows if not names or any(name.lower() in row["file"].lower() for name in names))
    return list({row["package" if newest else "file"]: row for row in wanted}.values())


def show(result: Result) -> None:
    outcome = result.miss.partition("\n")[0] or (f"ok, in sweep {result.sweep}" if result.sweep else "ok")
    print(result.file, result.api, result.events, len(result.activities), outcome, sep="\t", flush=True)
    for failure in result.failures.values():
        print(f"    {failure['verdict']}: {failure['title']}", flush=True)


def summarise(results: list[Result], compose: set[str]) -> None:
    for label, group in (("APKs", results), ("Compose APKs", [result for result in results if result.file in compose])):
        print(f"{sum(not result.miss for result in group)} of {len(group)} {label} launch and take all their events")
    verdicts = [failure["verdict"] for result in results for failure in result.failures.values()]
    limits = sum(verdict.startswith("device-limit") for verdict in verdicts)
    print(f"{len(verdicts)} distinct failures, counted per APK, of which {limits} are device limits")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("results", type=Path)
    parser.add_argument("names", nargs="*")
    parser.add_argument("--events", type=int, default=200)
    parser.add_argument("--newest", action="store_true", help="only the last file of each package")
    parser.add_argument("--workers", type=int, default=1)
    parser.add_argument("--again", action="store_true", help="replace the results that are kept")
    parser.add_argument("--sweeps", type=Path, metavar="STORE")
    options = parser.parse_intermixed_args()
    catalogue, apks = os.environ.get("DROIDSWEEP_CATALOGUE"), os.environ.get("DROIDSWEEP_APKS")
    if not catalogue or not apks:
        sys.exit("optional data: set DROIDSWEEP_CATALOGUE and DROIDSWEEP_APKS")
    rows = chosen(Path(catalogue), options.names, options.newest)
    options.results.mkdir(parents=True, exist_ok=True)
    sweeps = complete_sweeps(options.sweeps) if options.sweeps else []
    results = []
    print("file\tAPI\tevents\tactivities\toutcome")
    with ThreadPoolExecutor(options.workers) as pool:
        files = (Path(apks, row["file"]) for row in rows)
        one = partial(measure, folder=options.results, events=options.events, again=options.again, sweeps=sweeps)
        for result in pool.map(one, files):
            if result is not None:
                results.append(result)
                show(result)
    summarise(results, {row["file"] for row in rows if "compose" in row["ui_stack"]})


if __name__ == "__main__":
    main()
