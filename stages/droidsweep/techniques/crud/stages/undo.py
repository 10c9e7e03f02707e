"""Looks through the stored traces for an Undo that did nothing."""

from droidsweep.pipeline.reading import read_traces
from droidsweep.pipeline.settings import Params
from droidsweep.pipeline.stage import Job, Stage, one_unit
from droidsweep.screens.reader import Reader
from droidsweep.store.schema import CANDIDATES, STEPS
from droidsweep.techniques.crud.undo import UndoOracle, idle_undos

_SYMPTOM = "undo"
_PRESSED = """
    trace IN (
        SELECT trace FROM steps JOIN raw.widgets ON (tree, widgets.position) = (tree_before, steps.position)
        WHERE action = 'tap' AND concat(arguments, text_name, description_name) ILIKE '%undo%')"""


def work(job: Job[Params]) -> None:
    read = Reader()
    for trace in read_traces(job.log, _PRESSED):
        for finding, evidence in idle_undos(trace, read):
            job.hand_in(finding, evidence, _SYMPTOM, finding)


STAGE = Stage(
    "undo",
    reads=(),
    writes=(CANDIDATES,),
    params=Params,
    plan=one_unit,
    work=work,
    weighs_if=STEPS,
    weighs_where="action = 'tap' AND arguments ILIKE '%undo%'",
    techniques=("crud",),
    oracles={_SYMPTOM: lambda finding, _: UndoOracle(finding)},
)
