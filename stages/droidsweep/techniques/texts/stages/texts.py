"""Looks through the texts of every stored screen, and reads the shortest traces that have a flawed one."""

import json
from dataclasses import astuple

from droidsweep.pipeline.reading import read_traces
from droidsweep.pipeline.settings import Params
from droidsweep.pipeline.stage import Job, Stage, one_unit
from droidsweep.screens.text import digest
from droidsweep.store.schema import CANDIDATES
from droidsweep.techniques.texts.flaws import LONGEST, flaws_in, is_borne_out
from droidsweep.techniques.texts.oracle import TextOracle, flawed

_SYMPTOM = "text"
# The texts of each widget. One with no id of the app's own is known by its left edge and its height.
_TEXTS = f"""
    SELECT resource_id, list(DISTINCT text) AS texts FROM raw.widgets WHERE length(text) <= {LONGEST}
    GROUP BY resource_id, if(resource_id = '' OR resource_id LIKE 'android:%', [x1, y2 - y1], [])"""
_SHOWING = """
    trace IN (
        SELECT trace FROM steps JOIN raw.widgets ON tree = tree_after WHERE text IN (SELECT unnest(?::VARCHAR[]))
        QUALIFY row_number() OVER (PARTITION BY activity, resource_id, text ORDER BY seq, trace) = 1)"""


def work(job: Job[Params]) -> None:
    wrong = {
        (flaw, row["resource_id"], text)
        for row in job.log.rows(_TEXTS)
        for text in row["texts"]
        for flaw, found in flaws_in(text)
        if is_borne_out(flaw, found, row["texts"])
    }
    for trace in read_traces(job.log, _SHOWING, sorted({text for *_, text in wrong})):
        shown = ((oracle, trace.steps[seq].after.tree, position) for oracle, seq, position in flawed(trace))
        oracles = (each for each, tree, at in shown if tree and (each.flaw, each.widget_id, tree[at].text) in wrong)
        for oracle in dict.fromkeys(oracles):
            if evidence := oracle.check(trace):
                job.hand_in(
                    digest(_SYMPTOM, oracle.flaw, oracle.activity), evidence, _SYMPTOM, json.dumps(astuple(oracle))
                )


STAGE = Stage(
    "texts",
    reads=(),
    writes=(CANDIDATES,),
    params=Params,
    plan=one_unit,
    work=work,
    techniques=("texts",),
    needs=("exploration",),
    oracles={_SYMPTOM: lambda argument, _: TextOracle(*json.loads(argument))},
)
