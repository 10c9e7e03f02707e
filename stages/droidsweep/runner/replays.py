"""Runs one flow outside any sweep. Nothing is stored."""

from dataclasses import dataclass

from droidsweep.apk.app import App
from droidsweep.failures.mapping import Mapping
from droidsweep.gui.trace import Step, Trace
from droidsweep.pipeline.settings import Settings
from droidsweep.pipeline.stage import environment
from droidsweep.replay.flow import Flow, FlowResult, run_flow
from droidsweep.replay.session import Session
from droidsweep.runner.devices import DeviceSlot, Opener, open_device


@dataclass(frozen=True)
class Replays:
    device: str
    results: list[FlowResult]


def replay_flow(
    flow: Flow, app: App, settings: Settings, times: int, opener: Opener = open_device, mapping: Mapping | None = None
) -> Replays:
    with DeviceSlot(opener) as slot:
        session = Session(slot.get(settings), app, environment(settings), _Unrecorded())
        session.mapping = mapping
        return Replays(str(session.device.profile), [run_flow(session, flow) for _ in range(times)])


class _Unrecorded:
    def new_trace_id(self) -> str:
        return "replay"

    def trace(self, trace: Trace) -> None: ...

    def screenshot(self, digest: str, png: bytes) -> None: ...

    def stepped(self, step: Step) -> None: ...
