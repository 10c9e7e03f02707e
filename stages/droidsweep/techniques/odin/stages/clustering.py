"""Odin's oracle over the stored behaviours, with no device."""

import json
from collections import Counter
from functools import partial

from pydantic import Field

from droidsweep.pipeline.reading import Row, read_traces
from droidsweep.pipeline.settings import NameList, Params
from droidsweep.pipeline.stage import Job, Stage, one_unit
from droidsweep.screens.reader import Reader
from droidsweep.screens.text import digest
from droidsweep.store.schema import BELIEFS, VIOLATIONS
from droidsweep.techniques.contrast.claims import Claim, Contrast
from droidsweep.techniques.contrast.comparison import Identify
from droidsweep.techniques.contrast.run import Run
from droidsweep.techniques.contrast.stages import models
from droidsweep.techniques.contrast.stages.comparisons import comparisons
from droidsweep.techniques.contrast.trials import Trials
from droidsweep.techniques.odin import clustering
from droidsweep.techniques.odin.comparison import OdinComparison
from droidsweep.techniques.odin.deviants import Deviant, Mark, deviants_of, grouped
from droidsweep.techniques.odin.model import LONGEST_INPUT
from droidsweep.techniques.odin.samples import Samples
from droidsweep.techniques.odin.stages import models as odin_models

_SIGHTINGS = 3  # of one group, that diagnosis may try
_MOST_REPORTS = 200
_SOURCES = ("exploration", "weighted-exploration", "input-calibration", "extension")


class Clustering(Params):
    threshold: float = Field(clustering.THRESHOLD, gt=0, lt=4)  # no score reaches 4
    majority: float = Field(clustering.MAJORITY, gt=0, le=1)
    least: int = Field(8, ge=2, le=200)  # behaviours, below which a state and event is not judged
    mask: NameList = ()


def work(job: Job[Clustering]) -> None:
    params, read = job.params, models.reader(job.log, job.params.mask, snackbars=True)
    samples = Samples(odin_models.read_model(job.log, odin_models.ODIN_FROZEN), job.rng)
    for trace in read_traces(job.log, "list_contains(?, stage)", list(_SOURCES)):
        samples.add(Run(trace, read).until(LONGEST_INPUT))
    deviants: list[Deviant] = []
    results: Counter[str] = Counter()
    for group, behaviours in samples:
        clusters, rules, result = None, None, "not-judged"
        if len(behaviours) >= params.least:
            rounds = list(clustering.cluster(behaviours, params.threshold, params.majority))
            found = next((each for each in rounds if each.deviant), rounds[-1])
            clusters, rules, result = found.clusters, sorted(found.rules), "deviant" if found.deviant else "usual"
            deviants += (deviant for each in rounds for deviant in deviants_of(group, each))
        results[result] += group.state is None
        job.writer.extend(BELIEFS, [(*group, len(behaviours), clusters, rules, result)])
    job.count("events judged", results.total() - results["not-judged"])
    job.count("events with too few histories to judge", results["not-judged"])
    if left_out := results["not-judged"]:
        job.note(
            f"Odin did not judge {left_out} of {results.total()} events, which had under {params.least} histories; "
            "the `beliefs` view names them, and a larger --budget reaches more"
        )
    _write(job, grouped(deviants), read)


def _write(job: Job[Clustering], groups: list[list[Deviant]], read: Reader) -> None:
    seen: set[object] = set()  # a behaviour that several rounds found is replayed once, for its likeliest bug
    kept = []
    for group in groups:
        fresh = {d.behaviour[1:3]: d for d in reversed(group) if d.behaviour[1:3] not in seen}
        seen.update(fresh)
        kept += [sorted(fresh.values(), key=lambda deviant: deviant.urgency)[:_SIGHTINGS]] if fresh else []
    del kept[_MOST_REPORTS:]
    runs = models.runs_of(job.log, read, (b.trace for group in kept for d in group for b in (d.behaviour, d.usual)))
    for rank, group in enumerate(kept, 1):
        finding = digest(
            group[0].group, group[0].mark.to_json()
        )  # only a replay finds the trigger, and so the bug's id
        for deviant in group:
            run, usual = (runs[b.trace].until(b.move + 1) for b in (deviant.behaviour, deviant.usual))
            job.writer.add(
                VIOLATIONS,
                finding=finding,
                technique="odin",
                rank=rank,
                rule=deviant.deviation.name.lower().replace("_", "-"),
                title=Contrast(usual, run, (), deviant.mark.claim(usual, run) or Claim(None)).title,
                trace=run.trace.id,
                seq=len(run),
                usual_trace=usual.trace.id,
                usual_seq=len(usual),
                seen=deviant.size,
                usual_seen=deviant.usual_size,
                argument=json.dumps(
                    {"mark": deviant.mark.to_json(), "mask": {"mask": job.params.mask, "snackbars": True}}
                ),
            )


def _compare(row: Row, usual: Run, deviant: Run, trials: Trials, identify: Identify) -> OdinComparison:
    mark = Mark.from_json(row["argument"]["mark"])
    return OdinComparison(usual, deviant, mark, trials, identify, is_wrong_place=row["rule"] == "wrong-place")


STAGE = Stage(
    "clustering",
    reads=(*_SOURCES, "seed-generation"),
    writes=(BELIEFS, VIOLATIONS),
    params=Clustering,
    plan=one_unit,
    work=work,
    techniques=("odin",),
    comparisons=partial(comparisons, _compare),
)
