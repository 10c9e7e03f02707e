"""Groups failures by signature, replays and shortens each, and writes its reproducer."""

from droidsweep.failures.signature import signature_of
from droidsweep.gui.trace import Trace
from droidsweep.pipeline.reading import read_trace
from droidsweep.pipeline.settings import Params
from droidsweep.pipeline.stage import Job, Planning, Stage, Task
from droidsweep.replay.flow import export_flow
from droidsweep.replay.minimise import minimise
from droidsweep.replay.play import play
from droidsweep.store.schema import FACTS, FINDINGS


class Diagnosis(Params):
    replays: int = 3


def plan(planning: Planning[Diagnosis]) -> list[Task]:
    groups = planning.log.rows("""
        SELECT signature, count(*) AS seen, list(trace ORDER BY seq, trace)[:3] AS traces
        FROM failures GROUP BY signature ORDER BY signature""")
    return [{**group, "budget": planning.per_unit(len(groups))} for group in groups]


def work(job: Job[Diagnosis]) -> None:
    session, key = job.session, job.task["signature"]

    def shows(trace: Trace) -> bool:
        return any(signature_of(failure, job.app.package).key == key for failure in trace.failures)

    original = read_trace(job.log, job.task["traces"][0])
    steps = [(step.action, step.fidelity) for step in original.steps[1:]]
    steps = minimise(
        steps, lambda some: shows(play(session, some, skip_unbound=True)), stop=lambda: job.meter.exhausted
    )
    session.wants_screenshot = lambda _: True
    replays = [play(session, steps, skip_unbound=True) for _ in range(job.params.replays)]
    hits = [trace for trace in replays if shows(trace)]
    best = (hits or [original])[0]
    failure = best.failures[0]
    signature = signature_of(failure, job.app.package)
    job.writer.add(
        FINDINGS,
        finding=key,
        technique="ape",
        kind="anr" if failure.kind == "anr" else "crash",
        verdict="device-limit" if signature.device_limit else "verified" if hits else "pruned",
        title=signature.title,
        exception=signature.exception,
        top_app_frame=signature.top_app_frame,
        hits=len(hits),
        tries=len(replays),
        device=str(session.device.profile),
        steps=len(best.steps) - 1,
        flow=job.writer.attach(f"flows/{key}.yaml", export_flow(best, job.app, signature.title)),
        trace=best.id,
        seen=job.task["seen"],
        evidence=signature.device_limit,
        raw=failure.raw,
    )


def stage(reads: tuple[str, ...]) -> Stage[Diagnosis]:
    return Stage("diagnosis", reads, (*FACTS, FINDINGS), Diagnosis, plan, work, needs_device=True)
