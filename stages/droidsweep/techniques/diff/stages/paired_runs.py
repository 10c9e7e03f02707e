"""Runs the same steps on both builds."""

from collections.abc import Iterator
from dataclasses import replace

from droidsweep.device.port import MethodCoverage
from droidsweep.execute.secrets import tokens_in
from droidsweep.gui.trace import Trace
from droidsweep.pipeline.reading import read_some, read_traces
from droidsweep.pipeline.settings import Params, settings_of
from droidsweep.pipeline.stage import Job, Planning, Stage, Task
from droidsweep.pipeline.starting import every_start_failed, first_sight, require_a_start
from droidsweep.store.log import Log
from droidsweep.store.schema import FACTS, MODELS, PAIRS
from droidsweep.store.store import Store
from droidsweep.techniques.ape.entry_points import BUILT_IN
from droidsweep.techniques.ape.model import Model
from droidsweep.techniques.ape.policy import ApePolicy
from droidsweep.techniques.ape.stages.exploration import entry_points
from droidsweep.techniques.ape.stages.inheritance import restore
from droidsweep.techniques.diff.changed_code import ChangedCode
from droidsweep.techniques.diff.search import Search
from droidsweep.techniques.diff.stages.build_diff import builds_of, changed_code, code_changes
from droidsweep.techniques.diff.stages.pairs import old_build_starts, stopping_for_the_old_build, write_pair

NAME = "paired-runs"
_SOURCES = ("flow-seeds", "exploration", "stress", "crud")
_MOST_EARLIER_STEPS = 40_000
_MOST_STORED_RUNS = 100
# The old sweep's traces that entered changed methods, those that entered most first.
_RAN_CHANGED_CODE = """
    SELECT trace FROM (SELECT trace, unnest(methods) AS method FROM steps)
    WHERE method IN (SELECT method FROM methods WHERE list_contains(?, name))
      AND trace NOT IN (SELECT trace FROM steps WHERE action = 'upgrade')
    GROUP BY trace ORDER BY count(*) DESC, trace LIMIT ?"""


def plan(planning: Planning[Params]) -> list[Task]:
    tasks = [] if every_start_failed(planning.log) else planning.fill()
    return [task | {"part": part, "parts": len(tasks)} for part, task in enumerate(tasks)]


def work(job: Job[Params]) -> None:
    if not old_build_starts(job):
        return
    session, profile = job.session, job.session.device.profile
    names = session.device.method_names(job.app) if isinstance(session.device, MethodCoverage) else ()
    code = changed_code(job, list(names))
    is_new = first_sight(job)
    session.wants_screenshot = lambda seen: session.installed is session.app and is_new(seen)
    # With one model for both builds, what only one of them has is what is still unvisited.
    learnt = job.log.column("SELECT min(snapshot) FROM models")[0]
    model = restore(job.log, learnt, MODELS) if learnt else Model()
    policies = (
        ApePolicy(model, job.rng, profile, BUILT_IN),
        ApePolicy(model, job.rng, profile, entry_points(session)),
        lambda: ApePolicy(Model(), job.rng, profile),
    )
    with stopping_for_the_old_build(job):
        search = Search(session, builds_of(job), code, policies, job.rng)
        own = list(read_some(job.log, _MOST_EARLIER_STEPS, latest=False))
        for trace in own:
            search.observe(trace)
        for pair in search.pairs(_earlier_runs(job, code, own)):
            if pair.old.id.startswith("stored "):  # this sweep keeps a copy, so that the comparison can be rerun
                pair = replace(pair, old=replace(pair.old, id=job.recorder.new_trace_id()))
                job.recorder.trace(pair.old)
            write_pair(job, pair)
            job.count("steps compared", len(pair.aligned))
    require_a_start(job)


def _earlier_runs(job: Job[Params], code: ChangedCode, own: list[Trace]) -> list[Trace]:
    """This unit's part of them: the team's flows, then the old sweep's and this one's by turns.

    Of each sweep's, those with the most changed code come first.
    """
    own = sorted(filter(code.may_differ, own), key=lambda trace: -len(code.entered(trace.steps)))
    stored = list(_stored_runs(job))
    by_turns = sorted([*enumerate(stored), *enumerate(own)], key=lambda numbered: numbered[0])
    seeds = {trace.id: trace for trace in read_traces(job.log, "trace IN (SELECT trace FROM flow_runs)")}
    return list((seeds | {trace.id: trace for _, trace in by_turns}).values())[job.task["part"] :: job.task["parts"]]


def _stored_runs(job: Job[Params]) -> Iterator[Trace]:
    """Only those of a like device are worth comparing."""
    old = Store(job.sweep.store_root).find_sweep(job.sweep.record.old_sweep or "")
    alike = ("backend", "api", "permissions")
    if old is None or any(getattr(settings_of(old), name) != getattr(job.settings, name) for name in alike):
        return
    log = Log(run for name, run in old.current().items() if name in (*_SOURCES, NAME))
    changed = [change.old_name for change in code_changes(job) if change.old_name]
    wanted = [] if log.damage else log.column(_RAN_CHANGED_CODE, changed, _MOST_STORED_RUNS) if changed else []
    for trace in sorted(read_traces(log, "list_contains(?, trace)", wanted), key=lambda t: wanted.index(t.id)):
        if any(tokens_in(getattr(step.action, "text", "")) for step in trace.steps):
            continue  # that sweep's secrets may not be this one's
        steps = (replace(step, screenshot=None, after=replace(step.after, methods=())) for step in trace.steps)
        yield Trace(f"stored {trace.id}", tuple(steps), trace.end_reason, is_old=True)


STAGE = Stage(
    NAME,
    reads=("build-diff", *_SOURCES),
    writes=(*FACTS, PAIRS),
    params=Params,
    plan=plan,
    work=work,
    needs_device=True,
    weight=10,  # with what it keeps back for change-diagnosis
    techniques=("diff",),
    needs_old_build=True,
)
