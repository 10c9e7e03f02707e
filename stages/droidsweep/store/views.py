"""The views that users query: each stage's newest sealed generation, with the store's bookkeeping beside it."""

import json
import re
from collections.abc import Sequence
from importlib import resources
from typing import Any

import pyarrow as pa

from droidsweep.store.log import Log
from droidsweep.store.run import Run
from droidsweep.store.schema import BOOL, INT, LONG, REAL, TEXT, TEXTS, TIME
from droidsweep.store.store import Store
from droidsweep.store.sweep import Sweep

_SWEEPS = pa.schema(
    dict.fromkeys(("sweep", "package", "version", "apk_sha256", "channel"), TEXT)
    | {"started": TIME, "status": TEXT, "label": TEXT, "folder": TEXT, "settings": TEXT}
    | {"version_code": LONG, "base": TEXT, "commit": TEXT, "ci_url": TEXT}
)
_RUNS = pa.schema(
    dict.fromkeys(("sweep", "run", "stage"), TEXT)
    | {"generation": INT, "params": TEXT, "status": TEXT, "stale": BOOL, "inputs": TEXTS, "problems": TEXTS}
)
_ATTEMPTS = pa.schema(
    dict.fromkeys(("sweep", "run", "stage", "unit"), TEXT)
    | {"started": TIME, "device": TEXT, "seconds": REAL, "events": INT, "error": TEXT}
)
_TRIAGE = pa.schema(dict.fromkeys(("sweep", "package", "finding", "decision", "note"), TEXT) | {"decided": TIME})


def open_views(store: Store, sweeps: Sequence[Sweep] | None = None, *, run: Run | None = None) -> Log:
    """Opens the views, of all sweeps by default. With `run`, of its sweep alone, as its stage's result."""
    if sweeps is None:
        sweeps = [store.sweep(run.sweep_id)] if run else store.sweeps()
    chosen = {run.record.stage: run} if run else {}
    log = Log(shown for sweep in sweeps for shown in (sweep.current() | chosen).values())
    log.load("sweeps", pa.Table.from_pylist([_sweep_row(sweep) for sweep in sweeps], _SWEEPS))
    log.load("runs", pa.Table.from_pylist([row for s in sweeps for row in _run_rows(s)], _RUNS))
    log.load("attempts", pa.Table.from_pylist([row for s in sweeps for row in _attempt_rows(s)], _ATTEMPTS))
    log.load("triage", pa.Table.from_pylist([dict(decision) for decision in store.decisions()], _TRIAGE))
    definitions = resources.files(__package__).joinpath("views.sql").read_text(encoding="utf-8")
    log.connection_for(" ".join(re.findall(r"(?:FROM|JOIN|VIEW) ([\w.]+)", definitions))).execute(definitions)
    return log


def _sweep_row(sweep: Sweep) -> dict[str, Any]:
    record = sweep.record
    return {
        "sweep": sweep.id,
        "package": record.app.package,
        "version": record.app.version,
        "apk_sha256": record.app.sha256,
        "channel": record.channel,
        "started": record.started,
        "status": sweep.status,
        "label": record.app.label,
        "folder": str(sweep.folder),
        "settings": json.dumps(record.settings),
        "version_code": record.app.version_code,
    } | {name: record.settings.get(name) for name in ("base", "commit", "ci_url")}


def _run_rows(sweep: Sweep) -> list[dict[str, Any]]:
    stale = sweep.stale()
    return [
        _identity(run)
        | {
            "generation": run.record.generation,
            "params": json.dumps(run.record.params),
            "status": run.seal.status if run.seal else "running",
            "stale": run.id in stale,
            "inputs": run.record.inputs,
            "problems": run.seal.problems if run.seal else (),
        }
        for run in sweep.runs()
    ]


def _attempt_rows(sweep: Sweep) -> list[dict[str, Any]]:
    return [
        _identity(run) | dict(attempt)
        for run in sweep.runs()
        for attempt in (*run.failed_attempts(), *(commit.attempt for commit in run.commits().values()))
    ]


def _identity(run: Run) -> dict[str, Any]:
    return {"sweep": run.sweep_id, "run": run.id, "stage": run.record.stage}
