"""What the reports say of a sweep and of a replay."""

import shlex
from collections import Counter
from dataclasses import replace

from droidsweep.gui import actions as a
from droidsweep.gui.trace import EndReason, Step, Trace
from droidsweep.pipeline.outcome import Outcome, Row, is_past


def headline(outcome: Outcome) -> str:
    """The first thing to know about a sweep."""
    counts = Counter(finding["novelty"] for finding in outcome.shown if not is_past(finding))
    parts = [f"{counts[novelty]} {novelty}" for novelty in ("new", "regressed") if counts[novelty]]
    total = counts["new"] + counts["regressed"]
    found = f"{' and '.join(parts)} finding{'' if total == 1 else 's'}" if parts else ""
    if outcome.problems:
        return f"Incomplete, with {found} so far" if found else "Incomplete, so this is no pass"
    if outcome.sweep.is_import:
        return "Imported traces, which are not judged"
    return found or ("Nothing new" if counts else "No findings")


def replay_command(finding: Row, outcome: Outcome) -> str:
    return f"droidsweep replay {finding['finding']} --store {shlex.quote(str(outcome.sweep.store_root))}"


def told(trace: Trace) -> list[Step]:
    """The reset, and the steps worth telling. A flow looks for a widget in many short waits, which are told as one."""
    steps: list[Step] = []
    for step in trace.steps:
        if isinstance(step.action, a.Wait) and steps and isinstance(earlier := steps[-1].action, a.Wait):
            steps[-1] = replace(step, action=a.Wait(earlier.duration_ms + step.action.duration_ms))
        else:
            steps.append(step)
    looked_in_vain = trace.end_reason is EndReason.DIVERGED and isinstance(steps[-1].action, a.Wait)
    return steps[:-1] if looked_in_vain else steps
