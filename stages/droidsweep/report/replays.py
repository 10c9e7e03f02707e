"""Finds the replay that shows a finding. That of one which was not checked lies in an earlier sweep."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from droidsweep.gui.trace import Trace
from droidsweep.gui.wording import sentence
from droidsweep.pipeline.reading import Row, read_traces
from droidsweep.report.words import change_of, told
from droidsweep.store.log import Log
from droidsweep.store.store import Store
from droidsweep.store.sweep import Sweep


class Replays:
    def __init__(self, sweep: Sweep, log: Log | None = None) -> None:
        self._sweep = sweep
        self._logs = {sweep.id: log} if log else {}

    def log_of(self, finding: Row) -> Log:
        """An empty one if that sweep is gone."""
        name = Path(finding["last_seen"]).name
        if name not in self._logs:
            sweep = Store(self._sweep.store_root).find_sweep(name)
            self._logs[name] = Log(sweep.current().values() if sweep else ())
        return self._logs[name]

    def trace_of(self, finding: Row) -> Trace | None:
        return next(read_traces(self.log_of(finding), "trace = ?", finding["trace"]), None)

    def by_sweep(self, findings: Sequence[Row]) -> Iterator[tuple[Log, dict[str, Trace]]]:
        """Each sweep's log with its traces of these findings, by their ids. It is quicker than one at a time."""
        groups: defaultdict[str, list[Row]] = defaultdict(list)
        for finding in findings:
            if finding["trace"] and finding["last_seen"]:
                groups[finding["last_seen"]].append(finding)
        for group in groups.values():
            log, ids = self.log_of(group[0]), [finding["trace"] for finding in group]
            traces = {trace.id: trace for trace in read_traces(log, "list_contains(?, trace)", ids)}
            yield log, {row["finding"]: traces[row["trace"]] for row in group if row["trace"] in traces}

    def changes_of(self, finding: Row) -> list[str]:
        """Where an old build differs. Only the sweep that diagnosed the finding has that."""
        return list(map(change_of, self.log_of(finding).rows("FROM changes WHERE finding = ?", finding["finding"])))

    def steps_of(self, finding: Row) -> list[str]:
        trace = self.trace_of(finding)
        return [f"{number}. {sentence(step)}" for number, step in enumerate(told(trace)[1:], 1)] if trace else []
