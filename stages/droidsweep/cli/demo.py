"""`droidsweep demo`."""

import tomllib
from importlib import metadata
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from droidsweep.base.errors import BadInput
from droidsweep.cli import options as o


def demo(
    fixed: Annotated[bool, Option("--fixed", help="Sweep the build in which the bugs are fixed.")] = False,
    diff: Annotated[bool, Option("--diff", help="Show what the next build changed, against the fixed one.")] = False,
    budget: o.BudgetText = None,
    workers: Annotated[int | None, Option(metavar="N", help="Devices at once. Default: 1.")] = None,
    seed: o.Seed = None,
    store: o.StoreDir = None,
    as_json: o.AsJson = False,
) -> int:
    """Sweep the bundled sample app.

    It comes with two seed flows for Genie, which a short sweep would be slow to hit on.
    Exits 0 when it found the planted bugs, but for a rare one, and else 3. With --fixed it must find nothing.
    """
    from droidsweep.base.console import stderr
    from droidsweep.cli.summary import print_outcome
    from droidsweep.cli.sweep import sweep_app
    from droidsweep.runner.config import load_settings

    # The sample is droidsweep's own code, so it may run where there is no sandbox.
    if fixed and diff:
        raise BadInput("--diff compares the next build with the fixed one; leave out --fixed")
    config = sample_file("demo-diff.toml" if diff else "demo.toml")
    settings = load_settings(config, budget=budget, workers=workers, seed=seed, allow_unconfined=True)
    if not diff:
        stderr.print("Genie starts from two seed flows that come with the demo. Neither shows a bug by itself.")
    apk = "sample-next.apk" if diff else "sample-fixed.apk" if fixed else "sample.apk"
    outcome = sweep_app(sample_file(apk), settings, store)
    print_outcome(outcome, as_json=as_json)
    if outcome.problems:
        return 3
    shown = [finding for finding in outcome.listed if finding["last_seen"] == outcome.sweep.id]
    if fixed:
        return 1 if shown else 0
    planted = tomllib.loads(sample_file("planted.toml").read_text(encoding="utf-8"))["change" if diff else "bug"]
    planted = [bug for bug in planted if not bug.get("rare")]
    missed = [bug["name"] for bug in planted if not any(is_planted(finding, bug) for finding in shown)]
    stderr.print(f"\nFound {len(planted) - len(missed)} of the {len(planted)} planted {'changes' if diff else 'bugs'}.")
    if not diff:
        stderr.print("`droidsweep demo --diff` shows what a new build changed.")
    if missed:
        stderr.print(f"Missed: {', '.join(missed)}. A larger --budget should find them.")
    return 3 if missed else 0


def is_planted(finding: dict[str, Any], bug: dict[str, str]) -> bool:
    if "title" in bug:
        is_alike = all(finding[key] == bug[key] for key in ("kind", "severity") if key in bug)
        return is_alike and bug["title"] in finding["title"]
    return finding["exception"] == bug["exception"] and bug["method"] in finding["raw"]


def sample_file(name: str) -> Path:
    """From the checkout if this is one, else from where the wheel put it."""
    if (in_checkout := Path(__file__).parents[3] / "data" / "sample" / name).is_file():
        return in_checkout
    for file in metadata.files("droidsweep") or ():
        if file.parts[-2:] == ("droidsweep-sample", name):
            return Path(str(file.locate())).resolve()
    raise BadInput(f"the sample's {name} is missing from this installation; install droidsweep again")
