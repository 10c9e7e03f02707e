"""`droidsweep replay`."""

from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from droidsweep.base.errors import BadInput
from droidsweep.cli import options as o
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
    from droidsweep.pipeline.config import load_settings
    from droidsweep.pipeline.settings import mapping_of, settings_of
    from droidsweep.replay.flow import load_flow
    from droidsweep.runner import devices
    from droidsweep.runner.replays import replay_flow
    from droidsweep.store.store import Store

    opened = Store(store)
    path, origin = _locate(opened, what)
    flow = load_flow(path, {})
    app = load_app(apk) if apk else (origin or _newest_of(opened, flow.app_id)).app
    # A reproducer runs as it was found, unless the user says otherwise.
    settings = load_settings(
        config,
        stored=settings_of(origin) if origin else None,
        device=device,
        confirm_on="",
        allow_phones=allow_phones or None,
        api=api,
        workers=1,
        allow_unconfined=allow_unconfined or None,
    )
    other = f", though the flow is for {flow.app_id}" if flow.app_id != app.package else ""
    stderr.print(printable(f"Replaying on {app.package} {app.version}{other}"))
    mapping = mapping_of(origin) if origin and origin.app.sha256 == app.sha256 else None
    replays = replay_flow(flow, app, devices.prepare(settings, app), times, mapping=mapping)
    print_replays(replays, app, as_json=as_json)
    return exit_status(replays, app)


def _locate(store: "Store", what: str) -> tuple[Path, "Sweep | None"]:
    """The flow file, and the sweep that wrote it, if one did: for a finding, the last one that showed it."""
    from droidsweep.cli.findings import look_up

    path = Path(what)
    if path.is_file() or not what.isalnum():
        return path, next((s for s in store.sweeps() if path.absolute().is_relative_to(s.folder)), None)
    finding = look_up(store, what)
    if any(sweep.id == finding["last_seen"] for sweep in store.sweeps()):
        with suppress(BadInput):  # a rerun has dropped it there
            finding = look_up(store, finding["finding"], finding["last_seen"])
    if not finding["flow"]:
        raise BadInput(f"finding {finding['finding']} has no reproducer: it is {finding['verdict']}")
    return Path(finding["flow"]), store.sweep(finding["sweep"])


def _newest_of(store: "Store", package: str) -> "Sweep":
    for sweep in reversed(store.sweeps()):
        if sweep.app.package == package and not sweep.is_import:
            return sweep
    raise BadInput(f"the store {store.root} has no build of {package}; name one with --apk")
