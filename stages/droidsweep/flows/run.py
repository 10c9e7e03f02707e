"""Runs a flow on a session."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from droidsweep.base.errors import BadInput
from droidsweep.device.port import Environment
from droidsweep.device.settings import Phone
from droidsweep.execute.scenario import upgraded_build
from droidsweep.execute.session import Session
from droidsweep.failures.signature import signature_of
from droidsweep.flows import commands as c
from droidsweep.flows import traffic
from droidsweep.flows.commands import Command, Flow
from droidsweep.flows.driver import Driver, Halt, Outcome
from droidsweep.flows.interpreter import Interpreter
from droidsweep.flows.launching import Launcher, leading_launch, policy_at_reset
from droidsweep.flows.screenshots import Screenshots
from droidsweep.flows.scripts import Chance
from droidsweep.flows.variables import mask
from droidsweep.gui import actions as a
from droidsweep.gui.trace import EndReason, Trace

_END_REASONS = {Outcome.PASSED: EndReason.DONE, Outcome.CRASHED: EndReason.FAILURE}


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
    repaired: Mapping[int, range] = field(default_factory=dict)  # by line, the steps that a repaired command took
    log: Sequence[str] = ()  # what its scripts wrote to the console
    screenshots: Mapping[str, bytes] = field(default_factory=dict, repr=False)  # by file name
    failure_screenshot: bytes | None = field(default=None, repr=False)

    def fails_last_assertion_of(self, flow: Flow) -> bool:
        return self.outcome is Outcome.ASSERTION_FAILED and any(self.command is each for each in flow.last_assertions)


def run_flow(
    session: Session,
    flow: Flow,
    *,
    on_old_build: bool = False,
    wipe: bool = True,
    seed: int = 0,
    pictures: bool = False,
) -> FlowResult:
    """Runs the flow as a trace of its own: on a freshly wiped app, or else on the app as the last trace left it.

    `seed` is for its random values. Only with `pictures` does it take and compare screenshots.
    """
    refuse_the_impossible(session, flow)
    driver = Driver(session, flow.secrets)
    is_ahead = wipe and leading_launch(flow.commands) is not None
    launcher = Launcher(driver, session.env.permissions, is_ahead=is_ahead, is_fresh=True)
    screenshots = Screenshots(driver)
    interpreter = Interpreter(driver, Chance.now(seed), launcher, screenshots if pictures else None)
    with session.changed(**_environment(flow, session.env) if wipe else {}):
        if wipe:
            _begin(session, flow, on_old_build)
        else:
            session.resume([replace(step, after=replace(step.after, failures=())) for step in session.steps])
        first = 0 if wipe else len(session.steps)
        ending = _run(session, flow, interpreter)
    end_reason = _END_REASONS.get(ending.outcome, EndReason.DIVERGED)
    if ending.outcome is not Outcome.CRASHED and not any(step.after.tree for step in session.steps):
        ending = replace(ending, outcome=Outcome.DIVERGED, reason="the app never showed a screen")
        end_reason = EndReason.NEVER_STARTED
    elif ending.outcome is Outcome.PASSED and (route := traffic.never_broken(session.steps)):  # so it proves nothing
        reason = f"the fault for {route} never struck: it was not sent, or had no such answer"
        ending, end_reason = replace(ending, outcome=Outcome.DIVERGED, reason=reason), EndReason.DIVERGED
    trace = session.end(end_reason)
    return FlowResult(
        **vars(ending),
        trace=replace(trace, steps=trace.steps[first:]),
        repaired=interpreter.repaired,
        log=[mask(line, flow.secrets) for line in interpreter.scripts.log],
        screenshots=screenshots.taken,
        failure_screenshot=None if ending.outcome is Outcome.PASSED else screenshots.at_failure,
    )


def run_commands(session: Session, flow: Flow) -> FlowEnding:
    """Runs the flow within the open trace, which stays open. A leading `launchApp` neither wipes nor restarts."""
    refuse_the_impossible(session, flow)
    driver = Driver(session, flow.secrets)
    launcher = Launcher(driver, session.env.permissions, is_ahead=leading_launch(flow.commands) is not None)
    return _run(session, flow, Interpreter(driver, Chance.now(0), launcher))


def actions_of(flow: Flow) -> list[a.Action]:
    """Those that aim at no widget."""
    return [command.operation.action for command in flow.all_commands if isinstance(command.operation, c.Do)]


def refuse_the_impossible(session: Session, flow: Flow) -> None:
    profile = session.device.profile
    for command in flow.all_commands:
        operation, where = command.operation, f"{command.path}:{command.line}"
        if isinstance(operation, c.Impossible) and not command.optional:
            raise BadInput(f"{where}: {operation.reason}; remove the command, or make it optional")
        if command.app_id not in (None, flow.app_id, session.app.package):
            raise BadInput(f"{where}: this is for another app, and droidsweep drives only one; remove the command")
        if isinstance(operation, c.Do | c.Touch):
            kind, fidelity = operation.action.kind, operation.fidelity
            if kind == a.BreakRequest.kind and not profile.online:
                raise BadInput(f"{where}: the app has no server whose answer could be broken; give --har")
            if (kind, fidelity) not in profile.supported:
                raise BadInput(f"{where}: {profile} has no {fidelity} {kind}; use another --device")


def _environment(flow: Flow, usual: Environment) -> dict[str, object]:
    is_reproducer = (launch := leading_launch(flow.commands)) is not None and launch.is_exact
    return {
        "seed": usual.seed if flow.seed is None else flow.seed,
        "permissions": policy_at_reset(flow, usual.permissions),
        "phone": flow.phone or (Phone() if is_reproducer else usual.phone),
    }


def _begin(session: Session, flow: Flow, on_old_build: bool) -> None:
    holds = [action.site for action in actions_of(flow) if isinstance(action, a.Hold)]
    session.begin(holds, old_build="" if on_old_build else upgraded_build(actions_of(flow)))


def _run(session: Session, flow: Flow, interpreter: Interpreter) -> FlowEnding:
    halt = Halt(Outcome.PASSED)
    try:
        if not session.current.failures:
            interpreter.run(flow)
    except Halt as raised:
        halt = raised
    for failure in session.current.failures[:1]:  # also one in `onFlowComplete`, after another failure
        title = signature_of(replace(failure, raw=mask(failure.raw, flow.secrets)), session.app.package).title
        halt.outcome, halt.reason = Outcome.CRASHED, title
    return FlowEnding(halt.outcome, halt.command, halt.reason, tuple(interpreter.repairs))
