"""Times Odin's mining and clustering on a large made-up store, and on a tenth of it.

The traces are random walks on the tests' scripted list app, whose items make its screens vary and its events
non-deterministic. Each size is analysed by the stages themselves, in a process of its own.

    python -m benchmarks.odin_scale --traces 28000
"""

import argparse
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from droidsweep.execute.session import Unrecorded
from droidsweep.gui.trace import EndReason, Trace
from droidsweep.history.outcome import views_of
from droidsweep.pipeline.recording import LogRecorder
from droidsweep.runner import steps
from droidsweep.runner.devices import DeviceSlot
from droidsweep.runner.registry import STAGES
from droidsweep.screens.reader import Reader
from droidsweep.store.records import Attempt, Commit, Output
from droidsweep.store.schema import FACTS
from droidsweep.store.store import Store
from droidsweep.techniques.contrast.page_graph import PageGraph
from droidsweep.techniques.contrast.walker import Walker
from tests.support.fake_device import fake_session
from tests.support.shelf_app import BUGS, ShelfApp
from tests.support.sweeps import new_sweep

STEPS = 60


def walk(walker: Walker) -> Trace:
    walker.session.begin()
    while walker.length < STEPS and walker.is_alive():
        walker.do(walker.rng.choice(walker.events()))
    return Trace("", walker.session.steps[: STEPS + 1], EndReason.DONE)


def make_store(root: Path, traces: int) -> None:
    """A sweep whose exploration is the walks."""
    sweep = new_sweep(root, techniques="odin", budget="1ev")
    run = steps.open_run(sweep, STAGES["weighted-exploration"])
    run.plan_wave(0, [{}], Output(), ())
    unit = run.waves()[0].units[0].name
    writer = run.writer(unit, FACTS)
    recorder = LogRecorder(writer, sweep.app.package, run.record.stage, run.id, unit, lambda _: None)
    walker = Walker(
        fake_session(ShelfApp, recorder=Unrecorded(), bugs=BUGS), PageGraph({}, ()), Reader(), random.Random(0)
    )
    for _ in range(traces):
        recorder.trace(Trace(recorder.new_trace_id(), walk(walker).steps, EndReason.DONE))
    run.commit(Commit(attempt=Attempt(unit=unit, started=sweep.record.started), **dict(writer.finish())))
    run.close()


def analyse(root: Path) -> None:
    """Mining, mining again to freeze the model, and clustering. Prints seconds, gigabytes, states and reports."""
    sweep, began = Store(root).sweep(), time.process_time()
    for name in "model-mining", "input-calibration", "clustering":
        stage = STAGES[name]
        run = steps.open_run(sweep, stage)
        for wave in range(stage.waves):
            if steps.plan(sweep, run, wave) and not stage.needs_device:
                steps.work(sweep, run, wave, DeviceSlot())
        steps.seal(run)
    seconds, log = time.process_time() - began, views_of(sweep)
    states = log.column("SELECT count(*) FROM states WHERE model = 'odin-frozen'")[0]
    reports = log.column("SELECT count(DISTINCT rank) FROM violations")[0]
    # getrusage would count the memory of the parent, which made the store.
    peak = Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0]
    print(seconds, int(peak) / 1e6, states, reports)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--traces", type=int, default=28_000)
    parser.add_argument("--analyse", type=Path, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.analyse:
        analyse(options.analyse)
        return
    times = []
    for traces in options.traces // 10, options.traces:
        with tempfile.TemporaryDirectory() as folder:
            make_store(root := Path(folder, "store"), traces)
            command = [sys.executable, "-m", "benchmarks.odin_scale", "--analyse", str(root)]
            seconds, memory, states, reports = map(float, subprocess.check_output(command, text=True).split())
        times.append(seconds)
        print(f"{traces:,} traces: {seconds:.0f} s of CPU, {memory:.2f} GB, {states:.0f} states, {reports:.0f} reports")
    print(f"Ten times the traces take {times[1] / times[0]:.1f} times as long")


if __name__ == "__main__":
    main()
