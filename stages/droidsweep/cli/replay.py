"""`droidsweep replay`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from droidsweep.base.errors import BadInput, Incomplete
from droidsweep.cli import options as o
from droidsweep.cli import privileges
from droidsweep.cli.output import count, print_json, printable, say, shown

if TYPE_CHECKING:
    from droidsweep.runner.replays import Plan, Replays

_OUT = "droidsweep-replay"


def replay(
    what: Annotated[
        list[str],
        Argument(metavar="FLOW.yaml...|FOLDER|FINDING", help="Flow files, a Maestro workspace, or a finding's id."),
    ],
    apk: Annotated[
        Path | None, Option(metavar="APP.apk", help="The build to run. Default: the one that last showed the finding.")
    ] = None,
    against: Annotated[
        Path | None, Option(metavar="OLD.apk", help="The build that an upgrade starts on. Default: the sweep's.")
    ] = None,
    env: Annotated[
        list[str] | None, Option("--env", "-e", metavar="NAME=VALUE", help="A variable for the flows; repeat it.")
    ] = None,
    include_tags: Annotated[str, Option(metavar="TAG,...", help="Run only the flows with one of these tags.")] = "",
    exclude_tags: Annotated[str, Option(metavar="TAG,...", help="Leave out the flows with one of these tags.")] = "",
    out: Annotated[
        Path | None,
        Option(metavar="DIR", help=f"Where screenshots go. Default: the workspace's testOutputDir, else ./{_OUT}."),
    ] = None,
    junit: Annotated[
        Path | None, Option(metavar="FILE", help="Write JUnit XML. Default for a suite: junit.xml under --out.")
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
    """Run a flow, a whole Maestro suite, or a finding's reproducer, on a freshly wiped app.

    Exits 1 if the app crashed or an assertion failed, and 3 if a flow could not be followed.
    """
    from droidsweep.base.console import stderr
    from droidsweep.cli.replay_files import write_files
    from droidsweep.cli.replay_summary import print_replays, print_suite
    from droidsweep.flows.workspace import read_workspace
    from droidsweep.runner.config import load_settings
    from droidsweep.runner.replay_outcomes import exit_status, summary_of
    from droidsweep.runner.replay_plans import flow_path, plan_suite
    from droidsweep.store.store import Store

    flags = privileges.as_settings(hosts, secrets, unconfined=allow_unconfined, phones=allow_phones)
    settings = load_settings(config, device=device, confirm_on="", api=api, workers=1, har=har, **flags)
    if record and (settings.har or not settings.network.allow):
        raise BadInput("--record needs a real server; give --allow-host or network.allow, and no --har")
    if record and record.exists():
        raise BadInput(f"{record} is already there; remove it, or give --record another name")
    paths = [flow_path(Store(store), each) for each in what]
    workspace = read_workspace(paths, _tags(include_tags), _tags(exclude_tags))
    plan = plan_suite(Store(store), workspace, apk, settings, against, _variables(env or []))
    is_suite, out = len(paths) > 1 or paths[0].is_dir(), out or Path(workspace.output or _OUT)
    junit = junit or (out / "junit.xml" if is_suite else None)

    replays = _run(plan, times, is_suite=is_suite)
    summary, status = summary_of(replays), exit_status(replays)
    doubt = None if status else _doubt(plan, replays)
    (print_json if as_json else print_suite if is_suite else print_replays)(summary)
    screenshots = write_files(replays, summary, out, junit, doubt)
    tell = (lambda text: stderr.print(printable(text))) if as_json else say
    if screenshots:
        tell(f"Screenshots: {shown(out)}")
    if junit:
        tell(f"JUnit: {shown(junit)}")
    if replays.gap:
        stderr.print(printable(f"Note: {summary['unanswered']}"))
    if record:
        _record(replays, record)
    if doubt:
        raise Incomplete(doubt)
    return status


def _tags(text: str) -> list[str]:
    return [tag.strip() for tag in text.split(",") if tag.strip()]


def _variables(assignments: list[str]) -> dict[str, str]:
    if not all(assignment.find("=") > 0 for assignment in assignments):
        raise BadInput("--env takes a name and its value; write --env NAME=VALUE")
    return dict(assignment.split("=", 1) for assignment in assignments)


def _run(plan: "Plan", times: int, *, is_suite: bool) -> "Replays":
    from droidsweep.base.console import stderr
    from droidsweep.runner.replays import Replay, replay_flows

    def progress(turn: Replay) -> None:
        if is_suite and turn.result:
            stderr.print(printable(f"{turn.flow.path.name}: {turn.result.outcome}"))

    others = ", ".join(dict.fromkeys(flow.app_id for flow in plan.flows if flow.app_id != plan.app.package))
    though = f", though {'a' if is_suite else 'the'} flow is for {others}" if others else ""
    stderr.print(printable(f"Replaying on {plan.app.package} {plan.app.version}{though}"))
    return replay_flows(plan, times, on_turn=progress)


def _doubt(plan: "Plan", replays: "Replays") -> str | None:
    """Why flows that passed make no pass."""
    if lacking := plan.settings.lacking:
        return f"this is no pass, as it ran without the sweep's {' and '.join(lacking)}; give that"
    if replays.gap and replays.gap.is_total:
        return "this is no pass, as the recording answered none of the app's requests"
    return None


def _record(replays: "Replays", path: Path) -> None:
    from droidsweep.base.console import stderr
    from droidsweep.pipeline.exchanges import save

    if not replays.exchanges:
        raise Incomplete("the app got no HTTP answer from an allowed host, so nothing was recorded")
    stderr.print(printable(f"Recorded {count(save(replays.exchanges, path), 'exchange')} in {path}"))
