"""`droidsweep replay`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from droidsweep.base.errors import BadInput, Incomplete
from droidsweep.cli import options as o
from droidsweep.cli import privileges
from droidsweep.cli.output import count, printable


def replay(
    what: Annotated[str, Argument(metavar="FLOW.yaml|FINDING", help="A flow file, or a finding's id.")],
    apk: Annotated[
        Path | None, Option(metavar="APP.apk", help="The build to run. Default: the one that last showed the finding.")
    ] = None,
    against: Annotated[
        Path | None, Option(metavar="OLD.apk", help="The build that an upgrade starts on. Default: the sweep's.")
    ] = None,
    device: o.DeviceName = None,
    api: o.ApiLevel = None,
    times: Annotated[int, Option(min=1, metavar="N", help="How often to run it.")] = 1,
    config: o.ConfigFile = None,
    har: o.HarFile = None,
    record: Annotated[
        Path | None, Option(metavar="FILE", help="Write what the app and an allowed host say to each other, as HAR.")
    ] = None,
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
    from droidsweep.base.console import stderr
    from droidsweep.cli.replay_summary import print_replays
    from droidsweep.pipeline.exchanges import save
    from droidsweep.runner.config import load_settings
    from droidsweep.runner.replays import exit_status, plan_replay, replay_flow
    from droidsweep.store.store import Store

    flags = privileges.as_settings(hosts, secrets, unconfined=allow_unconfined, phones=allow_phones)
    settings = load_settings(config, device=device, confirm_on="", api=api, workers=1, har=har, **flags)
    if record and (settings.har or not settings.network.allow):
        raise BadInput("--record needs a real server; give --allow-host or network.allow, and no --har")
    if record and record.exists():
        raise BadInput(f"{record} is already there; remove it, or give --record another name")
    plan = plan_replay(Store(store), what, apk, settings, against)
    flow, app, settings = plan.flow, plan.app, plan.settings
    other = f", though the flow is for {flow.app_id}" if flow.app_id != app.package else ""
    stderr.print(printable(f"Replaying on {app.package} {app.version}{other}"))
    replays = replay_flow(plan, times)
    print_replays(replays, app, flow, as_json=as_json)
    if replays.gap:
        stderr.print(printable(f"Note: {replays.gap.message}"))
    if record and not replays.exchanges:
        raise Incomplete("the app got no HTTP answer from an allowed host, so nothing was recorded")
    if record:
        stderr.print(printable(f"Recorded {count(save(replays.exchanges, record), 'exchange')} in {record}"))
    if not (status := exit_status(replays, app)) and settings.lacking:
        raise Incomplete(f"this is no pass, as it ran without the sweep's {' and '.join(settings.lacking)}; give that")
    if not status and replays.gap and replays.gap.is_total:
        raise Incomplete("this is no pass, as the recording answered none of the app's requests")
    return status
