"""Says whether a trace shows a rule fail, by running the rule on the trace's own screens."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property

from droidsweep.execute.oracle import Evidence
from droidsweep.flows import Outcome
from droidsweep.flows.commands import RunRule
from droidsweep.flows.driver import LONGEST_PAUSE_MS, Driver, Halt
from droidsweep.flows.geometry import Box, full_window
from droidsweep.flows.rules import Written, parse_rule, rule_text
from droidsweep.flows.scripts import Chance
from droidsweep.gui.actions import Action, Fidelity, Wait
from droidsweep.gui.trace import Observation, Step, Trace
from droidsweep.techniques.rules.rule import Precondition, run

KIND = "rule"


class _Strayed(Exception):
    """The trace does not go on as the rule would."""


class _Playback(Driver):
    """Has no session: each action must be the trace's next step. A pause that the trace lacks changes nothing."""

    def __init__(self, steps: Sequence[Step], start: int, size: tuple[int, int]) -> None:
        self.secrets = {}
        self._all, self._size = steps, size
        self._taken = self._acted = start + 1  # how many steps: in all, and up to the last action
        self._asked_ms = self._waited_ms = 0  # since the last action

    @property
    def steps(self) -> Sequence[Step]:
        return self._all[: self._taken]

    @property
    def current(self) -> Observation:
        return self._all[self._taken - 1].after

    @property
    def screen(self) -> Box:
        width, height = self._size
        is_turned = (root := full_window(self.steps)) is not None and root.right > width
        return (0, 0, height, width) if is_turned else (0, 0, width, height)

    def perform(
        self, action: Action, position: int | None = None, fidelity: Fidelity = Fidelity.FAITHFUL, settle: bool = True
    ) -> None:
        while (following := self._following()) != action:
            if not isinstance(following, Wait):
                raise _Strayed
            self._take()
        self._take()
        self._acted, self.idle_ms, self._asked_ms, self._waited_ms = self._taken, 0, 0, 0

    def pause(self, duration_ms: int) -> None:
        self.idle_ms += duration_ms
        self._asked_ms += duration_ms
        while self._waited_ms < self._asked_ms and isinstance(following := self._following(), Wait):
            self._waited_ms += following.duration_ms
            self._take()

    def last_needed(self) -> int | None:
        """The step by which the failure was plain. None if the trace gave the app too little time to come right."""
        least_ms, waited_ms, last = min(self._asked_ms, LONGEST_PAUSE_MS), self._waited_ms, self._taken - 1
        while last >= self._acted and isinstance(wait := self._all[last].action, Wait):
            if waited_ms - wait.duration_ms < least_ms or self._all[last].after.tree != self._all[last].before:
                break
            waited_ms, last = waited_ms - wait.duration_ms, last - 1
        return last if waited_ms >= least_ms else None

    def _following(self) -> Action | None:
        return self._all[self._taken].action if self._taken < len(self._all) else None

    def _take(self) -> None:
        self._taken += 1
        if self.current.failures:
            raise Halt(Outcome.CRASHED)


@dataclass(frozen=True)
class RuleOracle:
    title: str
    place: str  # of the assertion in the team's files, for people
    written: Written  # the rule, up to the command that fails
    inner: int  # see `Ending`
    chances: Sequence[Chance]  # with which it failed
    size: tuple[int, int]  # of the screen

    @classmethod
    def from_json(cls, text: str, _package: str) -> "RuleOracle":
        values = json.loads(text)
        return cls(**values | {"chances": [Chance(*chance) for chance in values["chances"]]})

    def to_json(self) -> str:
        return json.dumps(asdict(self))

    def check(self, trace: Trace) -> Evidence | None:
        starts = (seq for seq, step in enumerate(trace.steps) if self._precondition.holds(step.after.tree))
        return next(filter(None, (self.check_from(trace, seq, each) for seq in starts for each in self.chances)), None)

    def check_from(self, trace: Trace, start: int, chance: Chance) -> Evidence | None:
        playback = _Playback(trace.steps, start, self.size)
        try:
            ending = run(replace(self._rule, chance=chance), playback)
        except _Strayed:
            return None
        wanted = Outcome.ASSERTION_FAILED, len(self.written["commands"]) - 1, self.inner
        if (ending.outcome, ending.index, ending.inner) != wanted or (last := playback.last_needed()) is None:
            return None
        return Evidence(
            trace.until(last),
            self.title,
            KIND,
            explanation=f"At {self.place}, {ending.reason}.",
            assertion=rule_text(self.written, chance),
            position=ending.position,
            assertion_after=start,
        )

    @cached_property
    def _rule(self) -> RunRule:
        return parse_rule(self.written, self.chances[0])

    @cached_property
    def _precondition(self) -> Precondition:
        return Precondition(self._rule)
