"""One rule: where it applies, and what comes of running it there."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

from droidsweep.execute.session import Session
from droidsweep.flows import Flow, Outcome
from droidsweep.flows.commands import Command, Condition, Expect, RunRule, Touch, reachable
from droidsweep.flows.driver import LONGEST_PAUSE_MS, Driver, Halt
from droidsweep.flows.interpreter import Interpreter
from droidsweep.flows.rules import own_commands, parse_rule, precondition_of, written_out
from droidsweep.flows.scripts import Chance
from droidsweep.gui.tree import Tree


class Precondition:
    def __init__(self, rule: RunRule) -> None:
        """A rule with none that starts with a touch needs that widget. What needs a script is left to the run."""
        leading = [command for command in precondition_of(rule.commands) if command.name != "env"]
        self._conditions = [
            Condition(step.selector) if isinstance(step, Touch) else step.condition
            for command in leading or rule.commands[:1]
            if isinstance(step := command.operation, (Expect if leading else Touch))
            and not (command.evaluated or command.optional)
        ]
        self._unmet = lru_cache(maxsize=2048)(self._count_unmet)

    def holds(self, tree: Tree | None) -> bool:
        return tree is not None and self._unmet(tree) == (0, 0)

    def closeness(self, tree: Tree | None) -> int:
        """How many of its assertions hold; 0 unless one of the widgets that it asks for is there."""
        if tree is None:
            return 0
        missing, surplus = self._unmet(tree)
        is_near = not missing or missing < sum(condition.visible is not None for condition in self._conditions)
        return len(self._conditions) - missing - surplus if is_near else 0

    def _count_unmet(self, tree: Tree) -> tuple[int, int]:
        missing = sum(each.visible.find(tree) is None for each in self._conditions if each.visible)
        return missing, sum(each.not_visible.find(tree) is not None for each in self._conditions if each.not_visible)


@dataclass(frozen=True)
class Ending:
    outcome: Outcome
    index: int = 0  # of the rule's own command that failed, or that holds the one that did
    inner: int = 0  # of the one that did, among all that this holds
    text: str = ""
    reason: str = ""
    position: int | None = None


def run(rule: RunRule, driver: Driver) -> Ending:
    driver.least_pause_ms = LONGEST_PAUSE_MS  # each pause is a step that shortening has to keep
    try:
        Interpreter(driver, rule.chance).run_rule(rule)
    except Halt as halt:
        assert halt.command is not None
        own = [command for command in rule.commands if command.name != "env"]
        places = ((index, inner, each) for index, top in enumerate(own) for inner, each in enumerate(reachable((top,))))
        index, inner = next(((index, inner) for index, inner, each in places if each is halt.command), (0, 0))
        return Ending(halt.outcome, index, inner, halt.command.text, halt.reason, halt.position)
    return Ending(Outcome.PASSED)


class Rule:
    def __init__(self, flow: Flow) -> None:
        self.name = flow.path.stem
        self.flow = flow
        self.written = written_out(flow)
        self._parsed = parse_rule(self.written, Chance(0, 0))

    @cached_property
    def precondition(self) -> Precondition:
        return Precondition(self._parsed)

    def check(self, session: Session, chance: Chance) -> Ending:
        return run(RunRule(self._parsed.commands, chance), Driver(session, self.flow.secrets))

    def command_at(self, ending: Ending) -> Command:
        """In the team's file."""
        return own_commands(self.flow)[ending.index]
