"""Shortens and verifies a bug that shows as a difference between two runs."""

from collections.abc import Callable
from dataclasses import replace

from droidsweep.diagnose.minimise import minimise
from droidsweep.diagnose.reproducer import flow_of, replay_flow
from droidsweep.diagnose.verdict import Diagnosis
from droidsweep.execute.executor import Executor
from droidsweep.execute.oracle import Comparison, Difference, SetAside


def shortened(
    comparison: Comparison, stop: Callable[[], bool] = lambda: False, may_polish: Callable[[], bool] = lambda: True
) -> Difference:
    return comparison.evidence(minimise(comparison.start(), comparison.shows, stop=stop, may_polish=may_polish))


def verified(executor: Executor, found: Difference, replays: int) -> Diagnosis:
    """Raises `SetAside` unless the exported flow always fails, and that of the control run passes."""
    if not found.assertion:
        raise SetAside("no assertion tells the two runs apart")
    session = executor.session
    control = replace(found, trace=found.control, title=f"Without the steps that cause this: {found.title}")
    flow, control_flow = flow_of(session, found), flow_of(session, control)
    # Two builds that took the same steps share one flow. Only if they did not has the old one its own.
    is_shared = found.control.is_old and not found.causes
    for text in dict.fromkeys([flow, control_flow] if is_shared else [control_flow]):
        runs = replay_flow(session, text, control, 1, on_old_build=found.control.is_old)
        if runs.passed and not runs.hits:
            break
    else:
        raise SetAside(f"its flow does not pass on the control run: {runs.miss or 'the assertion fails there too'}")
    if (runs := replay_flow(session, flow, found, replays)).hits < replays:
        raise SetAside(f"its flow does not always fail at its assertion: {runs.miss}")
    reason = "The old build needs other steps, which its own flow has." if is_shared and text != flow else ""
    steps = len(found.scenario.moves)
    return Diagnosis(found.verdict, reason, _pictured(executor, found), flow, steps, replays, replays, True, text)


def _pictured(executor: Executor, found: Difference) -> Difference:
    """A mark is a position in a tree, so it is kept only if the new runs end on trees of the same size."""
    trace, control = executor.pictured(found.scenario), executor.pictured(found.control_scenario)
    if (len(trace.steps), len(control.steps)) != (len(found.trace.steps), len(found.control.steps)):
        return replace(found, position=None, control_position=None)
    sizes = [len(run.steps[-1].after.tree or ()) for run in (trace, control, found.trace, found.control)]
    found = replace(found, trace=trace, control=control)
    return found if sizes[:2] == sizes[2:] else replace(found, position=None, control_position=None)
