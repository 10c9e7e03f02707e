"""Guesses which steps of a trace matter (AppDoctor, section 6). That costs no device time, and a replay checks it."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from droidsweep.execute.oracle import Oracle
from droidsweep.execute.scenario import Move
from droidsweep.gui.actions import SetNetwork, WidgetAction
from droidsweep.gui.trace import Observation, Step, Trace
from droidsweep.screens import places
from droidsweep.screens.routes import START, Routes, flattened

_TAILS = (1, 2, 4, 8)
_TRIMMED = 3


def guesses(traces: Sequence[Trace], oracle: Oracle | None = None) -> list[list[Move]]:
    """Shorter move lists that may end as the traces do, the shortest first.

    With an oracle, a guess is left out if even the screens that its steps showed then would not add up to the bug.
    """

    def could_show(steps: Sequence[Step]) -> bool:
        pieced = replace(traces[0], steps=(traces[0].steps[0], *steps))
        return oracle is None or bool((found := oracle.check(pieced)) and len(found.trace.steps) == len(pieced.steps))

    found = [*shortest_paths(traces), *map(dependency_slice, traces), *map(without_cycles, traces)]
    if all(_network_changes(trace.steps) for trace in traces):  # they may be needed, though no screen shows it
        changes = _network_changes(traces[0].steps)
        found = [steps if _network_changes(steps) else [*changes, *steps] for steps in found]
    possible = [steps for steps in {tuple(map(Move.of, steps)): steps for steps in found}.values() if could_show(steps)]
    possible += [_trimmed(steps, could_show) for steps in sorted(possible, key=len)[:_TRIMMED]]
    distinct = dict.fromkeys(tuple(map(Move.of, steps)) for steps in possible)
    return [list(moves) for moves in sorted(distinct, key=len)]


def _network_changes(steps: Sequence[Step]) -> list[Step]:
    return [step for step in steps if isinstance(step.action, SetNetwork)][-2:]


def _trimmed(steps: list[Step], could_show: Callable[[Sequence[Step]], bool]) -> list[Step]:
    """Drops the steps that stay on their screen and that the oracle does not need, such as filling other fields."""
    for index in reversed(range(len(steps) - 1)):
        before, after, rest = steps[index].before, steps[index].after.tree, steps[:index] + steps[index + 1 :]
        stays = before and after and places.look(before) == places.look(after)
        if stays and not isinstance(steps[index].action, SetNetwork) and could_show(rest):
            steps = rest
    return steps


def dependency_slice(trace: Trace) -> list[Step]:
    """Figure 5: the last action, the one that it depends on, and so on."""
    seq, kept = len(trace.steps) - 1, []
    while seq > 0:
        kept.append(trace.steps[seq])
        is_enabled = _enabling(trace, seq)
        seq = next(earlier for earlier in range(seq) if is_enabled(trace.steps[earlier].after) or earlier == seq - 1)
    return kept[::-1]


def _enabling(trace: Trace, seq: int) -> Callable[[Observation], bool]:
    """An action on a widget needs that widget (figure 6); one that is always there needs its state (figure 7)."""
    action, before = trace.steps[seq].action, trace.steps[seq - 1].after
    if not isinstance(action, WidgetAction):
        return lambda observation: places.state(observation) == places.state(before)
    target = action.target

    def offers(observation: Observation) -> bool:
        if (tree := observation.tree) is None or observation.activity != before.activity:
            return False
        alike = (p for p, w in enumerate(tree) if (w.cls, w.resource_id) == (target.cls, target.resource_id))
        return any(tree.label(position) == target.label for position in alike)

    return offers


def without_cycles(trace: Trace) -> list[Step]:
    """Leaves out every run of steps that ends in the state in which it began."""
    states = [places.state(step.after) for step in trace.steps[:-1]]
    last_seen = {state: seq for seq, state in enumerate(states)}
    seq, kept = 0, []
    while seq < len(states):
        seq = last_seen[states[seq]] + 1
        kept.append(trace.steps[seq])
    return kept


def shortest_paths(traces: Sequence[Trace]) -> list[list[Step]]:
    """Departure: the shortest way through the traces' screens to one near the end, then the last steps as they were.

    The paper's slice keeps no step that only fills a form, and its states are too fine to recur in a long trace.
    """
    found = []
    for place in (places.shape, places.screen):
        routes = Routes(place)
        endings = []
        for trace in traces:
            for seq, step in enumerate(trace.steps[:-1]):
                routes.observe(step)
                if len(trace.steps) - 1 - seq in _TAILS:
                    endings.append((routes.here, routes.edits, trace.steps[seq + 1 :]))
        paths = routes.paths(START)
        for here, edits, tail in endings:
            if here in paths:
                found.append([*flattened(paths[here], edits=False), *tail])
                found.append([*flattened(paths[here]), *edits, *tail])
    return found
