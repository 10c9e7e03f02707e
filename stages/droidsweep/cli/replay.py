"""`droidsweep replay`."""

import os
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from droidsweep.base.errors import BadInput, Incomplete
from droidsweep.cli import options as o
from droidsweep.cli import privileges
from droidsweep.cli.output import printable

if TYPE_CHECKING:
    from droidsweep.store.store import Store
    from droidsweep.store.sweep import Sweep


def replay(
    what: Annotated[str, Argument(metavar="FLOW.yaml|FINDING", help="A flow file, or a finding's id.")],
    apk: Annotated[
        Path | None, Option(metavar="APP.apk", help="The build to run. Default: the one that last showed the finding.")
    ] = None,
    device: o.DeviceName = None,
    api: o.ApiLevel = None,
    times: Annotated[int, Option(min=1, metavar="N", help="How often to run it.")] = 1,
    config: o.ConfigFile = None,
    hosts: privileges.AllowHosts = None,
    secrets: privileges.SecretNames = None,
    allow_unconfined: o.AllowUnconfined = False,
    allow_phones: o.AllowPhones = False,
    store: o.StoreDir = None,
    as_json: o.AsJson = False,
) -> int:
    """Run a flow, or a finding's reproducer, on a freshly wiped app.

    Exits 1 if the app crashed or an assertion failed, and 3 if the flow could not be followed.
    """
    from droidsweep.apk.load import load_app
    from droidsweep.base.console import stderr
    from droidsweep.cli.replay_summary import exit_status, print_replays
    from droidsweep.execute.secrets import token
    from droidsweep.flows import load_flow
    from droidsweep.pipeline.pack import read_pack
    from droidsweep.pipeline.settings import mapping_of, read_stored
    from droidsweep.runner import devices, grants
    from droidsweep.runner.config import load_settings
    from droidsweep.runner.replays import replay_flow
    from droidsweep.store.store import Store

    flags = privileges.as_settings(hosts, secrets, unconfined=allow_unconfined, phones=allow_phones)
    settings = load_settings(config, device=device, confirm_on="", api=api, workers=1, **flags)
    opened = Store(store)
    path, origin = _locate(opened, what)
    home = origin.folder if origin else path.absolute().parent
    if stored := read_stored(origin.record.settings, home) if origin else read_pack(home):
        settings = grants.to_replay(stored, home, settings)
        flow = load_flow(path, {name: token(name) for name in settings.secrets}, within=home)
    else:
        flow = load_flow(path, {})
    app = load_app(apk) if apk else (origin or _newest_of(opened, flow.app_id)).build
    settings = devices.prepare(settings, app)
    other = f", though the flow is for {flow.app_id}" if flow.app_id != app.package else ""
    stderr.print(printable(f"Replaying on {app.package} {app.version}{other}"))
    mapping = mapping_of(origin) if origin and origin.app.sha256 == app.sha256 else None
    replays = replay_flow(flow, app, settings, times, mapping=mapping)
    print_replays(replays, app, flow, as_json=as_json)
    if not (status := exit_status(replays, app)) and settings.lacking:
        raise Incomplete(f"this is no pass, as it ran without the sweep's {' and '.join(settings.lacking)}; give that")
    return status


def _locate(store: "Store", what: str) -> tuple[Path, "Sweep | None"]:
    """The flow file, and the sweep that wrote it, if one did: for a finding, the last one that showed it."""
    from droidsweep.cli.findings import look_up
    from droidsweep.store.store import Store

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


def _newest_of(store: "Store", package: str) -> "Sweep":
    for sweep in reversed(store.sweeps()):
        if sweep.app.package == package and not sweep.is_import:
            return sweep
    raise BadInput(f"the store {store.root} has no build of {package}; name one with --apk")
