"""Works out what a replay runs: the flows, the build and the settings. The device is prepared."""

import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from droidsweep.apk.load import load_app
from droidsweep.base.errors import BadInput
from droidsweep.execute.scenario import upgraded_build
from droidsweep.execute.secrets import token
from droidsweep.flows import Flow, load_flow
from droidsweep.flows.run import actions_of
from droidsweep.flows.workspace import Workspace
from droidsweep.history.lookup import look_up
from droidsweep.pipeline.settings import FLOW_SEEDS, RULE_CHECKING, Settings, mapping_of
from droidsweep.runner.devices import prepare
from droidsweep.runner.replay_settings import Origin, with_redacted_har
from droidsweep.runner.replays import Plan, typed_by
from droidsweep.store.store import Store
from droidsweep.store.sweep import Sweep


def plan_replay(store: Store, what: str, apk: Path | None, given: Settings, against: Path | None = None) -> Plan:
    """`what` is a flow's path or a finding's id."""
    return plan_suite(store, Workspace((), (flow_path(store, what),)), apk, given, against)


def plan_suite(
    store: Store,
    workspace: Workspace,
    apk: Path | None,
    given: Settings,
    against: Path | None = None,
    variables: Mapping[str, str] = {},
) -> Plan:
    origin = _origin_of(workspace.flows)
    if origin:
        settings = origin.settings(workspace.flows[0].stem.partition(".")[0], given)
        tokens = {name: token(name) for name in settings.secrets}
        flows = [load_flow(path, tokens, within=origin.folder) for path in workspace.flows]
    else:
        flows = [load_flow(path, variables) for path in workspace.flows]
        stages = {name: table for name, table in given.stages.items() if name not in (FLOW_SEEDS, RULE_CHECKING)}
        settings = with_redacted_har(given.model_copy(update={"stages": stages}), typed_by(flows))
    sweep = origin.sweep if origin else None
    app = load_app(apk) if apk else (sweep or _newest_of(store, flows[0])).build
    mapping = mapping_of(sweep) if sweep and sweep.app.sha256 == app.sha256 else None
    old, name = None, upgraded_build(action for flow in flows for action in actions_of(flow))
    if against and name is None:
        raise BadInput("--against is for a flow that upgrades; to run this one on the old build, give that as --apk")
    if against:
        old = load_app(against)
    elif sweep and name is not None:
        old = Store(sweep.store_root).old_build(sweep, name)
    return Plan(flows, app, prepare(settings, app), mapping, old, len(workspace.ordered), workspace.continues)


def flow_path(store: Store, what: str) -> Path:
    """The file or folder of that name; or else the reproducer of that finding, in the last sweep that showed it."""
    if os.path.exists(what) or not what.isalnum():  # noqa: PTH110 (Path.exists raises on a name that is too long)
        return Path(what)
    finding = look_up(store, what)
    if store.find_sweep(finding["last_seen"] or ""):
        with suppress(BadInput):  # a rerun has dropped it there
            finding = look_up(store, finding["finding"], finding["last_seen"])
    if not finding["flow"]:
        raise BadInput(f"finding {finding['finding']} has no reproducer: it is {finding['verdict']}")
    return store.sweep(finding["sweep"]).file(finding["flow"])


def _origin_of(paths: Sequence[Path]) -> Origin | None:
    origins = [_stored_in(Path(os.path.abspath(path))) for path in paths]  # noqa: PTH100 (links keep their names)
    if len({origin and origin.folder for origin in origins}) > 1:
        stored = next(path for path, origin in zip(paths, origins, strict=True) if origin)
        raise BadInput(f"{stored} runs with the settings of its own sweep; replay it apart from the other flows")
    return origins[0]


def _stored_in(path: Path) -> Origin | None:
    """The sweep of any store, or the pack, that holds the flow."""
    homes = (folder for folder in path.parents if folder.parent.name == "sweeps" and (folder / "sweep.json").exists())
    home = next(homes, None)
    return Origin.of_sweep(Store(home.parent.parent).sweep(home.name)) if home else Origin.of_pack(path.parent)


def _newest_of(store: Store, flow: Flow) -> Sweep:
    for sweep in reversed(store.sweeps()):
        if sweep.app.package == flow.app_id and not sweep.is_import:
            return sweep
    raise BadInput(f"the store {store} has no build of {flow.app_id}; name one with --apk")
