"""How the time of `findings` and of a count per activity grows from 1 to 10 million stored steps.

    python benchmarks/large_store.py [--sweeps 100] [--steps 100000]

The store is synthetic, but written by the real writer: nightly sweeps of four apps, each with its stages, units and
findings. Each command is timed as a whole process, on a tenth of the sweeps and then on all. Exits 1 if ten times the
steps take over 12 times as long.
"""

import argparse
import itertools
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from datetime import UTC, datetime

from droidsweep.apk.app import App
from droidsweep.pipeline.settings import Settings
from droidsweep.runner.registry import STAGES
from droidsweep.store.records import Attempt, Commit, Output
from droidsweep.store.schema import BACKLOG, CHECKS, FINDINGS, STEPS, TRACES
from droidsweep.store.store import Store
from droidsweep.store.writer import Writer

APPS, ACTIVITIES, TREES, FINDINGS_EACH, TRACE_STEPS, UNITS = 4, 40, 20_000, 20, 200, 4
MOST_GROWTH = 12
COMMANDS = {
    "findings": ["findings", "--json"],
    "findings, all sweeps": ["sql", "SELECT novelty, count(*) FROM findings GROUP BY 1", "--json"],
    "steps per activity": ["sql", "SELECT activity, count(*) AS steps FROM steps GROUP BY 1", "--json"],
}


def write_steps(writer: Writer, name: str, count: int, rng: random.Random, trees: list[str]) -> None:
    arguments = json.dumps({"target": {"cls": "android.widget.Button", "resource_id": "", "label": "OK", "path": [0]}})
    blank = dict.fromkeys(name for name, _ in STEPS.columns)
    usual = blank | {"action": "tap", "arguments": arguments, "fidelity": "faithful", "settled": True}
    for number in range(count // TRACE_STEPS):
        trace = f"{name}-{number:05}"
        writer.add(TRACES, trace=trace, stage="exploration", end_reason="restart", steps=TRACE_STEPS)
        seen = rng.choices(range(TREES), k=TRACE_STEPS + 1)
        steps = (
            usual
            | {"trace": trace, "seq": seq, "activity": f"org.example.Activity{after % ACTIVITIES}"}
            | {"tree_before": trees[before], "tree_after": trees[after], "duration_ms": 20 * rng.random()}
            for seq, (before, after) in enumerate(itertools.pairwise(seen))
        )
        writer.extend(STEPS, (tuple(step.values()) for step in steps))


def write_findings(writer: Writer, stage: str, sweep: str) -> None:
    for number in range(FINDINGS_EACH):
        row = {"finding": f"{number:012x}", "kind": "crash", "verdict": "verified", "hits": 3, "tries": 3, "steps": 4}
        row["raw"] = "java.lang.NullPointerException\n" + "\tat org.example.Activity.onClick(Activity.java:1)\n" * 40
        if stage == "recheck":
            writer.add(BACKLOG, **row, open=True)
            writer.add(CHECKS, finding=row["finding"], result="reproduced", hits=3, tries=3)
        elif number < 2:
            writer.add(FINDINGS, **row | {"finding": f"{sweep[-4:]}{number:08x}"})


def add_sweep(store: Store, number: int, steps: int, rng: random.Random, trees: list[str]) -> None:
    app = App((), f"{number:064x}", f"org.example.app{number % APPS}", str(number), "App", 21, 35, "Main")
    sweep = store.add_sweep(app, "main", list(STAGES), Settings().model_dump(mode="json"))
    for stage in STAGES.values():
        run = sweep.open_run(stage.name, 1, {}, [])
        for wave in range(stage.waves):
            run.plan_wave(wave, [{}] * (UNITS if stage.needs_device else 1), Output(), list(run.commits()))
            for unit in run.wave(wave).units:
                writer = run.writer(unit.name, stage.writes)
                if stage.name == "exploration" and wave == 0:
                    write_steps(writer, f"{run.id}-{unit.name}", steps // UNITS, rng, trees)
                elif stage.name in ("recheck", "diagnosis") and unit.name == "w0u0000":
                    write_findings(writer, stage.name, sweep.id)
                attempt = Attempt(unit=unit.name, started=datetime.now(UTC))
                run.commit(Commit(attempt=attempt, **dict(writer.finish())))
        run.close()


def measure(store: Store, words: list[str]) -> tuple[float, float, list[dict]]:
    """Wall and CPU seconds, each the least of three runs, and the answer."""
    walls, cpus = [], []
    for _ in range(3):
        began, used = time.perf_counter(), sum(os.times()[2:4])
        command = [sys.executable, "-m", "droidsweep", *words, "--store", str(store.root)]
        output = subprocess.run(command, capture_output=True, check=True).stdout
        walls.append(time.perf_counter() - began)
        cpus.append(sum(os.times()[2:4]) - used)
    return min(walls), min(cpus), json.loads(output)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--sweeps", type=int, default=100)
    parser.add_argument("--steps", type=int, default=100_000, help="of each sweep")
    options = parser.parse_args()
    rng = random.Random(0)
    trees = [rng.randbytes(10).hex() for _ in range(TREES)]
    sizes = []
    with tempfile.TemporaryDirectory(prefix="droidsweep-") as folder:
        store = Store(folder)
        for sweeps in options.sweeps // 10, options.sweeps:
            for number in range(len(store.sweeps()), sweeps):
                add_sweep(store, number, options.steps, rng, trees)
            sizes.append({name: measure(store, words) for name, words in COMMANDS.items()})
            print(f"{sweeps} sweeps, {sum(row['steps'] for row in sizes[-1]['steps per activity'][2]):,} steps")
            for name, (wall, cpu, _) in sizes[-1].items():
                print(f"  {name:22} {wall:5.2f} s wall, {cpu:5.2f} s CPU")
    growth = {name: sizes[1][name][1] / sizes[0][name][1] for name in COMMANDS}
    print("Growth in CPU time:", ", ".join(f"{name} {ratio:.1f}x" for name, ratio in growth.items()))
    return int(max(growth.values()) > MOST_GROWTH)


if __name__ == "__main__":
    sys.exit(main())
