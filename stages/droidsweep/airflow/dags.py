"""Builds the DAGs from the pipeline's data, so a new stage appears in them by itself."""

import contextlib
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from airflow.providers.standard.operators.empty import EmptyOperator
from airflow.sdk import DAG, CronTriggerTimetable, Param, SkipMixin, TaskGroup, TriggerRule, chain_linear, task
from airflow.sdk.exceptions import AirflowFailException, AirflowSkipException

from droidsweep.airflow import work
from droidsweep.airflow.nightly import Host, Kind, Nightly, NightlyApp, kind_of, pool_name
from droidsweep.airflow.work import Ticket
from droidsweep.base.errors import BadInput
from droidsweep.pipeline.stage import Stage
from droidsweep.runner.config import load_settings
from droidsweep.runner.registry import PIPELINE, STAGES, chosen

_OPTIONAL_TEXT = ["null", "string"]
_OFFLINE_HOST = Host(slots=1)


def build_dags(nightly: Nightly) -> dict[str, DAG]:
    """A task's pool is fixed when its DAG is built, so each kind of device has DAGs of its own."""
    dags = [build(nightly, kind) for kind in nightly.kinds for build in (_on_demand, _rerun)]
    if nightly.app:
        dags.append(_scheduled(nightly))
    return {dag.dag_id: dag for dag in dags}


def _scheduled(nightly: Nightly) -> DAG:
    schedule = CronTriggerTimetable(nightly.schedule, timezone="UTC")
    with _dag(nightly, "droidsweep_nightly", "Sweeps the newest build of each app", schedule=schedule) as dag:
        for app in nightly.app:
            settings = app.settings()
            kind = kind_of(settings)
            with TaskGroup(app.name):

                @task(queue=nightly.hosts(kind)[0].queue)
                def start(name: str, kind: Kind) -> Ticket:
                    with _no_retry_of_bad_input():
                        return work.start_sweep(nightly, next(a for a in nightly.app if a.name == name), kind)

                _stages(nightly, kind, start(app.name, kind), chosen(settings))
    return dag


def _on_demand(nightly: Nightly, kind: Kind) -> DAG:
    options = {
        "apk": Param("", type="string", description="A path or a pattern; the newest match is swept"),
        "budget": Param(None, type=_OPTIONAL_TEXT, description="Such as 10m or 2000ev"),
        "config": Param(None, type=_OPTIONAL_TEXT, description="The path of a config file"),
        "workers": Param(None, type=["null", "integer"], description="Default: the size of the pool"),
        "channel": Param(None, type=_OPTIONAL_TEXT),
        "base": Param(None, type=_OPTIONAL_TEXT, description="The channel whose findings count as known"),
        "against": Param(None, type=_OPTIONAL_TEXT, description="The build or channel to compare with"),
        "commit": Param(None, type=_OPTIONAL_TEXT),
        "ci_url": Param(None, type=_OPTIONAL_TEXT),
        "device": Param(None if kind == "embedded" else kind, type=_OPTIONAL_TEXT),
    }
    with _dag(nightly, _name("sweep", kind), "Sweeps one build", params=options) as dag:

        @task(queue=nightly.hosts(kind)[0].queue)
        def start(params: Any = None) -> Ticket:
            with _no_retry_of_bad_input():
                if not params["apk"]:
                    raise BadInput("no APK is named; trigger this DAG with the parameter apk")
                return work.start_sweep(nightly, NightlyApp(name="app", **{key: params[key] for key in options}), kind)

        _stages(nightly, kind, start(), list(PIPELINE))
    return dag


def _rerun(nightly: Nightly, kind: Kind) -> DAG:
    options = {
        "stage": Param("model-mining", enum=list(STAGES)),
        "sweep": Param(None, type=_OPTIONAL_TEXT, description="Default: the newest"),
        "set": Param(None, type=["null", "array"], items={"type": "string"}, description="KEY=VALUE, one a line"),
        "downstream": Param(False, type="boolean", description="Also redo the stages that read its output"),
        "config": Param(None, type=_OPTIONAL_TEXT, description="The sweep's config, for a stage that runs the app"),
    }
    with _dag(nightly, _name("rerun", kind), "Runs one stage again on a stored sweep", params=options) as dag:

        @task
        def start(params: Any = None) -> Ticket:
            with _no_retry_of_bad_input():
                given = load_settings(params["config"] and Path(params["config"]))
                given = given if kind_of(given) == kind else given.model_copy(update={"device": kind})
                sweep, assignments = params["sweep"], params["set"] or []
                return work.start_rerun(nightly, sweep, params["stage"], assignments, params["downstream"], given)

        _stages(nightly, kind, start(), list(PIPELINE))
    return dag


def _name(purpose: str, kind: Kind) -> str:
    return f"droidsweep_{purpose}" + ("" if kind == "embedded" else f"_{kind}")


def _dag(nightly: Nightly, name: str, description: str, **options: Any) -> DAG:
    defaults = {
        "retries": 2,
        "retry_delay": timedelta(seconds=5),
        "execution_timeout": timedelta(hours=nightly.task_timeout_hours),
    }
    return DAG(
        name,
        description=description,
        start_date=datetime(2025, 1, 1, tzinfo=UTC),
        catchup=False,
        default_args=defaults,
        max_active_tasks=sum(host.slots for host in nightly.host) + 16,  # the pools are the real limit
        is_paused_upon_creation=False,
        tags={"droidsweep"},
        **options,
    )


def _stages(nightly: Nightly, kind: Kind, ticket: Any, stages: list[Stage[Any]]) -> None:
    groups = [_stage(nightly, kind, ticket, stage) for stage in stages]
    chosen_stages = _choose(ticket)
    chain_linear(chosen_stages, *groups, _report(ticket))
    # A skipped task counts as done at once, so the order hangs on the stages' ends, which are never skipped.
    chain_linear(chosen_stages, *(group.get_child_by_label("end") for group in groups))


def _stage(nightly: Nightly, kind: Kind, ticket: Any, stage: Stage[Any]) -> TaskGroup:
    hosts = nightly.hosts(kind) if stage.needs_device else [_OFFLINE_HOST]
    pool = {"pool": pool_name(kind)} if stage.needs_device else {}
    with TaskGroup(stage.name) as group:
        order: list[Any] = []
        for wave in range(stage.waves):
            planned = _plan.override(task_id=f"plan_{wave}")(ticket, stage.name, wave)
            shards = [
                _work.override(task_id=f"work_{wave}_{host.queue}", queue=host.queue, **pool)
                .partial(ticket=planned, stage=stage.name, wave=wave)
                .expand(shard=list(range(host.slots)))
                for host in hosts
            ]
            order += [planned, shards]
        end = EmptyOperator(task_id="end", trigger_rule=TriggerRule.ALL_DONE)  # it needs no worker
        chain_linear(*order, _seal.override(task_id="seal")(ticket, stage.name), end)
    return group


@task(task_id="choose")
def _choose(ticket: Ticket, ti: Any = None) -> None:
    """Skips the stages that this run leaves out, in one go."""
    groups = ti.task.task_group.children.values()
    left_out = [g for g in groups if isinstance(g, TaskGroup) and g.label not in ticket["generations"]]
    children = (item for group in left_out for item in group.children.items())
    SkipMixin().skip(ti, [child for name, child in children if ".plan_" in name or name.endswith(".seal")])  # type: ignore[no-untyped-call]


# Planning, sealing and reporting run even after a failed shard: the sweep keeps what it has, and `report` fails it.


@task(trigger_rule=TriggerRule.ALL_DONE)
def _plan(ticket: Ticket | None, stage: str, wave: int) -> Ticket:
    if not ticket or not work.plan(ticket, stage, wave):
        raise AirflowSkipException("nothing to do")  # so its shards never wait for a device
    return ticket


@task
def _work(ticket: Ticket, stage: str, wave: int, shard: int) -> None:
    """Shards are alike: each takes the units that no other has claimed."""
    work.work(ticket, stage, wave, shard)


@task(trigger_rule=TriggerRule.ALL_DONE)
def _seal(ticket: Ticket | None, stage: str) -> None:
    if not ticket or stage not in ticket["generations"]:
        raise AirflowSkipException("left out of this run")
    work.seal(ticket, stage)


@task(task_id="report", trigger_rule=TriggerRule.ALL_DONE, retries=0)
def _report(ticket: Ticket | None) -> int:
    if not ticket:
        raise AirflowFailException("nothing ran; the log of the task `start` says why")
    return work.finish(ticket)


@contextlib.contextmanager
def _no_retry_of_bad_input() -> Iterator[None]:
    try:
        yield
    except BadInput as error:
        raise AirflowFailException(str(error)) from None
