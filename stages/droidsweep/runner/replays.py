"""Runs flows outside any sweep. Nothing is stored."""

import secrets
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from droidsweep.apk.app import App
from droidsweep.base.errors import BadInput
from droidsweep.device.port import Profile, gateway_of
from droidsweep.execute.guard import Refused
from droidsweep.execute.secrets import token
from droidsweep.execute.session import Session, Unrecorded
from droidsweep.failures.mapping import Mapping
from droidsweep.flows import Flow, FlowResult, Outcome, run_flow
from droidsweep.gui.actions import SetText, TypeText
from droidsweep.gui.lookup import focused_field
from droidsweep.gui.tree import Flag
from droidsweep.http.gaps import Gap, gap_among
from droidsweep.http.messages import Exchange
from droidsweep.http.redaction import Redactor
from droidsweep.pipeline.settings import Settings
from droidsweep.runner.devices import DeviceSlot, Opener, open_device
from droidsweep.runner.sessions import Builds, open_session


class Plan(NamedTuple):
    flows: Sequence[Flow]
    app: App
    settings: Settings
    mapping: Mapping | None = None
    old: App | None = None  # the build that a flow starts on, if it upgrades
    ordered: int = 0  # so many of the first flows have an order. If any has, all build on what those before them left
    continues: bool = True  # with the ordered flows, after one has failed


class Replay(NamedTuple):
    """One flow's turn."""

    flow: Flow
    result: FlowResult | None  # None if it did not run
    seconds: float = 0
    refusal: str = ""  # why it cannot run; with none, an ordered flow before it has failed


@dataclass(frozen=True)
class Replays:
    app: App
    profile: Profile
    turns: list[Replay]
    exchanges: Sequence[Exchange] = ()  # with a real server, without their secrets
    gap: Gap | None = None  # what the recording could not answer

    @property
    def results(self) -> list[FlowResult]:
        return [turn.result for turn in self.turns if turn.result]


class _Exchanges(Unrecorded):
    def __init__(self) -> None:
        self.kept: list[Exchange] = []

    def exchanges(self, trace: str, exchanges: Sequence[Exchange]) -> None:
        page = f"run-{len({exchange.page for exchange in self.kept}) + 1}"
        self.kept += [replace(exchange, page=page) for exchange in exchanges]


def replay_flows(
    plan: Plan, times: int, opener: Opener = open_device, on_turn: Callable[[Replay], None] = lambda _: None
) -> Replays:
    recorder, turns, old = _Exchanges(), [], plan.old
    with DeviceSlot(opener) as slot:
        session = open_session(
            slot, Builds(plan.app, plan.mapping, (lambda _: old) if old else None), plan.settings, recorder
        )
        if gateway := gateway_of(session.device):
            gateway.redactor.typed.update(typed_by(plan.flows))
        for turn in (turn for number in range(times) for turn in _turns(session, plan, number)):
            turns.append(turn)
            on_turn(turn)
    replays = Replays(plan.app, session.device.profile, turns)
    if not gateway:
        return replays
    sent = [request for result in replays.results for step in result.trace.steps for request in step.after.requests]
    exchanges = _without_passwords(recorder.kept, replays.results)
    return replace(replays, exchanges=exchanges, gap=gap_among(sent, gateway.recording))


def typed_by(flows: Sequence[Flow]) -> dict[str, str]:
    """The secrets whose values flows of the user's own hold."""
    return {name: value for flow in flows for name, value in flow.secrets.items() if value != token(name)}


def _turns(session: Session, plan: Plan, number: int) -> Iterator[Replay]:
    """A flow that cannot run here is refused if it is the only one, and otherwise does not stop the others."""
    has_run = has_failed = False
    for index, flow in enumerate(plan.flows):
        if has_failed and index < plan.ordered and not plan.continues:
            yield Replay(flow, None)
            continue
        # A real server remembers the names and addresses that earlier runs made up.
        is_live = plan.settings.network.allow and not plan.settings.har
        seed, began = secrets.randbits(31) if is_live else number * len(plan.flows) + index, time.monotonic()
        try:
            result = run_flow(session, flow, wipe=not (plan.ordered and has_run), seed=seed, pictures=True)
        except (BadInput, Refused) as error:
            if len(plan.flows) == 1:
                raise
            has_failed = True
            yield Replay(flow, None, refusal=str(error))
        else:
            has_run, has_failed = True, has_failed or result.outcome is not Outcome.PASSED
            yield Replay(flow, result, time.monotonic() - began)


def _without_passwords(recorded: list[Exchange], results: Sequence[FlowResult]) -> list[Exchange]:
    """Hides the texts that the flows themselves typed into password fields."""
    redactor = Redactor()
    for step in (step for result in results for step in result.trace.steps):
        if isinstance(step.action, SetText | TypeText) and step.before:
            field = focused_field(step.before) if step.position is None else step.position
            is_password = field is None or step.before[field].has(Flag.PASSWORD)
            if is_password and step.action.text not in redactor.typed.values():
                redactor.typed[f"TYPED_{len(redactor.typed) + 1}"] = step.action.text
    return redactor.exchanges(recorded)
