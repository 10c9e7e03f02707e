"""Checks the team's rules, and hands each assertion that fails to diagnosis."""

from collections import defaultdict
from collections.abc import Sequence
from hashlib import blake2b
from pathlib import Path

from droidsweep.base.errors import BadInput
from droidsweep.flows import Outcome
from droidsweep.flows.rules import with_texts
from droidsweep.flows.run import refuse_the_impossible
from droidsweep.gui.trace import Trace
from droidsweep.pipeline.reading import read_some
from droidsweep.pipeline.settings import RULE_CHECKING, FilePath, Params
from droidsweep.pipeline.stage import Job, Planning, Stage, Task
from droidsweep.pipeline.starting import every_start_failed, first_sight, require_a_start
from droidsweep.store.schema import CANDIDATES, FACTS, MODELS, RULE_CHECKS, RULES
from droidsweep.techniques.ape.model import Model
from droidsweep.techniques.ape.policy import ApePolicy
from droidsweep.techniques.ape.stages.exploration import entry_points
from droidsweep.techniques.ape.stages.inheritance import restore
from droidsweep.techniques.rules.nearby import NearbyPolicy
from droidsweep.techniques.rules.oracle import KIND, RuleOracle
from droidsweep.techniques.rules.rule import Rule
from droidsweep.techniques.rules.search import Check, Progress, Search

_MOST_KNOWN_STEPS = 10_000
_MOST_SIGHTINGS = 5  # of one failing assertion, in a unit
_RESULTS = {Outcome.PASSED: "passed", Outcome.ASSERTION_FAILED: "failed", Outcome.CRASHED: "crashed"}
_SO_FAR = "SELECT count(*) AS tried, count(*) FILTER (result = 'failed') AS failed FROM rule_checks WHERE rule = ?"


class RuleChecking(Params):
    flows: tuple[FilePath, ...] = ()


def plan(planning: Planning[RuleChecking]) -> list[Task]:
    for path in () if planning.wave else planning.params.flows:
        planning.writer.add(RULES, rule=Path(path).stem)
    return [] if every_start_failed(planning.log) else planning.fill()


def work(job: Job[RuleChecking]) -> None:
    session, profile = job.session, job.session.device.profile
    session.wants_screenshot = first_sight(job)
    rules = [Progress(rule, **job.log.rows(_SO_FAR, rule.name)[0]) for rule in _rules(job)]
    learnt = job.log.column("SELECT min(snapshot) FROM models")[0]
    explorer = ApePolicy(
        restore(job.log, learnt, MODELS) if learnt else Model(), job.rng, profile, entry_points(session)
    )
    now_ms = int(job.sweep.record.started.timestamp() * 1000)
    search = Search(session, rules, (explorer, NearbyPolicy(job.rng, profile)), job.rng, now_ms)
    for trace in read_some(job.log, _MOST_KNOWN_STEPS, latest=True):
        search.guidance.learn(trace.steps)
    failures = defaultdict(list)
    for trace, checks in search.traces():
        for check in checks:
            _write(job, trace, check)
            if check.ending.outcome is Outcome.ASSERTION_FAILED:
                failures[check.rule.name, check.ending.text].append((trace, check))
    for sightings in failures.values():
        _hand_in(job, sorted(sightings, key=lambda sighting: len(sighting[0].steps)))
    require_a_start(job)


def _rules(job: Job[RuleChecking]) -> list[Rule]:
    """Those that this device can run."""
    rules = []
    for flow in map(job.flow, job.params.flows):
        try:
            refuse_the_impossible(job.session, flow)
            rules.append(Rule(flow))
        except BadInput as error:
            job.incomplete = f"the rule {flow.path.stem} cannot run here: {error}"
    return rules


def _write(job: Job[RuleChecking], trace: Trace, check: Check) -> None:
    rule, ending = check.rule, check.ending
    where = f"{_place(check)}: {ending.text}: " if ending.text else ""
    reason = job.session.guard.secrets.hide(where + ending.reason)
    result = _RESULTS.get(ending.outcome, "abandoned")
    job.writer.add(RULE_CHECKS, rule=rule.name, trace=trace.id, seq=check.start, result=result, reason=reason or None)
    job.count("checks", ending.outcome in (Outcome.PASSED, Outcome.ASSERTION_FAILED))
    if ending.outcome is Outcome.SCRIPT_FAILED:
        job.incomplete = f"a script of the rule {rule.name} failed, at {reason}"


def _hand_in(job: Job[RuleChecking], sightings: Sequence[tuple[Trace, Check]]) -> None:
    """The sightings are of one assertion, the shortest first."""
    profile, hide = job.session.device.profile, job.session.guard.secrets.hide_label
    first = sightings[0][1]
    rule, ending, assertion = first.rule, first.ending, hide(first.ending.text)
    alike = [each for each in sightings if (each[1].ending.index, each[1].ending.inner) == (ending.index, ending.inner)]
    sightings = alike[:_MOST_SIGHTINGS]
    oracle = RuleOracle(
        f"The rule {rule.name} fails: {assertion}",
        _place(first),
        with_texts(rule.written | {"commands": rule.written["commands"][: ending.index + 1]}, hide),
        ending.inner,
        [check.chance for _, check in sightings],
        (profile.width, profile.height),
    )
    for trace, check in sightings:
        evidence = oracle.check_from(trace, check.start, check.chance)
        job.writer.add(
            CANDIDATES,
            finding=blake2b(f"{KIND} {rule.name} {assertion}".encode(errors="replace"), digest_size=6).hexdigest(),
            symptom=KIND,
            argument=oracle.to_json(),
            trace=trace.id,
            seq=len((evidence.trace if evidence else trace).steps) - 1,
            technique="rules",
            kind=KIND,
            severity="major",
            title=oracle.title,
        )


def _place(check: Check) -> str:
    command = check.rule.command_at(check.ending)
    return f"{command.path.name}:{command.line}"


STAGE = Stage(
    RULE_CHECKING,
    reads=("exploration", "flow-seeds"),
    writes=(*FACTS, RULES, RULE_CHECKS, CANDIDATES),
    params=RuleChecking,
    plan=plan,
    work=work,
    needs_device=True,
    waves=2,
    weight=5,
    techniques=("rules",),
    needs_flows=True,
    oracles={KIND: RuleOracle.from_json},
)
