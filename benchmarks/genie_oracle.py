"""Times Genie's oracle on the mutants of stored sweeps, with the fast tree distance and with apted alone.

Both runs judge the same screens, read beforehand, and compute each pair's difference once. It also gives the rate of
mutants and the share that replayed.

    python benchmarks/genie_oracle.py STORE...
"""

import argparse
import time
from collections import Counter
from pathlib import Path

from droidsweep.gui.diff import Labelled, edits, reference_edits
from droidsweep.history.outcome import views_of
from droidsweep.store.store import Store
from droidsweep.techniques.contrast.stages import models
from droidsweep.techniques.genie.effects import Differ, Effects
from droidsweep.techniques.genie.oracle import Mutant, judge
from droidsweep.techniques.genie.stages.oracle import mutants_of


def timed(mutants: list[Mutant], differ: Differ) -> tuple[float, list[bool]]:
    effects, began = Effects(differ), time.process_time()
    verdicts = [bool(judge(mutant, effects)) for mutant in mutants]
    return time.process_time() - began, verdicts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("stores", nargs="+", type=Path)
    edits(Labelled("ab", [-1, 0]), Labelled("ba", [-1, 0]))  # loads the compiled kernel
    totals: Counter[str] = Counter()
    for root in parser.parse_args().stores:
        sweep = Store(root).sweep()
        log = views_of(sweep)
        mutants = list(mutants_of(log, models.reader(log)))
        timed(mutants, edits)  # screens are read when first asked
        (fast, ours), (slow, theirs) = timed(mutants, edits), timed(mutants, reference_edits)
        results = Counter(log.column("SELECT result FROM mutant_runs WHERE result != 'pruned'"))
        minutes = log.column("SELECT sum(seconds) / 60 FROM attempts WHERE stage = 'mutant-execution'")[0]
        figures = {"fast": fast, "slow": slow, "run": results.total(), "replayed": results["replayed"]}
        figures |= {"rerouted": results["rerouted"]}
        figures |= {"minutes": minutes, "differing": sum(a != b for a, b in zip(ours, theirs, strict=True))}
        totals.update(figures)
        show(sweep.app.label, figures)
    show("All", dict(totals))


def show(name: str, figures: dict[str, float]) -> None:
    fast, slow = figures["fast"], figures["slow"]
    print(
        f"{name}: {fast:.3f} s against {slow:.1f} s, {slow / fast:.0f} times;"
        f" {figures['differing']:.0f} verdicts differ; {figures['run']:.0f} mutants,"
        f" {figures['run'] / figures['minutes']:.0f} a minute, {figures['replayed'] / figures['run']:.0%} replayed,"
        f" {figures['rerouted'] / figures['run']:.0%} more after a shortened insertion"
    )


if __name__ == "__main__":
    main()
