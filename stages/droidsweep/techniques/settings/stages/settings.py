"""Runs each seed's mutants beside their control runs, and hands the differences to diagnosis."""

import json
from collections.abc import Callable
from functools import partial

from pydantic import Field, field_validator

from droidsweep.apk.resources import resources
from droidsweep.device.settings import language_tag
from droidsweep.execute.executor import Executor
from droidsweep.execute.oracle import Comparison
from droidsweep.execute.ways import follow
from droidsweep.gui.trace import Trace
from droidsweep.pipeline.reading import Row, read_some
from droidsweep.pipeline.settings import NameList, Params
from droidsweep.pipeline.stage import Job, Planning, Stage, Task
from droidsweep.screens.reader import Reader
from droidsweep.screens.text import digest
from droidsweep.store.schema import CANDIDATES, FACTS, VIOLATIONS
from droidsweep.techniques.settings.comparison import SettingsComparison, contrasts, finding_of, title_of
from droidsweep.techniques.settings.mutants import Mutant
from droidsweep.techniques.settings.seeds import Seed, mutants_of, seeds_in
from droidsweep.techniques.settings.translations import Translations, Untranslated

_SYMPTOM = "untranslated"
_MOST_KNOWN_STEPS = 30_000


class SettingsParams(Params):
    seeds: int = Field(60, ge=1, le=10_000)
    locales: NameList = Field(("de-DE", "ar-EG"), max_length=200)

    @field_validator("locales")
    @classmethod
    def _are_language_tags(cls, tags: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(map(language_tag, tags))


def plan(planning: Planning[SettingsParams]) -> list[Task]:
    seeds = seeds_in(list(read_some(planning.log, _MOST_KNOWN_STEPS, latest=False)), Reader())[: planning.params.seeds]
    units = min(len(seeds), planning.settings.shards) if planning.budget.amount else 0
    return [{"seeds": seeds[unit::units], "budget": planning.per_unit(units)} for unit in range(units)]


def work(job: Job[SettingsParams]) -> None:
    executor, read = Executor(job.session), Reader()
    seen: list[str] = []  # the findings, in the order of their ranks
    runs: list[Trace] = []
    compared = 0
    for done, seed in enumerate(Seed(*fields) for fields in job.task["seeds"]):
        if job.meter.exhausted:
            job.note(f"{len(job.task['seeds']) - done} screens and switches were not tried; raise --budget")
            break
        way = follow(executor, seed.ways, partial(seed.is_reached, read))
        for mutant in mutants_of(executor, read, seed.goal, way, job.params.locales) if way else ():
            if job.meter.exhausted:
                break
            runs.append(run := executor.run(mutant.scenario))
            if len(run.steps) > len(mutant.lines) - mutant.tail:
                compared += 1
                _compare(job, executor, read, mutant, seen)
    _check_translations(job, read, runs)
    job.count("mutants compared", compared)


def _compare(job: Job[SettingsParams], executor: Executor, read: Reader, mutant: Mutant, seen: list[str]) -> None:
    """The first screen that differs once the settings are back. The executor remembers the whole runs."""
    executor.run(mutant.control())
    for cut in map(mutant.without_last, range(mutant.tail, -1, -1)):
        for contrast in contrasts(executor, read, cut):
            finding = finding_of(cut, contrast)
            seen += [finding] * (finding not in seen)
            job.writer.add(
                VIOLATIONS,
                finding=finding,
                technique="settings",
                rank=seen.index(finding) + 1,
                rule="put-back",
                title=title_of(cut, contrast),
                trace=contrast.deviant.trace.id,
                seq=len(contrast.deviant),
                usual_trace=contrast.usual.trace.id,
                usual_seq=len(contrast.usual),
                seen=1,
                usual_seen=None,
                argument=cut.to_json(),
            )
            return


def _check_translations(job: Job[SettingsParams], read: Reader, runs: list[Trace]) -> None:
    """One finding for each language, on the screen that lacks most."""
    translations, worst = Translations(resources(job.app.apks)), dict[str, tuple[int, str, Trace]]()
    for trace in runs:
        for count, locale, sentence in translations.left_out(trace, read):
            if count > worst.get(locale, (0,))[0]:
                worst[locale] = count, sentence, trace
    for locale, (_, sentence, trace) in worst.items():
        evidence = Untranslated(locale, sentence).check(trace)
        assert evidence is not None
        job.hand_in(digest(_SYMPTOM, locale), evidence, _SYMPTOM, json.dumps([locale, sentence]))


def _comparisons(_: Job[Params], executor: Executor) -> Callable[[Row], Comparison]:
    read = Reader()
    return lambda row: SettingsComparison(executor, read, Mutant.from_json(row["argument"]))


STAGE = Stage(
    "settings",
    reads=("exploration",),
    writes=(*FACTS, CANDIDATES, VIOLATIONS),
    params=SettingsParams,
    plan=plan,
    work=work,
    needs_device=True,
    weight=0.8,
    techniques=("settings",),
    needs=("exploration",),
    oracles={_SYMPTOM: lambda argument, _: Untranslated(*json.loads(argument))},
    comparisons=_comparisons,
)
