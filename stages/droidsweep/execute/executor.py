"""Runs scenarios on a session."""

from collections.abc import Callable
from dataclasses import dataclass, field

from droidsweep.execute.guard import Refused
from droidsweep.execute.scenario import Locate, Move, Scenario, by_target, ran_to_end
from droidsweep.execute.session import Session
from droidsweep.gui.actions import Action, Hold, Scroll, Target, Upgrade, WidgetAction
from droidsweep.gui.trace import EndReason, Step, Trace
from droidsweep.gui.tree import Flag
from droidsweep.screens.bind import bind

_MOST_SCROLLS = 12
_RUNS_FOR_COLD = 2  # a cold run takes so many warm ones more
_PICTURE_S = 0.15  # to draw and encode a screen, on the embedded device


@dataclass(slots=True)
class _Node:
    """A step in the tree of all runs so far."""

    step: Step
    trace: Trace  # a run that took this step
    next: dict[Move, "_Node"] = field(default_factory=dict)


class Executor:
    """Runs scenarios, and answers from its earlier runs when the same moves were already made."""

    def __init__(self, session: Session) -> None:
        self.session = session
        self._roots: dict[str | None, _Node] = {}  # by the old build that their runs start on
        self._resets: list[float] = []  # the seconds that each one took
        self._steps = 0
        self._spent_on_steps = 0.0

    @property
    def runs(self) -> int:
        """How many scenarios the device has run."""
        return len(self._resets)

    def run(self, scenario: Scenario, *, afresh: bool = False) -> Trace:
        """The scenario's trace. `afresh` runs it on the device even if the outcome is known."""
        known = None if afresh else self._recall(scenario)
        if known and (scenario.if_missing != "scroll" or ran_to_end(scenario.moves, known)):
            return known
        trace = play(self.session, scenario)
        self._remember(trace, scenario.old_build)
        return trace

    def pictured(self, scenario: Scenario) -> Trace:
        """A new run, with a screenshot after every step."""
        with self.session.screenshots(True):
            return play(self.session, scenario)

    def cost(self, length: int) -> float:
        """Estimates one run of `length` moves, in the unit of the session's budget."""
        budget = self.session.meter.budget
        if budget and budget.unit == "ev":
            return length + 1
        # The first reset may have started the device, which the median leaves out.
        reset = sorted(self._resets)[(len(self._resets) - 1) // 2] if self._resets else 0
        return reset + length * self._spent_on_steps / max(1, self._steps)

    def cost_of_verifying(self, length: int, replays: int) -> float:
        """Estimates the replays. One is cold, and one takes screenshots, which at least doubles its cost."""
        is_timed = self.session.meter.is_timed
        pictures = _PICTURE_S * (length + 1) if is_timed else 0
        for_cold = _RUNS_FOR_COLD if is_timed and self.session.device.profile.restarts_warm else 0
        return (replays + for_cold) * self.cost(length) + max(self.cost(length), pictures)

    def _recall(self, scenario: Scenario) -> Trace | None:
        if (node := self._roots.get(scenario.old_build)) is None:
            return None
        steps, reason = [node.step], EndReason.DONE
        for move in scenario.moves:
            if node.step.after.failures:
                break
            if bound := scenario.locate(move, node.step.after):
                if (node := node.next.get(Move(bound.action, move.fidelity))) is None:
                    return None
                steps.append(node.step)
            elif scenario.if_missing == "stop":
                reason = EndReason.DIVERGED
                break
        reason = EndReason.FAILURE if node.step.after.failures else reason
        is_old = scenario.old_build is not None and not any(isinstance(step.action, Upgrade) for step in steps)
        return Trace(node.trace.id, tuple(steps), reason, is_old)

    def _remember(self, trace: Trace, old_build: str | None) -> None:
        """Adds a run to the tree. If the same moves once had another outcome, the new one replaces it."""
        reset, *steps = trace.steps
        self._resets.append(reset.duration_ms / 1000)
        self._steps += len(steps)
        self._spent_on_steps += sum(step.duration_ms for step in steps) / 1000
        node = self._roots[old_build] = _updated(self._roots.get(old_build), reset, trace)
        for step in steps:
            following = node.next[Move.of(step)] = _updated(node.next.get(Move.of(step)), step, trace)
            node = following


def _updated(node: _Node | None, step: Step, trace: Trace) -> _Node:
    return _Node(step, trace, node.next if node and not step.after.failures else {})


def play(session: Session, scenario: Scenario) -> Trace:
    """Resets the app and makes the moves, until the app fails. The trace holds what really ran."""
    holds = [move.action.site for move in scenario.moves if isinstance(move.action, Hold)]
    session.begin(holds, old_build=scenario.old_build)
    for move in scenario.moves:
        step = perform(session, move, scenario.locate)
        if not step and scenario.if_missing == "scroll":
            position = scroll_to(session, move.action, lambda scroll, _: perform(session, Move(scroll)))
            if position is not None:
                perform(session, move, scenario.locate)
        if not step and scenario.if_missing == "stop":
            return session.finish(EndReason.DIVERGED)
    return session.finish(EndReason.DONE)


def perform(session: Session, move: Move, locate: Locate = by_target) -> Step | None:
    """None, with nothing done, if the app has failed, or the action is unsupported or avoided or finds no widget."""
    is_possible = (move.action.kind, move.fidelity) in session.device.profile.supported
    if session.current.failures or not is_possible or (bound := locate(move, session.current)) is None:
        return None
    try:
        return session.perform(bound, move.fidelity)
    except Refused:
        return None


def scroll_to(session: Session, action: Action, scroll: Callable[[Scroll, int], object]) -> int | None:
    """Scrolls the largest list until the action's widget shows, and returns its position.

    Rows move, so only an id or a label can find it. `scroll` performs a scroll on the list at a position.
    """
    is_named = isinstance(action, WidgetAction) and (action.target.label or action.target.resource_id)
    for _ in range(_MOST_SCROLLS if is_named else 0):
        if not (tree := session.current.tree):
            break
        lists = [p for p, widget in enumerate(tree) if widget.has(Flag.SCROLLABLE) and not widget.has(Flag.HORIZONTAL)]
        if not lists:
            break
        largest = max(lists, key=lambda position: tree[position].bottom - tree[position].top)
        scroll(Scroll(Target.of(tree, largest), "down"), largest)
        if session.current.tree == tree:
            break
        if (binding := bind(action, session.current.tree)) and binding.rule in ("", "label"):
            return binding.bound.position
    return None
