"""Sweeps the builds that have documented functional bugs with one rule a bug, and the builds that fixed them.

    python -m benchmarks.rules_on_bugs --results FOLDER [BUILD...] [--budget 3000ev] [--seed N] [--techniques rules]

The APKs are in DROIDSWEEP_APKS, and `rules/bugs.toml` lists the bugs. BUILD is part of an APK's file name. A build is
swept once, with the rules of the bugs that it has and of those that it fixed. The search ends once the former have all
failed and the latter have had --checks checks each. A bug is found if its rule gives a verified finding, and does not
fail on the fixed build; read the reproducer to see that it is that bug. Each run is kept in FOLDER, and not made again.
"""

import argparse
import json
import os
import shutil
import sys
import tomllib
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from unittest import mock

from benchmarks.watched_sweep import Watch, _ending_early
from droidsweep.apk.load import load_app
from droidsweep.flows import Outcome
from droidsweep.history.outcome import outcome_of
from droidsweep.report.files import reported
from droidsweep.runner import devices, local
from droidsweep.runner.config import load_settings
from droidsweep.store.store import Store
from droidsweep.techniques.rules.rule import Ending, Rule

RULES = Path(__file__).with_name("rules")


@dataclass
class RuleWatch(Watch):
    broken: frozenset[str] = frozenset()  # the rules that this build should fail
    mended: frozenset[str] = frozenset()
    enough: int = 0  # checks of each of the latter
    checks: Counter[str] = field(default_factory=Counter)
    failed_at: dict[str, int] = field(default_factory=dict)  # the events before each rule's first failure

    @property
    def has_seen_all(self) -> bool:
        return self.broken <= self.failed_at.keys() and all(self.checks[rule] >= self.enough for rule in self.mended)

    def saw(self, rule: Rule, ending: Ending) -> Ending:
        self.checks[rule.name] += ending.outcome in (Outcome.PASSED, Outcome.ASSERTION_FAILED)
        if ending.outcome is Outcome.ASSERTION_FAILED:
            self.failed_at.setdefault(rule.name, self.events)
        return ending


def sweep_build(build: str, bugs: list[dict[str, str]], folder: Path, options: argparse.Namespace) -> dict[str, Any]:
    shutil.rmtree(folder, ignore_errors=True)  # an interrupted run's store would be history to this one
    (folder / "rules").mkdir(parents=True)
    broken, mended = ([RULES / bug["rule"] for bug in bugs if bug.get(key) == build] for key in ("build", "fixed"))
    for rule in *broken, *mended:
        shutil.copy(rule.with_suffix(".yaml"), folder / "rules")
    app = load_app(next(Path(os.environ["DROIDSWEEP_APKS"]).glob(f"*{build}-*.apk")))
    flags = {name: getattr(options, name) for name in ("budget", "seed", "techniques")}
    flags["api"] = next((bug["api"] for bug in bugs if "api" in bug and build in (bug["build"], bug["fixed"])), None)
    settings = devices.prepare(load_settings(workers=1, rules=str(folder / "rules"), **flags), app)
    sweep, check = local.create_sweep(Store(folder / "store"), app, settings), Rule.check
    names = {"broken": frozenset(rule.name for rule in broken), "mended": frozenset(rule.name for rule in mended)}
    watch = RuleWatch((), enough=options.checks, **names)
    watched = mock.patch.object(Rule, "check", lambda rule, *given: watch.saw(rule, check(rule, *given)))
    with reported(sweep), watched, _ending_early(watch):
        local.run_sweep(sweep, watch)
    outcome = outcome_of(sweep)
    return {
        row["rule"]: row
        | {"events": watch.failed_at.get(row["rule"])}
        | {"findings": [[f["verdict"], f["steps"]] for f in outcome.findings if f" {row['rule']} fails" in f["title"]]}
        for row in outcome.rules
    }


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("builds", nargs="*", metavar="BUILD")
    parser.add_argument("--results", type=Path, metavar="FOLDER", required=True)
    parser.add_argument("--budget", default="3000ev")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--techniques", default="rules")
    parser.add_argument("--checks", type=int, default=30, help="of a rule on the build that fixed its bug")
    parser.add_argument("--no-runs", action="store_true", help="report only what FOLDER holds")
    return parser.parse_args()


def main() -> None:
    options = parse_options()
    if not os.environ.get("DROIDSWEEP_APKS"):
        sys.exit("optional data: set DROIDSWEEP_APKS")
    bugs = tomllib.loads((RULES / "bugs.toml").read_text(encoding="utf-8"))["bug"]
    runs = {}
    for build in dict.fromkeys(bug[key] for key in ("build", "fixed") for bug in bugs if key in bug):
        kept = options.results / f"{build}.json"
        is_wanted = not options.no_runs and (not options.builds or any(part in build for part in options.builds))
        if is_wanted and not kept.exists():
            kept.write_text(json.dumps(sweep_build(build, bugs, options.results / build, options), indent=1))
        runs[build] = json.loads(kept.read_text()) if kept.exists() else {}
    print("bug\tfailed/checked\tevents to the first failure\tverdict and steps\tfailed/checked once fixed")
    found = 0
    for bug in bugs:
        run, fixed = (runs.get(bug.get(key), {}).get(Path(bug.get("rule", "")).name) for key in ("build", "fixed"))
        counts = [f"{each['failed']}/{each['checked']}" if each else "" for each in (run, fixed)]
        about = [run["events"], run["findings"]] if run else [bug.get("note", "not run"), ""]
        print(bug["issue"], counts[0], *about, counts[1], sep="\t")
        found += (
            bool(run)
            and not (fixed and fixed["failed"])
            and any(verdict == "verified" for verdict, _ in run["findings"])
        )
    print(f"{found} of {len(bugs)} bugs found")


if __name__ == "__main__":
    main()
