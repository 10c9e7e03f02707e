"""`droidsweep rerun`."""

from typing import Annotated

from typer import Argument, Option

from droidsweep.base.errors import BadInput
from droidsweep.cli import options as o
from droidsweep.cli import privileges
from droidsweep.cli.output import count, print_json, say, shown


def rerun(
    stage: Annotated[str, Argument(metavar="STAGE", help="Such as model-mining or diagnosis.")],
    sweep: o.SweepId = None,
    assignments: Annotated[
        list[str] | None, Option("--set", metavar="KEY=VALUE", help="Change one of the stage's parameters.")
    ] = None,
    downstream: Annotated[bool, Option("--downstream", help="Also redo the stages that read its output.")] = False,
    config: o.ConfigFile = None,
    device: o.DeviceName = None,
    confirm_on: privileges.ConfirmOn = None,
    hosts: privileges.AllowHosts = None,
    secrets: privileges.SecretNames = None,
    allow_unconfined: o.AllowUnconfined = False,
    allow_phones: o.AllowPhones = False,
    store: o.StoreDir = None,
    as_json: o.AsJson = False,
) -> int:
    """Run one stage again on a stored sweep.

    The earlier result stays, for `droidsweep sql --run`. A stage that runs the app needs the sweep's --config and
    --device again.
    """
    from droidsweep.cli.live import LiveWatcher
    from droidsweep.pipeline.settings import settings_of
    from droidsweep.report.files import page_of, reported
    from droidsweep.runner import devices, grants, local
    from droidsweep.runner import registry as stages
    from droidsweep.runner.config import load_settings, nearest, stage_params
    from droidsweep.store.store import Store

    if (first := stages.STAGES.get(stage.lower().replace("_", "-"))) is None:
        raise BadInput(f"unknown stage {stage!r}; {nearest(stage, stages.STAGES)}")
    stage_params(first, {}, assignments or ())
    flags = privileges.as_settings(hosts, secrets, unconfined=allow_unconfined, phones=allow_phones)
    given = load_settings(config, device=device, confirm_on=confirm_on, **flags)
    chosen = Store(store).sweep(sweep)
    todo = local.stages_to_rerun(chosen, first, downstream=downstream)
    chosen = grants.to_run(chosen, given, todo, assignments or ())
    if any(each.needs_device for each in todo):
        devices.prepare(settings_of(chosen), chosen.app)
    with reported(chosen), LiveWatcher() as watcher:
        runs = local.rerun(chosen, todo, assignments or (), watcher)

    results = [
        {"sweep": chosen.id, "run": run.id, "stage": run.record.stage, "generation": run.record.generation}
        | {"status": seal.status, "rows": {file.table: file.rows for file in seal.files}, "problems": seal.problems}
        for run in runs
        if (seal := run.seal)
    ]
    current, stale_ids = chosen.current(), chosen.stale()
    stale = [name for name in stages.STAGES if name in current and current[name].id in stale_ids]
    if as_json:
        print_json({"runs": results, "stale": stale, "report": page_of(chosen)})
    else:
        for run in runs:
            assert run.seal is not None
            say(f"{run.record.stage}, generation {run.record.generation}, run {run.id}: {run.seal.status}")
            for line in *(f"{file.table}: {count(file.rows, 'row')}" for file in run.seal.files), *run.seal.problems:
                say(f"    {line}")
        if stale:
            covered = {later.name for name in stale for later in stages.downstream_of(name)}
            commands = [f"`droidsweep rerun {name} --downstream`" for name in stale if name not in covered]
            say(f"Stale now: {', '.join(stale)}. Go on with {', then '.join(commands)}.")
        say(f"Report: {shown(page_of(chosen))}")
    return 0 if all(result["status"] == "complete" for result in results) else 3
