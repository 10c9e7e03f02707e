"""Finds the replay that shows a finding. That of one which was not checked lies in an earlier sweep."""

from pathlib import Path

from droidsweep.gui.trace import Trace
from droidsweep.gui.wording import sentence
from droidsweep.pipeline.reading import Row, read_traces
from droidsweep.report.words import told
from droidsweep.store.log import Log
from droidsweep.store.sweep import Sweep


class Replays:
    def __init__(self, sweep: Sweep, log: Log | None = None) -> None:
        self._sweep = sweep
        self._logs = {sweep.id: log} if log else {}

    def log_of(self, finding: Row) -> Log:
        """An empty one if that sweep is gone."""
        name = Path(finding["last_seen"]).name
        if name not in self._logs:
            self._logs[name] = Log(Sweep(self._sweep.folder.with_name(name)).current().values())
        return self._logs[name]

    def trace_of(self, finding: Row) -> Trace | None:
        return next(read_traces(self.log_of(finding), "trace = ?", finding["trace"]), None)

    def steps_of(self, finding: Row) -> list[str]:
        trace = self.trace_of(finding)
        return [f"{number}. {sentence(step)}" for number, step in enumerate(told(trace)[1:], 1)] if trace else []
