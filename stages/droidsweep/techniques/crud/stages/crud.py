"""Learns what the forms that exploration met do, checks that in many orders, and hands what fails to diagnosis."""

import itertools
from collections import Counter, defaultdict
from collections.abc import Iterator

from pydantic import Field

from droidsweep.execute.executor import Executor
from droidsweep.execute.ways import follow
from droidsweep.gui.trace import Trace
from droidsweep.gui.wording import short_name
from droidsweep.pipeline.reading import read_some
from droidsweep.pipeline.settings import Params
from droidsweep.pipeline.stage import Job, Planning, Stage, Task
from droidsweep.screens.text import digest
from droidsweep.store.schema import CANDIDATES, FACTS, STEPS
from droidsweep.techniques.crud import histories
from droidsweep.techniques.crud.driver import Driver
from droidsweep.techniques.crud.forms import Form, forms_in
from droidsweep.techniques.crud.learning import learn
from droidsweep.techniques.crud.listing import Listing, read
from droidsweep.techniques.crud.model import Model
from droidsweep.techniques.crud.operations import Collection
from droidsweep.techniques.crud.oracle import CrudOracle, finding_of, plainer_finding_of
from droidsweep.techniques.crud.rules import rule_of

_SYMPTOM = "crud"
_MOST_KNOWN_STEPS = 30_000
_SHARE_OF_LEARNING = 0.5  # of the budget; after that no more is begun, once there is something to check
_SIGHTINGS = 3  # of each finding, that diagnosis is given


class CrudParams(Params):
    forms: int = Field(12, ge=1, le=1000)  # that are tried
    histories: int = Field(40, ge=0, le=100_000)  # random ones, for each kind of item


def plan(planning: Planning[CrudParams]) -> list[Task]:
    forms = forms_in(list(read_some(planning.log, _MOST_KNOWN_STEPS, latest=False)))[: planning.params.forms]
    if not forms and "crud" in (planning.settings.techniques or ()):
        planning.note("exploration met no form for a new item, so no rule was learned")
    ids = list(dict.fromkeys(form.id for form in forms))
    units = min(len(ids), planning.settings.shards) if planning.budget.amount else 0
    shares = ([form for form in forms if form.id in ids[unit::units]] for unit in range(units))
    return [{"forms": share, "budget": planning.per_unit(units)} for share in shares]


def work(job: Job[CrudParams]) -> None:
    """Learning comes first, since it tries each operation once. Then the kinds of item take turns."""
    checker, learned = _Checker(job), list[Collection]()
    for collection in _collections(job):
        learned.append(collection)
        for history in histories.examples(collection):
            checker.check(collection, history, is_example=True)
    planned = ([(each, history) for history in histories.planned(each)] for each in learned)
    for collection, history in histories.by_turns(*planned):
        checker.check(collection, history)
    if job.meter.exhausted:
        job.note("the budget ran out before the learned operations were checked in every planned order; raise --budget")
    for _, collection in itertools.product(range(job.params.histories), learned):
        if job.meter.exhausted:
            break
        checker.check(collection, histories.at_random(collection, job.rng))
    job.count("lists learned", len(learned))
    job.count("rules learned", checker.rules.total())
    job.count("operations checked", checker.operations)


def _collections(job: Job[CrudParams]) -> Iterator[Collection]:
    """A form may open from several lists, and is learned once for each."""
    executor, learned = Executor(job.session), defaultdict[str, list[Listing]](list)
    for done, form in enumerate(Form(*fields) for fields in job.task["forms"]):
        if job.meter.spent >= job.task["budget"] * (_SHARE_OF_LEARNING if any(learned.values()) else 1):
            job.note(f"forms that were not tried for lack of time: {len(job.task['forms']) - done}; raise --budget")
            return
        way = follow(executor, form.ways, form.is_reached)
        pages = [step.after for step in way.steps if not read(step.after).page.window] if way else []
        if not way or any(listing.is_shown(page) for listing in learned[form.id] for page in pages[-2:]):
            continue
        if collection := learn(job.session, way, job.rng, adds_in_place=form.adds_in_place):
            learned[form.id].append(collection.listing)
            yield collection


class _Checker:
    def __init__(self, job: Job[CrudParams]) -> None:
        self.rules = Counter[str]()  # by the start of their names
        self.operations = 0
        self._job = job
        self._sightings = Counter[str]()
        self._of_cancels: dict[tuple[Listing, bool, str], str] = {}

    def check(self, collection: Collection, history: histories.History, *, is_example: bool = False) -> None:
        job = self._job
        if job.meter.exhausted:
            return
        driver = Driver(job.session, collection)
        model = histories.run(driver, history)
        trace = driver.end()
        assert trace is not None
        self.operations += len(model.done)
        if is_example and [done.operation for done in model.done[: len(history)]] == [c.operation for c in history]:
            self._write_rule(collection, trace, model, len(history) - 1)
        if model.violation:
            oracle = CrudOracle(collection, finding_of(collection.listing, model.violation))
            plainer = plainer_finding_of(collection.listing, model.violation)
            if plainer != oracle.finding and self._sightings[plainer]:
                return  # the name is not the cause
            if self._repeats_a_cancel(oracle, history, model.violation.symptom):
                return
            self._sightings[oracle.finding] += 1
            if self._sightings[oracle.finding] <= _SIGHTINGS and (evidence := oracle.check(trace)):
                job.hand_in(oracle.finding, evidence, _SYMPTOM, oracle.argument)

    def _repeats_a_cancel(self, oracle: CrudOracle, history: histories.History, symptom: str) -> bool:
        """What a cancel has changed may show after any later operation. The first finding stands for those like it."""
        collection, finding = oracle.collection, oracle.finding
        cancels = [call for call in history if call.operation.kind == "cancel"]
        if not cancels or self._sightings[finding]:
            return False
        driver = Driver(self._job.session, collection)
        control = histories.run(driver, [call for call in history if call not in cancels])
        driver.end()
        cause = collection.listing, any(call.name for call in cancels), symptom
        return not control.violation and self._of_cancels.setdefault(cause, finding) != finding

    def _write_rule(self, collection: Collection, trace: Trace, model: Model, index: int) -> None:
        job, done, listing = self._job, model.done[index], collection.listing
        screen = "".join(filter(str.isalnum, short_name(listing.activity)))[:60]
        self.rules[stem := f"{screen}-{digest(collection.all('create')[0])[:4]}-{done.operation.kind}"] += 1
        number = f"-{self.rules[stem]}" if self.rules[stem] > 1 else ""
        job.writer.attach(f"rules/{stem}{number}.yaml", rule_of(job.app, listing, trace, model, done))


STAGE = Stage(
    "crud",
    reads=("exploration",),
    writes=(*FACTS, CANDIDATES),
    params=CrudParams,
    plan=plan,
    work=work,
    needs_device=True,
    weight=1.5,
    weighs_if=STEPS,
    weighs_where="action = 'set-text'",
    techniques=("crud",),
    needs=("exploration",),
    oracles={_SYMPTOM: lambda argument, _: CrudOracle.parse(argument)},
)
