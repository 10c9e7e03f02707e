"""What a stage is, and what it is given. The CLI, worker processes and Airflow all call the same two functions."""

import math
import random
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property, partial
from typing import Any, Generic, TypeVar

from droidsweep.apk.app import App
from droidsweep.base.budget import Budget, Meter
from droidsweep.device.port import Device, Environment, MethodCoverage
from droidsweep.execute.executor import Executor
from droidsweep.execute.oracle import Comparison, Evidence, Oracle
from droidsweep.execute.session import Session
from droidsweep.failures.mapping import Mapping as R8Mapping
from droidsweep.flows import Flow
from droidsweep.gui.trace import Step
from droidsweep.pipeline.reading import Row
from droidsweep.pipeline.recording import LogRecorder
from droidsweep.pipeline.settings import Params, Settings, mapping_of
from droidsweep.pipeline.steering import named_flow, steer
from droidsweep.store.log import Log
from droidsweep.store.schema import CANDIDATES, EFFORT, METHODS, NOTES, Table
from droidsweep.store.store import Store
from droidsweep.store.sweep import Sweep
from droidsweep.store.writer import Writer

P = TypeVar("P", bound=Params)
Task = dict[str, Any]  # what a unit is to do, as JSON values

OracleFactory = Callable[[str, str], Oracle]  # from a candidate's `argument`, and the app's package
Comparisons = Callable[["Job[Any]", Executor], Callable[[Row], Comparison]]  # for a unit, and then for each violation

# A lost device or a killed process costs one unit, so units are kept short.
_LONGEST_UNIT = {"s": 300, "ev": 20_000}


@dataclass
class Context(Generic[P]):
    stage: "Stage[P]"
    sweep: Sweep
    settings: Settings
    params: P
    log: Log  # the runs of `Stage.reads`, and this run's plans and earlier waves
    writer: Writer
    run: str
    wave: int
    rng: random.Random  # seeded by the sweep's seed, the stage and the unit, and by nothing else

    @property
    def app(self) -> App:
        return self.sweep.app

    def note(self, message: str) -> None:
        """Tells the user what was skipped, and why."""
        self.writer.add(NOTES, stage=self.stage.name, message=message)

    def count(self, what: str, number: int) -> None:
        """Adds to what the summary says that this stage's technique got done, such as "mutants run"."""
        self.writer.add(EFFORT, technique=self.stage.techniques[0], what=what, count=int(number))


@dataclass
class Planning(Context[P]):
    budget: Budget  # this wave's share; it may be zero
    committed: Sequence[str]  # the units of earlier waves

    def per_unit(self, units: int) -> float:
        """One unit's budget. Events are divided among all units, time only among those that run in turn."""
        if self.budget.unit == "ev":
            return self.budget.amount / units
        return self.budget.amount / math.ceil(units / self.settings.shards)

    def fill(self, **task: Any) -> list[Task]:
        """Equal units that keep every shard busy for the whole share."""
        if self.budget.amount <= 0:
            return []
        rounds = math.ceil(self.per_unit(self.settings.shards) / _LONGEST_UNIT[self.budget.unit])
        units = rounds * self.settings.shards
        return [{**task, "budget": self.per_unit(units)} for _ in range(units)]


@dataclass
class Job(Context[P]):
    unit: str
    task: Task
    is_first: bool  # of its run; it writes what all units would write alike
    meter: Meter  # runs against the task's "budget", if it has one
    open_device: Callable[[], Device]
    on_step: Callable[[Step], None]
    worker: int = 1  # the number of the device's slot, which may have secrets of its own
    incomplete: str | None = field(default=None, init=False)  # set it if the result must not count as a pass

    @cached_property
    def recorder(self) -> LogRecorder:
        return LogRecorder(self.writer, self.app.package, self.stage.name, self.run, self.unit, self.on_step)

    @cached_property
    def session(self) -> Session:
        session = self.session_on(self.app, mapping_of(self.sweep))  # the driver has checked that build
        session.old_build = cache(partial(Store(self.sweep.store_root).old_build, self.sweep))
        if self.is_first and isinstance(session.device, MethodCoverage):
            self.writer.extend(METHODS, enumerate(session.device.method_names(self.app)))
        return session

    def session_on(self, build: App, mapping: R8Mapping | None) -> Session:
        """A session with that build, on this job's device and with this job's steering."""
        device = self.open_device()
        self.recorder.ran_on(str(device.profile), device.profile.serial)
        session = Session(device, build, environment(self.settings), self.recorder, self.meter)
        session.mapping = mapping
        steer(session, self.settings, self.worker, self.sweep.folder)
        if lacking := " and ".join(self.settings.lacking):
            self.incomplete = self.incomplete or f"it ran without the sweep's {lacking}; rerun it with --config"
        return session

    def hand_in(self, finding: str, evidence: Evidence, symptom: str, argument: str) -> None:
        """Gives diagnosis a sighting of a bug. The stage's oracle for that `symptom` is made from the `argument`."""
        self.writer.add(
            CANDIDATES,
            finding=finding,
            technique=self.stage.techniques[0],
            kind=evidence.kind,
            symptom=symptom,
            argument=argument,
            title=evidence.title,
            trace=evidence.trace.id,
            seq=len(evidence.trace.steps) - 1,
            severity=evidence.severity,
        )

    def flow(self, name: str) -> Flow:
        """A script or seed flow. Its name comes from the store, so it only chooses among this run's files."""
        return named_flow(name, self.settings, self.stage.name)


def environment(settings: Settings) -> Environment:
    """The environment of every reset. The app's seed is fixed, so a reproducer works under every `--seed`."""
    return Environment(permissions=settings.permissions, phone=settings.phone)


def one_unit(_: Planning[Any]) -> list[Task]:
    return [{}]


@dataclass(frozen=True)
class Stage(Generic[P]):
    name: str
    reads: tuple[str, ...]  # stages; one that the sweep did not run is left out
    writes: tuple[Table, ...]
    params: type[P]
    plan: Callable[[Planning[P]], list[Task]]
    work: Callable[[Job[P]], None]
    needs_device: bool = False
    waves: int = 1
    weight: float = 0  # its claim on the budget, against the other stages'; see `budgeting`
    weighs_if: Table | None = None  # it claims nothing unless an earlier stage has put rows here
    weighs_where: str = "true"  # and this SQL condition holds for one of them
    follows_yield: bool = False  # its later waves claim more while it reaches new methods, and less once it does not
    techniques: tuple[str, ...] = ()  # it runs if one of these is chosen; with none, always
    needs: tuple[str, ...] = ()  # stages that run if it does, whichever techniques are chosen
    by_default: bool = True  # False: only if `techniques` names it
    needs_old_build: bool = False  # a sweep has it only if there is a build to compare with
    needs_flows: bool = False  # a sweep has it only if its table names `flows`
    oracles: Mapping[str, OracleFactory] = field(default_factory=dict)  # for its `candidates`, by their `symptom`
    comparisons: Comparisons | None = None  # for its `violations`
