"""Runs one flow outside any sweep. Nothing is stored."""

from dataclasses import dataclass

from droidsweep.apk.app import App
from droidsweep.device.port import Profile
from droidsweep.execute.session import Session, Unrecorded
from droidsweep.failures.mapping import Mapping
from droidsweep.flows import Flow, FlowResult, run_flow
from droidsweep.pipeline.settings import Settings
from droidsweep.pipeline.stage import environment
from droidsweep.pipeline.steering import steer
from droidsweep.runner.devices import DeviceSlot, Opener, open_device


@dataclass(frozen=True)
class Replays:
    profile: Profile
    results: list[FlowResult]


def replay_flow(
    flow: Flow, app: App, settings: Settings, times: int, opener: Opener = open_device, mapping: Mapping | None = None
) -> Replays:
    with DeviceSlot(opener) as slot:
        session = Session(slot.get(settings), app, environment(settings), Unrecorded())
        session.mapping = mapping
        steer(session, settings, slot.number)
        return Replays(session.device.profile, [run_flow(session, flow) for _ in range(times)])
