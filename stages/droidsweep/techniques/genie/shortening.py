"""Replays a violation, and takes from its seed and its insertion all that it can do without. The paper does neither."""

from droidsweep.diagnose.minimise import minimise
from droidsweep.gui.diff import reference_edits
from droidsweep.techniques.contrast.claims import Contrast
from droidsweep.techniques.contrast.identity import symptom
from droidsweep.techniques.contrast.trials import Trials
from droidsweep.techniques.genie.effects import Effects
from droidsweep.techniques.genie.oracle import Mutant, Violation, judge


def shortened(found: Contrast, trials: Trials) -> Contrast | str:
    """Or why it is no report. The difference that is reported is apted's."""
    run, effects, wanted = found.deviant, Effects(), symptom(found)
    inserted = range(found.matter[0], found.matter[-1] + 1)
    # Only whole loops can go, and none that holds just a part of the insertion.
    loops = [loop for loop in run.loops if set(loop) < set(inserted) or not set(loop) & set(inserted)]
    shown: dict[tuple[range, ...], Mutant] = {}

    def violation(mutant: Mutant, effects: Effects) -> Violation | None:
        return next((v for v in judge(mutant, effects) if symptom(mutant.contrast(v)) == wanted), None)

    def shows(kept: list[range]) -> bool:
        indices = run.without(loop for loop in loops if loop not in kept)
        length = sum(index in inserted for index in indices)
        seed = trials.run([run.moves[index] for index in indices if index not in inserted]) if length else None
        if seed is None or (mutated := trials.run([run.moves[index] for index in indices])) is None:
            return False
        shown[tuple(kept)] = Mutant(seed, mutated, sum(index < inserted.start for index in indices), length)
        return violation(shown[tuple(kept)], effects) is not None

    needed = [loop for loop in loops if not run.only_looks(loop) or loop.start in inserted or loop.stop == len(run)]
    start = next((kept for kept in (needed, loops) if shows(kept)), None)
    if start is None:
        return "it did not happen again"
    best = shown[tuple(minimise(start, shows, stop=trials.is_over))]
    reported = violation(best, Effects(reference_edits)) or violation(best, effects)
    assert reported is not None
    return best.contrast(reported)
