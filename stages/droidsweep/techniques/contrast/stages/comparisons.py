"""Reads a row of `violations` back as the two runs that a comparison starts from."""

import json
from collections.abc import Callable
from functools import cache, partial
from typing import Any

from droidsweep.execute.executor import Executor
from droidsweep.execute.oracle import Comparison
from droidsweep.pipeline.reading import Row
from droidsweep.pipeline.stage import Job
from droidsweep.techniques.contrast.comparison import Identify
from droidsweep.techniques.contrast.run import Run
from droidsweep.techniques.contrast.stages import models
from droidsweep.techniques.contrast.stages.known_bugs import KnownBugs
from droidsweep.techniques.contrast.trials import Trials

Compare = Callable[[Row, Run, Run, Trials, Identify], Comparison]  # the row, the usual run and the deviant one


def comparisons(compare: Compare, job: Job[Any], executor: Executor) -> Callable[[Row], Comparison]:
    known, reader = KnownBugs(job, executor), cache(partial(models.reader, job.log))

    def of(row: Row) -> Comparison:
        row = row | {"argument": json.loads(row["argument"])}
        judged_with = dict(row["argument"]["mask"])  # how the stage that judged it read the screens
        read = reader(tuple(judged_with.pop("mask")), **judged_with)
        runs = models.runs_of(job.log, read, (row["trace"], row["usual_trace"]))
        usual, deviant = runs[row["usual_trace"]].until(row["usual_seq"]), runs[row["trace"]].until(row["seq"])
        return compare(row, usual, deviant, Trials(executor, read), partial(known.id_of, read=read))

    return of
