"""What a sweep came to. The summary, the reports and the exit status all read it from here, so they cannot disagree."""

from dataclasses import dataclass
from typing import Any

from droidsweep.pipeline.settings import LISTED_VERDICTS, VERDICTS, settings_of
from droidsweep.store.log import Log
from droidsweep.store.store import Store
from droidsweep.store.sweep import Sweep
from droidsweep.store.views import open_views

Row = dict[str, Any]

NOVELTIES = ("new", "regressed", "known", "not-checked", "fixed")  # most urgent first


@dataclass(frozen=True)
class Outcome:
    sweep: Sweep
    findings: list[Row]  # rows of the `findings` view, most urgent first
    coverage: list[Row]
    events: int
    notes: list[str]
    problems: list[str]  # why it is incomplete
    start_failure: str | None  # the stack trace of an app that never started

    @property
    def listed(self) -> list[Row]:
        return [finding for finding in self.findings if is_listed(finding)]

    def fails(self, finding: Row) -> bool:
        return finding["novelty"] in ("new", "regressed") and finding["verdict"] in settings_of(self.sweep).fail_on

    @property
    def exit_status(self) -> int:
        if self.problems:
            return 3
        return 1 if any(map(self.fails, self.findings)) else 0


def is_listed(finding: Row) -> bool:
    return finding["verdict"] in LISTED_VERDICTS


def replayed(finding: Row) -> str:
    return f"{finding['hits']} of {finding['tries']} on {finding['device']}"


def findings_of(log: Log, sweep: Sweep) -> list[Row]:
    query = """
        FROM findings WHERE sweep = ?
        ORDER BY list_position(?, novelty), list_position(?, verdict), steps, finding"""
    return log.rows(query, sweep.id, list(NOVELTIES), list(VERDICTS))


def history_of(sweep: Sweep) -> Log:
    """The views over this sweep and the others of its package and channel, against which its findings are new or not."""
    store, record = Store(sweep.store_root), sweep.record
    line = (record.app.package, record.channel)
    return open_views(store, [s for s in store.sweeps() if (s.record.app.package, s.record.channel) == line])


def outcome_of(sweep: Sweep) -> Outcome:
    log, own = history_of(sweep), Log(sweep.current().values())
    start_failures = own.column("""
        SELECT raw FROM failures
        WHERE NOT EXISTS (FROM traces WHERE end_reason != 'never-started' AND stage = 'exploration')
          AND trace IN (SELECT trace FROM traces WHERE end_reason = 'never-started')
        ORDER BY trace LIMIT 1""")
    return Outcome(
        sweep=sweep,
        findings=findings_of(log, sweep),
        coverage=own.rows("SELECT unit, reached, total FROM coverage ORDER BY unit"),
        events=own.column("SELECT count(*) FROM steps")[0],
        notes=[*settings_of(sweep).limits, *own.column("SELECT DISTINCT message FROM notes ORDER BY 1")],
        problems=sweep.problems() + own.damage,
        start_failure=next(iter(start_failures), None),
    )
