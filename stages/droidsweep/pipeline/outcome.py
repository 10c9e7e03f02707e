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
QUIET_DECISIONS = ("not-a-bug", "wont-fix", "duplicate")
DECISIONS = (*QUIET_DECISIONS, "bug")
PLURALS = {"activity": "activities", "method": "methods"}

_MET_LATE = """
    SELECT 'diagnosis met another failure, which it did not replay: ' || any_value(exception) || ' in '
        || coalesce(any_value(top_app_frame), 'no code of the app') || '; it is in the `failures` view'
    FROM failures JOIN traces USING (trace) WHERE signature NOT IN (SELECT finding FROM findings)
    GROUP BY signature HAVING bool_and(stage = 'diagnosis') AND any_value(exception) NOTNULL ORDER BY 1"""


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

    @property
    def shown(self) -> list[Row]:
        """Those that are listed, and any other that `fail_on` makes fail the sweep."""
        return [finding for finding in self.findings if is_listed(finding) or self.fails(finding)]

    def fails(self, finding: Row) -> bool:
        is_news = finding["novelty"] in ("new", "regressed") and not is_quiet(finding)
        return is_news and finding["verdict"] in settings_of(self.sweep).fail_on

    @property
    def exit_status(self) -> int:
        if self.problems:
            return 3
        return 1 if any(map(self.fails, self.findings)) else 0


def is_quiet(finding: Row) -> bool:
    return finding["triage"] in QUIET_DECISIONS


def is_listed(finding: Row) -> bool:
    return finding["verdict"] in LISTED_VERDICTS and not is_quiet(finding)


def is_past(finding: Row) -> bool:
    """It was fixed before this sweep, and has not come back."""
    return not finding["open"] and not finding["was_open"]


def standing(finding: Row) -> str:
    """In a word, why a finding is not listed."""
    return str(finding["triage"] if is_quiet(finding) else finding["verdict"])


def replayed(finding: Row) -> str:
    if not finding["tries"]:
        return "not replayed"
    first = f"{finding['hits']} of {finding['tries']} on {finding['device']}"
    if not finding["confirmed_tries"]:
        return first
    return f"{first}; {finding['confirmed_hits']} of {finding['confirmed_tries']} on {finding['confirmed_on']}"


def record_of(finding: Row) -> str:
    """Its length, how often it replayed and how long it has been known, in one line."""
    parts = [] if finding["steps"] is None else [f"{finding['steps']} step{'' if finding['steps'] == 1 else 's'}"]
    if not finding["tries"]:
        parts.append(replayed(finding))
    elif finding["novelty"] == "fixed":
        parts.append(f"recurred in {replayed(finding)}")
    elif finding["novelty"] != "not-checked":
        parts.append(f"replayed {replayed(finding)}")
    elif finding["open"]:
        parts.append(f"last replayed {replayed(finding)}")
    if finding["novelty"] != "new":
        parts.append(f"first seen in version {finding['first_version']}")
    return ", ".join(parts)


def reach_of(outcome: Outcome) -> str:
    reached = [f"{row['reached']:,} of {row['total']:,} {PLURALS[row['unit']]}" for row in outcome.coverage]
    return ", ".join([f"{outcome.events:,} event{'' if outcome.events == 1 else 's'}", *reached])


def findings_of(log: Log, sweep: Sweep) -> list[Row]:
    query = """
        FROM findings WHERE sweep = ?
        ORDER BY NOT (open OR was_open), list_position(?, novelty), NOT is_listed(verdict), kind = 'data-loss',
            list_position(?, verdict), rank, steps, finding"""
    return log.rows(query, sweep.id, list(NOVELTIES), list(VERDICTS))


def views_of(sweep: Sweep) -> Log:
    """The views over one sweep. It holds its own history, so no other is needed."""
    return open_views(Store(sweep.store_root), [sweep])


def outcome_of(sweep: Sweep, log: Log | None = None) -> Outcome:
    log = log or views_of(sweep)
    start_failures = log.column("""
        SELECT raw FROM failures
        WHERE NOT EXISTS (FROM traces WHERE end_reason != 'never-started' AND stage LIKE '%exploration')
          AND trace IN (SELECT trace FROM traces WHERE end_reason = 'never-started')
        ORDER BY trace LIMIT 1""")
    return Outcome(
        sweep=sweep,
        findings=findings_of(log, sweep),
        coverage=log.rows("SELECT unit, reached, total FROM coverage ORDER BY unit"),
        events=log.column("SELECT count(*) FROM steps")[0],
        notes=[
            *settings_of(sweep).limits,
            *log.column("SELECT DISTINCT message FROM notes ORDER BY 1"),
            *log.column(_MET_LATE),
        ],
        problems=sweep.problems() + log.damage,
        start_failure=next(iter(start_failures), None),
    )
