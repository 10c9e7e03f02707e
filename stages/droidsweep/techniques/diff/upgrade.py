"""Makes data with the old build, and looks at it after a restart and after an upgrade."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from droidsweep.execute import slicing
from droidsweep.execute.executor import perform
from droidsweep.execute.explore import Policy, wander
from droidsweep.execute.scenario import Move
from droidsweep.execute.session import Session
from droidsweep.gui.actions import Launch, LongTap, PressKey, Scroll, Stop, Swipe, Tap
from droidsweep.gui.trace import EndReason, Step, Trace
from droidsweep.gui.tree import Flag
from droidsweep.techniques.diff.changes import Builds
from droidsweep.techniques.diff.following import follow
from droidsweep.techniques.diff.pairs import Pair

RESTART = (Move(PressKey("home")), Move(Stop()), Move(Launch()))  # what the control run has in place of an upgrade

_STEPS_AFTER = 15
_LONG_USE = 60  # steps


class Script(NamedTuple):
    """Steps that make data, and then steps that lead to where it shows."""

    make: Sequence[Move] = ()
    look: Sequence[Move] = ()


def scripts(traces: Iterable[Trace]) -> list[Script]:
    """One for each form that kept its input, then for each box that was ticked; and a long one of each trace."""
    found: dict[tuple[bool, str | None, str], tuple[Trace, int]] = {}
    long: list[Script] = []
    for trace in traces:
        for seq, step in enumerate(trace.steps):
            if isinstance(step.action, Tap) and (step.kept_input or _ticks(step)):
                name = step.action.target.resource_id if step.kept_input else step.action.target.label
                key = (not step.kept_input, f"{trace.steps[seq - 1].after.activity} {step.after.activity}", name)
                found[key] = min(found.get(key, (trace, seq)), (trace, seq), key=lambda place: place[1])
        if any(step.kept_input for step in trace.steps[:_LONG_USE]):
            long.append(Script([Move.of(step) for step in trace.steps[1:_LONG_USE]]))
    short = [(key[0], _shortest(trace.until(seq))) for key, (trace, seq) in sorted(found.items())]
    forms, boxes = ([script for is_box, script in short if is_box is wanted] for wanted in (False, True))
    return [*forms[:3], *boxes[:1], *long[:1], *forms[3:], *boxes[1:], *long[1:]] or [Script()]


def upgrades(session: Session, builds: Builds, wanted: Iterable[Script], policy: Policy) -> Iterator[Pair]:
    """The first script is tried whatever the budget."""
    for number, script in enumerate(wanted):
        if number and session.meter.exhausted:
            return
        policy.observe(session.begin(old_build=""))
        _take(session, script.make, policy)
        upgrade_at = len(session.steps)
        _take(session, (*RESTART, *script.look), policy)
        wander(session, policy, _STEPS_AFTER)
        control = session.finish(EndReason.DONE)
        if len(control.steps) >= upgrade_at + len(RESTART):  # else the old build has crashed
            yield follow(
                session, builds, control, on_old_build=True, restart=range(upgrade_at, upgrade_at + len(RESTART))
            )


def _take(session: Session, moves: Iterable[Move], policy: Policy) -> None:
    for move in moves:
        if step := perform(session, move):
            policy.observe(step)


def _ticks(step: Step) -> bool:
    if step.before is None or step.position is None or step.before.floating:
        return False
    return any(step.before[inner].has(Flag.CHECKABLE) for inner in step.before.subtree(step.position))


def _shortest(trace: Trace) -> Script:
    """The way back to the form passes the pages that list what it made."""
    typed = [path for path in slicing.shortest_paths([trace]) if not trace.steps[-1].kept_input or _types(path)]
    steps = min(typed, key=len, default=list(trace.steps[1:]))
    if trace.steps[-1].kept_input:  # with every field of the form filled in
        steps = max((path for path in typed if len(path) <= len(steps) + 6), key=len, default=steps)
    looking = [step for step in steps[:-1] if isinstance(step.action, Tap | LongTap | Scroll | Swipe | PressKey)]
    return Script(list(map(Move.of, steps)), [Move.of(step) for step in looking if not _ticks(step)])


def _types(steps: Sequence[Step]) -> bool:
    return any(hasattr(step.action, "text") for step in steps)
