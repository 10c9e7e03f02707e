import random

from droidsweep.base.budget import Budget, Meter
from droidsweep.execute.explore import explore
from droidsweep.pipeline.reading import read_traces
from droidsweep.pipeline.recording import LogRecorder
from droidsweep.store.log import Log
from droidsweep.store.records import Output
from droidsweep.store.schema import FACTS
from droidsweep.techniques.ape.monkey import MonkeyPolicy
from tests.support.fake_device import ListRecorder, fake_session
from tests.support.sweeps import new_sweep


def test_traces_come_back_from_parquet_as_they_were(tmp_path):
    seen = ListRecorder()
    session = fake_session(recorder=seen, meter=Meter(Budget(1500, "ev")))
    explore(session, MonkeyPolicy(random.Random(1), session.device.profile))
    assert any(trace.failures for trace in seen.traces)

    run = new_sweep(tmp_path / "store").open_run("exploration", 1, {}, [])
    writer = run.writer("plan0", FACTS)
    recorder = LogRecorder(writer, session.app.package, "exploration", run.id, "w0u0000", lambda _: None)
    for trace in seen.traces:
        recorder.trace(trace)
    run.plan_wave(0, [], Output(**dict(writer.finish())), [])

    stored = {trace.id: trace for trace in read_traces(Log([run]))}
    assert stored == {trace.id: trace for trace in seen.traces}
    for trace in seen.traces:
        for ours, theirs in zip(trace.steps, stored[trace.id].steps, strict=True):
            assert list(ours.after.tree or ()) == list(theirs.after.tree or ())
