"""`droidsweep sweep`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from droidsweep.cli import options as o
from droidsweep.cli import privileges

if TYPE_CHECKING:
    from droidsweep.history.outcome import Outcome
    from droidsweep.pipeline.settings import Settings


def sweep(
    apk: Annotated[Path, Argument(metavar="APP.apk", help="An APK, a folder of splits, or an .apks or .xapk file.")],
    against: Annotated[
        str | None,
        Option(metavar="OLD.apk|CHANNEL", help="Report what changed since this build. Default: the baseline's."),
    ] = None,
    budget: o.BudgetText = None,
    device: o.DeviceName = None,
    confirm_on: privileges.ConfirmOn = None,
    workers: o.WorkerCount = None,
    api: o.ApiLevel = None,
    techniques: Annotated[
        str | None,
        Option(metavar="NAME,...", help="Such as ape,genie or diff,upgrade. Default: all but labels."),
    ] = None,
    seed: o.Seed = None,
    config: o.ConfigFile = None,
    resume: Annotated[
        bool, Option("--resume", help="Finish this build's interrupted sweep. Give its --config and --device again.")
    ] = False,
    channel: Annotated[
        str | None, Option(metavar="NAME", help="The branch or flavour that has its own history. Default: main.")
    ] = None,
    base: Annotated[str | None, Option(metavar="CHANNEL", help="Whose findings count as known. Default: main.")] = None,
    commit: Annotated[str | None, Option(metavar="SHA", help="The build's commit, for the reports.")] = None,
    ci_url: Annotated[str | None, Option(metavar="URL", help="The CI job's page, for the reports.")] = None,
    fail_on: Annotated[
        str | None,
        Option(
            metavar="VERDICT,...",
            help="A new or regressed major finding with one of these exits 1; or none. "
            "Add minor to count those too. Default: verified,likely-bug.",
        ),
    ] = None,
    mapping: Annotated[
        str | None, Option(metavar="FILE", help="R8's mapping.txt for this build, for readable, stable stack traces.")
    ] = None,
    rules: Annotated[str | None, Option(metavar="DIR", help="Your own rules, to check wherever they apply.")] = None,
    flows: Annotated[str | None, Option(metavar="DIR", help="A Maestro suite, whose flows seed the search.")] = None,
    har: o.HarFile = None,
    hosts: privileges.AllowHosts = None,
    secrets: privileges.SecretNames = None,
    allow_unconfined: o.AllowUnconfined = False,
    allow_phones: o.AllowPhones = False,
    store: o.StoreDir = None,
    as_json: o.AsJson = False,
) -> int:
    """Explore an app and report the bugs that replay.

    The budget is 10m unless you give another.
    """
    from droidsweep.cli.summary import print_outcome
    from droidsweep.runner.config import load_settings

    settings = load_settings(
        config,
        budget=budget,
        device=device,
        confirm_on=confirm_on,
        workers=workers,
        api=api,
        techniques=techniques,
        seed=seed,
        channel=channel,
        base=base,
        against=against,
        commit=commit,
        ci_url=ci_url,
        fail_on=fail_on,
        mapping=mapping,
        rules=rules,
        flows=flows,
        har=har,
        **privileges.as_settings(hosts, secrets, unconfined=allow_unconfined, phones=allow_phones),
    )
    outcome = sweep_app(apk, settings, store, resume=resume)
    print_outcome(outcome, as_json=as_json)
    return outcome.exit_status


def sweep_app(apk: Path, settings: "Settings", root: Path | None, *, resume: bool = False) -> "Outcome":
    """Runs or resumes a sweep. Everything that can be refused is checked before the store is touched."""
    from droidsweep.apk.load import load_app
    from droidsweep.base.console import stderr
    from droidsweep.cli.live import LiveWatcher
    from droidsweep.cli.output import printable
    from droidsweep.history.outcome import outcome_of
    from droidsweep.pipeline.settings import settings_of
    from droidsweep.report.files import reported
    from droidsweep.runner import devices, grants, local
    from droidsweep.store.store import Store

    store, app = Store(root), load_app(apk)
    if resume:
        made = grants.to_resume(local.unfinished_sweep(store, app), settings)
        settings = settings_of(made)
        if any(stage.needs_device for stage in grants.unfinished(made)):
            devices.prepare(settings, app)
    else:
        settings = devices.prepare(settings, app)
        made = local.create_sweep(store, app, settings)
    if old := made.old_app:
        devices.warm_up(settings, app, old)
    what = f"{app.package} {app.version}" + (f" against {old.version}" if old else "")
    stderr.print(printable(f"{'Resuming' if resume else 'Sweeping'} {what} for {settings.budget}"))
    with reported(made), LiveWatcher() as watcher:
        local.run_sweep(made, watcher)
    return outcome_of(made)
