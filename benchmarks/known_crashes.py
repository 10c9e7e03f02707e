"""Replays the documented steps of real apps' crashes on the embedded device, and on builds that have the fix.

    python -m benchmarks.known_crashes [FLOW...] [--results FOLDER]

The APKs are in DROIDSWEEP_APKS, and DROIDSWEEP_CATALOGUE gives each crash's exception and method. A crash is reproduced
if the stack trace has both, and the same flow runs to its end on the fixed build. FLOW is the start of a name in
benchmarks/flows. With --results each replay is kept in FOLDER, and is not run again until its flow changes.
"""

import argparse
import csv
import hashlib
import json
import os
import sys
import tempfile
import tomllib
from dataclasses import asdict, dataclass
from pathlib import Path

from droidsweep.apk.load import load_app
from droidsweep.base.errors import DroidsweepError
from droidsweep.failures.stack import parse_stack
from droidsweep.flows import Outcome, load_flow
from droidsweep.runner import devices
from droidsweep.runner.config import load_settings
from droidsweep.runner.replays import Plan, replay_flows

FLOWS = Path(__file__).parent / "flows"


@dataclass(frozen=True)
class Crash:
    apk: str
    exception: str  # without its package
    method: str

    def is_in(self, trace: str) -> bool:
        chain = parse_stack(trace)
        has_exception = any(thrown.cls.endswith((f".{self.exception}", f"${self.exception}")) for thrown in chain)
        return has_exception and any(frame.name == self.method for thrown in chain for frame in thrown.frames)


@dataclass(frozen=True)
class Replay:
    ending: str
    trace: str = ""


def scored_crashes(catalogue: Path) -> list[Crash]:
    """Those that need no server, and whose method is known."""
    with catalogue.open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    return [
        Crash(row["file"], row["signature"].split()[0], row["signature"].split()[-1])
        for row in rows
        if row["bug_kind"] in ("crash", "async") and row["offline_ok"] == "yes" and "@" in row["signature"]
    ]


def replay(flow: Path, apk: Path) -> Replay:
    app = load_app(apk)
    settings = devices.prepare(load_settings(workers=1), app)
    (result,) = replay_flows(Plan([load_flow(flow, {})], app, settings), times=1).results
    return Replay(str(result), "".join(failure.raw for failure in result.trace.failures))


def kept_replay(flow: Path, apk: Path, results: Path) -> Replay:
    kept = results / f"{flow.stem}.{apk.stem}.{hashlib.sha256(flow.read_bytes()).hexdigest()[:8]}.json"
    if not kept.exists():
        try:
            kept.write_text(json.dumps(asdict(replay(flow, apk))))
        except DroidsweepError as error:
            return Replay(str(error))
    return Replay(**json.loads(kept.read_text()))


def judge(flow: Path, entry: dict[str, str], crash: Crash, apks: Path, results: Path) -> tuple[bool, str]:
    """Whether the crash is reproduced, and what there is to say about it."""
    buggy = kept_replay(flow, apks / crash.apk, results)
    if not crash.is_in(buggy.trace):
        return False, "; ".join(filter(None, [buggy.ending, entry.get("note")]))
    if "fixed" not in entry:
        return True, ""
    fixed = kept_replay(flow, apks / entry["fixed"], results)
    return fixed.ending == Outcome.PASSED, f"on {entry['fixed']}: {fixed.ending}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", nargs="*", metavar="FLOW")
    parser.add_argument("--results", type=Path, metavar="FOLDER")
    options = parser.parse_args()
    apks, catalogue = os.environ.get("DROIDSWEEP_APKS"), os.environ.get("DROIDSWEEP_CATALOGUE")
    if not apks or not catalogue:
        sys.exit("optional data: set DROIDSWEEP_APKS and DROIDSWEEP_CATALOGUE")
    entries = tomllib.loads((FLOWS / "crashes.toml").read_text(encoding="utf-8"))
    verdicts = []
    print("flow\tdocumented\treproduced\tremark")
    with tempfile.TemporaryDirectory() as temporary:
        results = options.results or Path(temporary)
        results.mkdir(parents=True, exist_ok=True)
        for crash in scored_crashes(Path(catalogue)):
            name = next((name for name, entry in entries.items() if crash.method.endswith(f".{entry['method']}")), "")
            if options.names and not name.startswith(tuple(options.names)):
                continue
            found, remark = False, "it has no flow"
            if name:
                found, remark = judge(FLOWS / f"{name}.yaml", entries[name], crash, Path(apks), results)
            verdicts.append(found)
            documented = f"{crash.exception} in {'.'.join(crash.method.split('.')[-2:])}"
            print(name, documented, "yes" if found else "no", remark, sep="\t", flush=True)
    print(f"{sum(verdicts)} of {len(verdicts)} reproduced")


if __name__ == "__main__":
    main()
