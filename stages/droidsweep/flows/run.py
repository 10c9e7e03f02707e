"""Runs a flow on a session."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import zip_longest

from droidsweep.base.errors import BadInput
from droidsweep.execute.scenario import upgraded_build
from droidsweep.execute.session import Session
from droidsweep.failures.signature import signature_of
from droidsweep.flows import commands as c
from droidsweep.flows import gestures, keyboard, traffic
from droidsweep.flows.commands import Command, Flow
from droidsweep.flows.driver import LOOKUP_MS, OPTIONAL_LOOKUP_MS, Driver, Halt, Outcome
from droidsweep.flows.permissions import Policy, grants
from droidsweep.flows.recorded import opened_a_submenu
from droidsweep.flows.variables import mask
from droidsweep.gui import actions as a
from droidsweep.gui.trace import EndReason, Trace
from droidsweep.gui.tree import Tree

_FRAME_MS = 250  # between two looks at a screen that may be moving
_END_REASONS = {
    Outcome.PASSED: EndReason.DONE,
    Outcome.CRASHED: EndReason.FAILURE,
    Outcome.ASSERTION_FAILED: EndReason.DIVERGED,
    Outcome.DIVERGED: EndReason.DIVERGED,
}


@dataclass(frozen=True)
class FlowEnding:
    outcome: Outcome
    command: Command | None  # the one that failed
    reason: str  # holds no secret
    repairs: tuple[str, ...]

    def __str__(self) -> str:
        where = f" at {self.command}" if self.command else ""
        return f"{self.outcome}{where}: {self.reason}" if self.reason else str(self.outcome)


@dataclass(frozen=True)
class FlowResult(FlowEnding):
    trace: Trace

    def fails_last_assertion_of(self, flow: Flow) -> bool:
        return self.outcome is Outcome.ASSERTION_FAILED and self.command is flow.commands[-1]

    repaired: Mapping[int, range] = field(default_factory=dict)  # by line, the steps that a repaired command took


def run_flow(session: Session, flow: Flow, *, on_old_build: bool = False) -> FlowResult:
    """Runs the flow as a trace of its own, on a freshly wiped app."""
    _refuse_the_impossible(session, flow)
    usual = session.env
    policy = _policy_at_reset(flow, usual.permissions)
    runner = _Runner(session, flow, is_fresh=True)
    session.env = replace(usual, permissions=policy, seed=usual.seed if flow.seed is None else flow.seed)
    try:
        holds = [action.site for action in actions_of(flow) if isinstance(action, a.Hold)]
        session.begin(holds, old_build="" if on_old_build else upgraded_build(actions_of(flow)))
        ending = runner.run()
    finally:
        session.env = usual
    if not any(step.after.tree for step in session.steps):
        if ending.outcome is not Outcome.CRASHED:
            ending = replace(ending, outcome=Outcome.DIVERGED, reason="the app never showed a screen")
        end_reason = EndReason.FAILURE if ending.outcome is Outcome.CRASHED else EndReason.NEVER_STARTED
    else:
        end_reason = _END_REASONS[ending.outcome]
    trace = session.end(end_reason)
    return FlowResult(ending.outcome, ending.command, ending.reason, ending.repairs, trace, runner.repaired)


def run_commands(session: Session, flow: Flow) -> FlowEnding:
    """Runs the flow within the open trace, which stays open. A leading `launchApp` neither wipes nor restarts."""
    _refuse_the_impossible(session, flow)
    return _Runner(session, flow, is_fresh=False).run()


def _policy_at_reset(flow: Flow, usual: Policy) -> Policy:
    """The permission policy to start the flow with. Maestro's `deny` only revokes, which is our `ask`."""
    launch = _leading_launch(flow.commands)
    if launch is None or launch.permissions is None:
        return "grant" if launch and launch.is_exact else usual
    if list(launch.permissions) == ["all"] and launch.permissions["all"] != "grant":
        return launch.permissions["all"] if launch.is_exact else "ask"
    return "grant"  # and `_Runner` takes back the rest


def actions_of(flow: Flow) -> list[a.Action]:
    """Those that aim at no widget."""
    return [command.operation.action for command in c.reachable(flow.commands) if isinstance(command.operation, c.Do)]


def _refuse_the_impossible(session: Session, flow: Flow) -> None:
    profile = session.device.profile
    for command in c.reachable(flow.commands):
        operation, where = command.operation, f"{command.path}:{command.line}"
        if isinstance(operation, c.Impossible):
            raise BadInput(f"{where}: {operation.reason}; remove the command")
        if command.app_id not in (None, flow.app_id, session.app.package):
            raise BadInput(f"{where}: this is for another app, and droidsweep drives only one; remove the command")
        if isinstance(operation, c.Do | c.Touch):
            kind, fidelity = operation.action.kind, operation.fidelity
            if kind == a.BreakRequest.kind and not profile.online:
                raise BadInput(f"{where}: the app has no server whose answer could be broken; give --har")
            if (kind, fidelity) not in profile.supported:
                raise BadInput(f"{where}: {profile} has no {fidelity} {kind}; use another --device")


def _leading_launch(commands: Sequence[Command]) -> c.LaunchApp | None:
    """The launch that the reset stands for: nothing but stopping and wiping comes before it."""
    for command in commands:
        match command.operation:
            case c.LaunchApp() as launch:
                return launch
            case c.Block(inner, condition, 1) if condition == c.Condition():
                return _leading_launch(inner)
            case c.Do(a.Stop() | a.ClearState()):
                continue
        break
    return None


def _spins(tree: Tree | None) -> bool:
    return any(widget.is_progress_bar and not widget.resource_id for widget in tree or ())


class _Runner:
    def __init__(self, session: Session, flow: Flow, *, is_fresh: bool) -> None:
        self._driver = Driver(session, flow.secrets)
        self._session = session
        self._flow = flow
        self._is_fresh = is_fresh
        self._before_launch = _leading_launch(flow.commands) is not None
        self._repairs: list[str] = []
        self._steps = 0
        self._usual = session.env.permissions
        self._is_wiped = False  # and no permission has been set since
        self.repaired: dict[int, range] = {}

    def run(self) -> FlowEnding:
        try:
            if self._session.current.failures:
                raise Halt(Outcome.CRASHED)
            self._run_all(self._flow.commands)
        except Halt as halt:
            reason = self._crash_title() if halt.outcome is Outcome.CRASHED else halt.reason
            return FlowEnding(halt.outcome, halt.command, reason, tuple(self._repairs))
        if self._is_fresh and (route := traffic.never_broken(self._session.steps)):  # so passing proves nothing
            reason = f"the fault for {route} never struck: it was not sent, or had no such answer"
            return FlowEnding(Outcome.DIVERGED, None, reason, tuple(self._repairs))
        return FlowEnding(Outcome.PASSED, None, "", tuple(self._repairs))

    def _crash_title(self) -> str:
        failure = self._session.current.failures[0]
        return signature_of(
            replace(failure, raw=mask(failure.raw, self._flow.secrets)), self._session.app.package
        ).title

    def _run_all(self, commands: Sequence[Command]) -> None:
        for command, following in zip_longest(commands, commands[1:]):
            self._steps += 1
            first, repairs = len(self._session.steps), len(self._repairs)
            try:
                if following and opened_a_submenu(command.operation, following.operation, self._driver.tree):
                    self._repairs.append(f"line {command.line}: left out, since its submenu is now part of the menu")
                else:
                    self._run(command)
            except Halt as halt:
                halt.command = halt.command or command
                if not command.optional or halt.outcome is Outcome.CRASHED or self._steps > c.MAX_STEPS:
                    raise
            finally:
                is_own = commands is self._flow.commands and isinstance(command.operation, c.Touch)
                if is_own and len(self._repairs) > repairs:
                    self.repaired[command.line] = range(first, len(self._session.steps))

    def _run(self, command: Command) -> None:
        driver = self._driver
        timeout_ms = OPTIONAL_LOOKUP_MS if command.optional else LOOKUP_MS
        match command.operation:
            case c.Do() if self._before_launch:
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
                    self._repairs += [f"line {command.line}: {repair}" for repair in repairs]
            case c.Drag() as drag:
                gestures.drag(driver, drag, timeout_ms)
            case c.ScrollUntil() as scroll:
                gestures.scroll_until(driver, scroll)
            case c.LaunchApp() as launch:
                self._launch(launch)
            case c.Expect(condition, limit_ms):
                if problem := self._unmet(condition, timeout_ms if limit_ms is None else limit_ms):
                    raise driver.halt(Outcome.ASSERTION_FAILED, problem)
            case c.AwaitStill(limit_ms):
                self._await_still(limit_ms)
            case c.Block() as block:
                self._repeat(block)

    def _as_maestro(self, action: a.Action) -> None:
        driver = self._driver
        match action:
            case a.PressKey("back") if keyboard.is_up(self._session.steps):
                action = a.HideKeyboard()
            case a.PressKey("tab"):
                action = a.TypeText(" ")
            case a.TypeText(text):
                action = a.TypeText(keyboard.typed_by_maestro(text))
            case a.ClearState():
                self._is_wiped = True
            case a.OpenLink() if self._is_wiped:
                self._set_permissions(self._changes({}))
        if isinstance(action, a.EraseText):
            gestures.erase(driver, action.count)
        else:
            driver.perform(action)

    def _launch(self, launch: c.LaunchApp) -> None:
        is_leading, self._before_launch = self._before_launch, False
        named = launch.permissions
        if is_leading and (not self._is_fresh or named is None or list(named) == ["all"]):
            return
        if named is None:  # Maestro grants all; a run that was told to `ask` or `deny` keeps to that
            named = {"all": "grant"} if self._usual == "grant" and not launch.is_exact else {}
        self._is_wiped |= is_leading or (launch.clear_state and not launch.is_exact)
        if is_leading and not self._changes(named):
            self._is_wiped = False
            return
        if is_leading or launch.clear_state:  # the app's first start must already be under these permissions
            self._driver.perform(a.ClearState())
        elif launch.stop and not isinstance(self._session.steps[-1].action, a.Stop | a.ClearState):
            self._driver.perform(a.Stop())
        self._set_permissions(self._changes(named))
        self._driver.perform(a.Launch())

    def _changes(self, named: Mapping[str, Policy]) -> dict[str, bool]:
        """The permissions to grant or revoke. Revoking is always repeated, as a prompt may have granted one."""
        held: dict[str, bool] = {}
        for step in self._session.steps:
            if isinstance(step.action, a.SetPermission):
                held[step.action.permission] = step.action.granted
            elif isinstance(step.action, a.ClearState):
                held.clear()
        at_reset = self._session.env.permissions == "grant"
        wanted = grants({"all": "ask", **named} if self._is_wiped else named, self._session.app.permissions)
        return {name: grant for name, grant in wanted.items() if not (grant and held.get(name, at_reset))}

    def _set_permissions(self, changes: Mapping[str, bool]) -> None:
        self._is_wiped = False
        for name, grant in changes.items():
            self._driver.perform(a.SetPermission(name, grant))

    def _unmet(self, condition: c.Condition, timeout_ms: int) -> str | None:
        driver, wanted, unwanted = self._driver, condition.visible, condition.not_visible
        if wanted and driver.wait_for(lambda: wanted.find(driver.visible), timeout_ms) is None:
            return "it is not visible"
        if unwanted and not driver.wait_for(lambda: unwanted.find(driver.visible) is None or None, timeout_ms):
            return "it is still visible"
        if condition.no_spinner and not driver.wait_for(lambda: not _spins(driver.tree) or None, timeout_ms):
            return "a spinner is still visible"
        if condition.sent_once and (times := traffic.times_sent(self._session.steps, condition.sent_once)) > 1:
            return f"it was sent {times} times"
        if (sent := condition.sent) and traffic.was_sent(self._session.steps, sent) != sent.is_wanted:
            return "it was not sent" if sent.is_wanted else "it was sent"
        return None

    def _await_still(self, timeout_ms: int) -> None:
        for _ in range(max(1, timeout_ms // _FRAME_MS)):
            before = self._driver.tree
            self._driver.pause(_FRAME_MS)
            if self._driver.tree == before and self._session.current.settled:
                return

    def _repeat(self, block: c.Block) -> None:
        rounds = 0
        while rounds != block.times and block.condition.possible:
            if self._unmet(block.condition, OPTIONAL_LOOKUP_MS):
                return
            if rounds == c.MAX_REPEATS or self._steps > c.MAX_STEPS:
                raise self._driver.halt(Outcome.DIVERGED, f"its condition still holds after {rounds:,} rounds")
            self._run_all(block.commands)
            rounds += 1
