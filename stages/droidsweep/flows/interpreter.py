"""Gives each command the meaning that Maestro's `Orchestra` gives it."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import zip_longest
from random import Random

from droidsweep.base.errors import BadInput
from droidsweep.flows import commands as c
from droidsweep.flows import gestures, keyboard, traffic
from droidsweep.flows.commands import Command
from droidsweep.flows.document import shown
from droidsweep.flows.driver import LOOKUP_MS, OPTIONAL_LOOKUP_MS, Driver, Halt, Outcome
from droidsweep.flows.launching import Launcher
from droidsweep.flows.random_text import RANDOM_TEXTS
from droidsweep.flows.readers import MAX_MILLISECONDS
from droidsweep.flows.recorded import opened_a_submenu
from droidsweep.flows.rules import precondition_of
from droidsweep.flows.screenshots import Screenshots
from droidsweep.flows.scripts import Chance, ScriptError, Scripts
from droidsweep.flows.variables import mask
from droidsweep.gui import actions as a
from droidsweep.gui.tree import Tree

_FRAME_MS = 250  # between two looks at a screen that may be moving
_FINAL = (Outcome.CRASHED, Outcome.SCRIPT_FAILED)  # neither `optional` nor `retry` gets past these


class Interpreter:
    """Its methods raise `Halt`. With no `screenshots`, commands that take or compare one do nothing."""

    def __init__(
        self, driver: Driver, chance: Chance, launcher: Launcher | None = None, screenshots: Screenshots | None = None
    ) -> None:
        self.repairs: list[str] = []
        self.repaired: dict[int, range] = {}  # by line, the steps that a repaired command of the flow itself took
        self.scripts, self._rng = Scripts(chance), Random(chance.seed)
        self._driver = driver
        self._launcher = launcher or Launcher(driver)
        self._screenshots = screenshots
        self._own: Sequence[Command] = ()
        self._count = 0

    def run(self, flow: c.Flow) -> None:
        self._own = flow.commands
        self._round(c.Block(flow.commands, c.Condition(), 1, afterwards=flow.afterwards))

    def run_rule(self, rule: c.RunRule) -> None:
        self.scripts, self._rng = Scripts(rule.chance), Random(rule.chance.seed)
        leading, self._driver.idle_ms = len(precondition_of(rule.commands)), 0
        try:
            self._run_all(rule.commands[:leading])
        except Halt as halt:
            if halt.outcome is Outcome.ASSERTION_FAILED:
                halt.outcome, halt.reason = Outcome.DIVERGED, f"the rule does not apply: {halt.reason}"
            raise
        self._run_all(rule.commands[leading:-1])
        self._run_all(rule.commands[-1:], rule.timeout_ms)

    def _run_all(self, commands: Sequence[Command], timeout_ms: int | None = None) -> None:
        driver = self._driver
        for command, following in zip_longest(commands, commands[1:]):
            self._count += 1
            first, repairs = len(driver.steps), len(self.repairs)
            try:
                if following and opened_a_submenu(command.operation, following.operation, driver.tree):
                    self.repairs.append(f"line {command.line}: left out, since its submenu is now part of the menu")
                else:
                    self._run(command, timeout_ms or (OPTIONAL_LOOKUP_MS if command.optional else LOOKUP_MS))
            except Halt as halt:
                halt.command = halt.command or command
                if not command.optional or self._is_final(halt):
                    raise
            finally:
                if commands is self._own and isinstance(command.operation, c.Touch) and len(self.repairs) > repairs:
                    self.repaired[command.line] = range(first, len(driver.steps))

    def _is_final(self, halt: Halt) -> bool:
        return halt.outcome in _FINAL or self._count > c.MAX_STEPS

    def _evaluated(self, command: Command) -> c.Operation:
        if command.evaluated is None:
            return command.operation
        try:
            operation = command.evaluated(self.scripts)
        except (ScriptError, BadInput) as error:  # a script's value may be none that the command takes
            problem = str(error).removeprefix(f"{command.path}:{command.line}: ")
            raise Halt(Outcome.SCRIPT_FAILED, shown(mask(problem, self._driver.secrets), 300)) from None
        waited_ms, self.scripts.waited_ms = self.scripts.waited_ms, 0
        if waited_ms >= _FRAME_MS:  # Maestro has no command that sleeps, so scripts loop on the clock
            self._driver.perform(a.Wait(min(waited_ms, MAX_MILLISECONDS)))
        return operation

    def _run(self, command: Command, timeout_ms: int) -> None:
        driver = self._driver
        match self._evaluated(command):
            case c.Do() if self._launcher.is_ahead:
                pass
            case c.Do(action, fidelity, is_exact=True):
                driver.perform(action, fidelity=fidelity)
            case c.Do(action):
                self._as_maestro(action)
            case c.Touch() as touch:
                repairs: list[str] = []
                try:
                    gestures.touch(driver, touch, timeout_ms, repairs)
                finally:
                    self.repairs += [f"line {command.line}: {repair}" for repair in repairs]
            case c.Drag() as drag:
                gestures.drag(driver, drag, timeout_ms)
            case c.ScrollUntil() as scroll:
                gestures.scroll_until(driver, scroll)
            case c.LaunchApp() as launch:
                self._launcher.launch(launch)
            case c.SetPermissions(named):
                self._launcher.set_permissions(named)
            case c.Toggle(setting):
                driver.perform(setting(not self._is_on(setting)))
            case c.TypeRandom(name, length):
                self._as_maestro(a.TypeText(RANDOM_TEXTS[name](self._rng, length)))
            case c.Copy(source):
                self.scripts.copied = (
                    source if isinstance(source, str) else gestures.text_of(driver, source, timeout_ms)
                )
            case c.Paste() if self.scripts.copied is not None:
                self._as_maestro(a.TypeText(self.scripts.copied))
            case c.TakeScreenshot(name, crop) if self._screenshots:
                self._screenshots.take(name, crop, timeout_ms)
            case c.MatchScreenshot() as match if self._screenshots:
                if problem := self._screenshots.difference(match, command.path.parent, timeout_ms):
                    raise Halt(Outcome.ASSERTION_FAILED, problem)
            case c.Define(values):
                self.scripts.values |= values
            case c.Expect(condition, limit_ms):
                self._expect(condition, timeout_ms if limit_ms is None else limit_ms)
            case c.AwaitStill(limit_ms):
                self._await_still(limit_ms)
            case c.Block() as block:
                self._repeat(command, block)
            case c.RunRule() as rule:
                self.run_rule(rule)
            case c.Impossible(reason):
                raise Halt(Outcome.DIVERGED, reason)

    def _as_maestro(self, action: a.Action) -> None:
        match action:
            case a.PressKey("back") if keyboard.is_up(self._driver.steps):
                action = a.HideKeyboard()
            case a.PressKey("tab"):
                action = a.TypeText(" ")
            case a.TypeText(text):
                action = a.TypeText(keyboard.typed_by_maestro(text))
            case a.ClearState():
                self._launcher.is_wiped = True
            case a.OpenLink() if self._launcher.is_wiped:
                self._launcher.set_permissions({})
        if isinstance(action, a.EraseText):
            gestures.erase(self._driver, action.count)
        else:
            self._driver.perform(action)

    def _is_on(self, setting: type[a.SetNetwork | a.SetDarkMode]) -> bool:
        """Airplane mode and dark mode are both off after a reset."""
        last = next((step.action for step in reversed(self._driver.steps) if isinstance(step.action, setting)), None)
        return last == setting(True) if last else setting is a.SetNetwork

    def _expect(self, condition: c.Condition, timeout_ms: int) -> None:
        if problem := self._unmet(condition, timeout_ms):
            halt = self._driver.halt(Outcome.ASSERTION_FAILED, problem)
            halt.position = condition.not_visible.find(self._driver.tree) if condition.not_visible else None
            raise halt

    def _unmet(self, condition: c.Condition, timeout_ms: int) -> str | None:
        driver, wanted, unwanted = self._driver, condition.visible, condition.not_visible
        if not condition.possible:
            return f"it is false{self._remembered()}"
        if wanted and driver.wait_for(lambda: wanted.find(driver.visible), timeout_ms) is None:
            return "it is not visible"
        if unwanted and not driver.wait_for(lambda: unwanted.find(driver.visible) is None or None, timeout_ms):
            return "it is still visible"
        if condition.no_spinner and not driver.wait_for(lambda: not _spins(driver.tree) or None, timeout_ms):
            return "a spinner is still visible"
        if condition.sent_once and (times := traffic.times_sent(driver.steps, condition.sent_once)) > 1:
            return f"it was sent {times} times"
        if (sent := condition.sent) and traffic.was_sent(driver.steps, sent) != sent.is_wanted:
            return "it was not sent" if sent.is_wanted else "it was sent"
        if condition.dark_mode not in (None, self._is_on(a.SetDarkMode)):
            return f"dark mode is {'off' if condition.dark_mode else 'on'}"
        return None

    def _remembered(self) -> str:
        copied = self.scripts.copied
        return "" if copied is None else f', and the copied text is "{shown(mask(copied, self._driver.secrets))}"'

    def _await_still(self, timeout_ms: int) -> None:
        for _ in range(max(1, timeout_ms // _FRAME_MS)):
            before = self._driver.tree
            self._driver.pause(_FRAME_MS)
            if self._driver.tree == before and self._driver.current.settled:
                return

    def _repeat(self, command: Command, block: c.Block) -> None:
        rounds, times = 0, block.times
        while rounds != times and not self._unmet(block.condition, OPTIONAL_LOOKUP_MS):
            if rounds == c.MAX_REPEATS or self._count > c.MAX_STEPS:
                raise self._driver.halt(Outcome.DIVERGED, f"its condition still holds after {rounds:,} rounds")
            self._with_retries(block)
            if (rounds := rounds + 1) != times and isinstance(again := self._evaluated(command), c.Block):
                block = again

    def _with_retries(self, block: c.Block) -> None:
        for _ in range(block.retries):
            try:
                return self._round(block)
            except Halt as halt:
                if self._is_final(halt):
                    raise
        return self._round(block)

    def _round(self, block: c.Block) -> None:
        """The first failure counts. A crash ends the flow at once."""
        outer = dict(self.scripts.values)
        try:
            self._run_all(block.commands)
        except Halt as halt:
            if self._screenshots:
                self._screenshots.note_failure(halt)
            if halt.outcome is not Outcome.CRASHED:
                with suppress(Halt):
                    self._run_all(block.afterwards)
            raise
        else:
            self._run_all(block.afterwards)
        finally:
            self.scripts.values = outer


def _spins(tree: Tree | None) -> bool:
    return any(widget.is_progress_bar and not widget.resource_id for widget in tree or ())
