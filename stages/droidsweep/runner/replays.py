"""Runs one flow outside any sweep. Nothing is stored."""

import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from droidsweep.apk.app import App
from droidsweep.apk.load import load_app
from droidsweep.base.errors import BadInput
from droidsweep.base.scratch import ScratchFolder
from droidsweep.device.port import Profile, gateway_of
from droidsweep.execute.scenario import upgraded_build
from droidsweep.execute.secrets import Secrets, token
from droidsweep.execute.session import Session, Unrecorded
from droidsweep.failures.mapping import Mapping
from droidsweep.failures.signature import signature_of
from droidsweep.flows import Flow, FlowResult, Outcome, load_flow, run_flow
from droidsweep.flows.run import actions_of
from droidsweep.gui.actions import SetText, TypeText
from droidsweep.gui.lookup import focused_field
from droidsweep.gui.tree import Flag
from droidsweep.history.lookup import look_up
from droidsweep.history.outcome import views_of
from droidsweep.http.gaps import Gap, gap_among
from droidsweep.http.messages import Exchange
from droidsweep.http.redaction import Redactor
from droidsweep.pipeline import exchanges
from droidsweep.pipeline.pack import read_pack
from droidsweep.pipeline.settings import RECORDING, Settings, mapping_of, read_stored
from droidsweep.pipeline.stage import environment
from droidsweep.pipeline.steering import steer
from droidsweep.runner import grants
from droidsweep.runner.devices import DeviceSlot, Opener, open_device, prepare
from droidsweep.store.store import Store
from droidsweep.store.sweep import Sweep

_STATUS = {Outcome.PASSED: 0, Outcome.CRASHED: 1, Outcome.ASSERTION_FAILED: 1, Outcome.DIVERGED: 3}


class Plan(NamedTuple):
    flow: Flow
    app: App
    settings: Settings
    mapping: Mapping | None = None
    old: App | None = None  # the build that the flow starts on, if it upgrades


@dataclass(frozen=True)
class Replays:
    profile: Profile
    results: list[FlowResult]
    exchanges: Sequence[Exchange] = ()  # with a real server, without their secrets
    gap: Gap | None = None  # what the recording could not answer


class _Exchanges(Unrecorded):
    def __init__(self) -> None:
        self.kept: list[Exchange] = []

    def exchanges(self, trace: str, exchanges: Sequence[Exchange]) -> None:
        page = f"run-{len({exchange.page for exchange in self.kept}) + 1}"
        self.kept += [replace(exchange, page=page) for exchange in exchanges]


def plan_replay(store: Store, what: str, apk: Path | None, given: Settings, against: Path | None = None) -> Plan:
    """`what` is a flow's path or a finding's id. The device is prepared."""
    path, origin = _locate(store, what)
    home, settings = origin.folder if origin else path.absolute().parent, given
    if stored := read_stored(origin.record.settings, home) if origin else read_pack(home):
        given = with_own_recording(given, stored, origin, home, path.stem.partition(".")[0])
        settings = grants.to_replay(stored, home, given)
        flow = load_flow(path, {name: token(name) for name in settings.secrets}, within=home)
    else:
        flow = load_flow(path, {})
    if given.har:
        settings = with_redacted_har(settings, _typed_by(flow))
    app = load_app(apk) if apk else (origin or _newest_of(store, flow.app_id)).build
    mapping = mapping_of(origin) if origin and origin.app.sha256 == app.sha256 else None
    old, name = None, upgraded_build(actions_of(flow))
    if against and name is None:
        raise BadInput("--against is for a flow that upgrades; to run this one on the old build, give that as --apk")
    if against:
        old = load_app(against)
    elif origin and name is not None:
        old = Store(origin.store_root).old_build(origin, name)
    return Plan(flow, app, prepare(settings, app), mapping, old)


def with_own_recording(given: Settings, stored: Settings, origin: Sweep | None, home: Path, finding: str) -> Settings:
    """A finding of a live sweep is answered from what that recorded, unless a server or a HAR is given."""
    if stored.network.allow and not (stored.har or given.har or given.network.allow):
        return given.model_copy(update=_own_recording(origin, home, finding))
    return given


def with_redacted_har(settings: Settings, typed: dict[str, str]) -> Settings:
    return settings.model_copy(update={"har": _saved(exchanges.imported(settings, typed))})


def replay_flow(plan: Plan, times: int, opener: Opener = open_device) -> Replays:
    recorder = _Exchanges()
    with DeviceSlot(opener) as slot:
        session = Session(slot.get(plan.settings), plan.app, environment(plan.settings), recorder)
        session.mapping = plan.mapping
        if old := plan.old:
            session.old_build = lambda _: old
        steer(session, plan.settings, slot.number)
        if gateway := gateway_of(session.device):
            gateway.redactor.typed.update(_typed_by(plan.flow))
        results = [run_flow(session, plan.flow) for _ in range(times)]
    if not gateway:
        return Replays(session.device.profile, results)
    sent = [request for result in results for step in result.trace.steps for request in step.after.requests]
    gap = gap_among(sent, gateway.recording)
    return Replays(session.device.profile, results, _without_passwords(recorder.kept, results), gap)


def exit_status(replays: Replays, app: App) -> int:
    """1 if the app failed in any replay; else 3 if any could not be followed; else 0."""
    statuses = {3 if _device_limit(result, replays, app) else _STATUS[result.outcome] for result in replays.results}
    return 1 if 1 in statuses else max(statuses)


def summary_of(replays: Replays, app: App, flow: Flow) -> dict[str, Any]:
    """How they went, in plain values that hold no secret."""
    secrets = Secrets()
    for name in flow.secrets:  # the user's own flow holds their values, and the app may quote them
        secrets.add(name)
    rows = [_row(result, replays, app, secrets) for result in replays.results]
    hits = sum(_STATUS[result.outcome] == 1 for result in replays.results)
    return {"device": str(replays.profile), "hits": hits, "tries": len(rows), "replays": rows} | (
        {"unanswered": secrets.hide(replays.gap.message)} if replays.gap else {}
    )


def _row(result: FlowResult, replays: Replays, app: App, secrets: Secrets) -> dict[str, Any]:
    failure = next(iter(result.trace.failures), None)
    signature = signature_of(failure, app.package) if failure else None
    return {
        "outcome": str(result.outcome),
        "line": result.command.line if result.command else None,
        "reason": secrets.hide(result.reason),
        "repairs": result.repairs,
        "exception": signature.exception if signature else None,
        "top_app_frame": signature.top_app_frame if signature else None,
        "device_limit": _device_limit(result, replays, app),
        "raw": secrets.hide(failure.raw) if failure else None,
    }


def _device_limit(result: FlowResult, replays: Replays, app: App) -> str | None:
    if not result.trace.failures or not replays.profile.has_limits:
        return None
    return signature_of(result.trace.failures[0], app.package).device_limit


def _typed_by(flow: Flow) -> dict[str, str]:
    """The secrets whose values a flow of the user's own holds."""
    return {name: value for name, value in flow.secrets.items() if value != token(name)}


def _without_passwords(recorded: list[Exchange], results: Sequence[FlowResult]) -> list[Exchange]:
    """Hides the texts that the flow itself typed into password fields."""
    redactor = Redactor()
    for step in (step for result in results for step in result.trace.steps):
        if isinstance(step.action, SetText | TypeText) and step.before:
            field = focused_field(step.before) if step.position is None else step.position
            is_password = field is None or step.before[field].has(Flag.PASSWORD)
            if is_password and step.action.text not in redactor.typed.values():
                redactor.typed[f"TYPED_{len(redactor.typed) + 1}"] = step.action.text
    return redactor.exchanges(recorded)


def _own_recording(origin: Sweep | None, pack: Path, finding: str) -> dict[str, str]:
    """The setting that lets a finding of a live sweep replay with no server; empty if the sweep recorded nothing."""
    if origin is None:
        return {"har": str(pack / RECORDING)} if (pack / RECORDING).exists() else {}
    recording = exchanges.recording_of(origin, views_of(origin), finding)
    return {"har": _saved(recording)} if recording else {}


def _saved(recording: Sequence[Exchange]) -> str:
    """The path of a copy that lasts as long as this process."""
    folder = Path(_scratch().name)
    exchanges.save(recording, path := folder / f"{len(list(folder.iterdir()))}.har")
    return str(path)


_scratch = cache(ScratchFolder)


def _locate(store: Store, what: str) -> tuple[Path, Sweep | None]:
    """The flow file, and the sweep that wrote it, if one did: for a finding, the last one that showed it."""
    path = Path(what)
    if path.is_file() or not what.isalnum():
        homes = (folder for folder in Path(os.path.abspath(path)).parents if (folder / "sweep.json").exists())  # noqa: PTH100
        home = next((folder for folder in homes if folder.parent.name == "sweeps"), None)  # of any store
        return path, Store(home.parent.parent).sweep(home.name) if home else None
    finding = look_up(store, what)
    if store.find_sweep(finding["last_seen"] or ""):
        with suppress(BadInput):  # a rerun has dropped it there
            finding = look_up(store, finding["finding"], finding["last_seen"])
    if not finding["flow"]:
        raise BadInput(f"finding {finding['finding']} has no reproducer: it is {finding['verdict']}")
    origin = store.sweep(finding["sweep"])
    return origin.file(finding["flow"]), origin


def _newest_of(store: Store, package: str) -> Sweep:
    for sweep in reversed(store.sweeps()):
        if sweep.app.package == package and not sweep.is_import:
            return sweep
    raise BadInput(f"the store {store} has no build of {package}; name one with --apk")
