"""Breaks each request that the other techniques made the app send, and hands what goes wrong to diagnosis."""

import json
from collections import deque
from collections.abc import Iterator
from dataclasses import astuple
from typing import Any

from pydantic import Field

from droidsweep.device.port import gateway_of
from droidsweep.execute.executor import Executor, play
from droidsweep.execute.oracle import Oracle
from droidsweep.execute.scenario import Scenario
from droidsweep.failures.signature import signature_of
from droidsweep.gui.actions import BreakRequest
from droidsweep.gui.trace import Trace
from droidsweep.pipeline.reading import read_trace, read_traces
from droidsweep.pipeline.settings import Params
from droidsweep.pipeline.stage import Job, Planning, Stage, Task
from droidsweep.screens.text import digest
from droidsweep.store.schema import CANDIDATES, FACTS, REQUESTS
from droidsweep.techniques.network.experiments import Control, Experiment, Site, control_for, experiments, sites_in
from droidsweep.techniques.network.oracles import CrashAfterFault, EndlessSpinner, LostInput, SentTwice, spinners

_ORACLES = {"crash": CrashAfterFault, "spinner": EndlessSpinner, "input": LostInput, "twice": SentTwice}
_SYMPTOM = "fault"
_WITH_ANSWERS = "trace IN (SELECT trace FROM requests WHERE status BETWEEN 200 AND 299)"


class FaultParams(Params):
    fields: int = Field(20, ge=0, le=1000)  # of each JSON answer, that are tried as null and as missing


def plan(planning: Planning[FaultParams]) -> list[Task]:
    sites = sites_in(read_traces(planning.log, _WITH_ANSWERS))
    if not sites and "network" in (planning.settings.techniques or ()):
        return [{"sites": []}]
    units = min(len(sites), planning.settings.shards)
    return [{"sites": sites[unit::units], "budget": planning.per_unit(units)} for unit in range(units)]


def work(job: Job[FaultParams]) -> None:
    """The requests take turns, so that a short budget tries the likeliest faults on all of them."""
    if not job.task["sites"]:
        job.incomplete = "no request of the app was answered, so none could be broken; give --har or network.allow"
        return
    known = set(job.log.column("SELECT DISTINCT signature FROM failures"))  # these need no fault
    waiting = deque(_runs(job, Site(*site)) for site in job.task["sites"])
    runs = 0
    while waiting and not job.meter.exhausted:
        if (following := next(waiting[0], None)) is None:
            waiting.popleft()
            continue
        waiting.rotate(-1)
        control, experiment = following
        trace = play(job.session, Scenario(experiment.moves))
        runs += 1
        for finding, argument in _suspicions(control, experiment, trace, job.app.package):
            if finding not in known and (evidence := _oracle(json.dumps(argument), job.app.package).check(trace)):
                known.add(finding)
                job.hand_in(finding, evidence, _SYMPTOM, json.dumps(argument))
    job.count("kinds of request", len(job.task["sites"]))
    job.count("faults tried", runs)
    if waiting:
        job.note("the budget ran out before every fault was tried on every request; raise --budget")


def _runs(job: Job[FaultParams], site: Site) -> Iterator[tuple[Control, Experiment]]:
    gateway, stored = gateway_of(job.session.device), read_trace(job.log, site.trace).until(site.seq)
    if gateway and (control := control_for(Executor(job.session), site.route, stored, gateway.last_answer)):
        yield from ((control, experiment) for experiment in experiments(control, job.params.fields))
    else:
        job.note(f"{site.route} was not broken, as no replay made the app send it again")


def _suspicions(
    control: Control, experiment: Experiment, trace: Trace, package: str
) -> Iterator[tuple[str, list[Any]]]:
    """The id of each finding that the run might show, with the argument of its oracle."""
    fault, last = astuple(experiment.fault), trace.steps[-1].after
    for failure in last.failures:
        key = signature_of(failure, package).key
        yield key, ["crash", fault, key]
    for name in sorted(spinners(last.tree).keys() - spinners(control.trace.steps[-1].after.tree).keys()):
        yield digest("spinner", last.activity, name), ["spinner", fault, name]
    for symptom in "input", "twice":
        yield digest(symptom, experiment.fault.request), [symptom, fault]


def _oracle(argument: str, package: str) -> Oracle:
    symptom, fault, *more = json.loads(argument)
    oracle: Oracle = _ORACLES[symptom](BreakRequest(*fault), *more, *[package] * (symptom == "crash"))
    return oracle


STAGE = Stage(
    "network-faults",
    reads=("exploration", "stress"),
    writes=(*FACTS, CANDIDATES),
    params=FaultParams,
    plan=plan,
    work=work,
    needs_device=True,
    weight=2,
    weighs_if=REQUESTS,
    techniques=("network",),
    needs=("exploration",),
    oracles={_SYMPTOM: _oracle},
)
