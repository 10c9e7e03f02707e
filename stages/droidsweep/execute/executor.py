"""Replays moves, and remembers what the app did so that no sequence is paid for twice."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from droidsweep.execute.play import play
from droidsweep.execute.scenario import Move, in_form, ran_to_end, turning
from droidsweep.execute.session import Session
from droidsweep.gui.trace import Step, Trace
from droidsweep.screens.bind import bind

_PICTURE_S = 0.15  # to draw and encode a screen, on the embedded device


@dataclass(slots=True)
class _Node:
    step: Step
    trace: Trace  # a replay that took this step
    next: dict[Move, "_Node"] = field(default_factory=dict)


class Replayer:
    def __init__(self, session: Session) -> None:
        self.session = session
        self._root: _Node | None = None
        self._resets: list[float] = []  # what each one cost, in the meter's unit
        self._steps = 0
        self._spent_on_steps = 0.0

    def run(self, moves: Sequence[Move], *, afresh: bool = False, scroll: bool = False) -> Trace:
        """What really ran: a move whose widget is missing is skipped, with `scroll` only after looking for it.

        `afresh` asks the device even if the outcome is known.
        """
        moves = list(turning(in_form(moves, self.session.device.profile)))
        if not afresh and (known := self._recall(moves)) and (not scroll or ran_to_end(moves, known)):
            return known
        trace = play(self.session, moves, skip_unbound=True, scroll=scroll)
        self._remember(trace)
        return trace

    def cost(self, length: int) -> float:
        """Of one replay, in the unit of the session's budget."""
        budget = self.session.meter.budget
        if budget and budget.unit == "ev":
            return length + 1
        # The first reset may have started the device, which the median leaves out.
        reset = sorted(self._resets)[(len(self._resets) - 1) // 2] if self._resets else 0
        return reset + length * self._spent_on_steps / max(1, self._steps)

    def cost_of_confirming(self, length: int, replays: int) -> float:
        """The first replay takes pictures, which costs as much again, or far more on a quick app."""
        budget = self.session.meter.budget
        pictures = _PICTURE_S * (length + 1) if budget and budget.unit == "s" else 0
        return replays * self.cost(length) + max(self.cost(length), pictures)

    def _recall(self, moves: Sequence[Move]) -> Trace | None:
        if (node := self._root) is None:
            return None
        steps = [node.step]
        for action, fidelity in moves:
            if node.step.after.failures:
                break
            if binding := bind(action, node.step.after.tree):
                if (node := node.next.get(Move(binding.bound.action, fidelity))) is None:
                    return None
                steps.append(node.step)
        return Trace(node.trace.id, tuple(steps), node.trace.end_reason)

    def _remember(self, trace: Trace) -> None:
        """Where the app has behaved in two ways, the later one counts."""
        reset, *steps = trace.steps
        self._resets.append(reset.duration_ms / 1000)
        self._steps += len(steps)
        self._spent_on_steps += sum(step.duration_ms for step in steps) / 1000
        node = self._root = _updated(self._root, reset, trace)
        for step in steps:
            following = node.next[Move.of(step)] = _updated(node.next.get(Move.of(step)), step, trace)
            node = following


def _updated(node: _Node | None, step: Step, trace: Trace) -> _Node:
    return _Node(step, trace, node.next if node and not step.after.failures else {})
