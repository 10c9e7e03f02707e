"""What a sweep came to. The summary, the reports and the exit status all read it from here, so they cannot disagree."""

from dataclasses import dataclass

from droidsweep.execute.oracle import CHANGED
from droidsweep.history.backlog import backlog_of
from droidsweep.pipeline.reading import Row
from droidsweep.pipeline.settings import LISTED_VERDICTS, VERDICTS, settings_of
from droidsweep.store.history import history_of
from droidsweep.store.log import Log
from droidsweep.store.store import Store
from droidsweep.store.sweep import Sweep
from droidsweep.store.views import open_views

NOVELTIES = ("new", "regressed", "known", "not-checked", "fixed")  # most urgent first
QUIET_DECISIONS = ("not-a-bug", "wont-fix", "duplicate", "intended")
DECISIONS = (*QUIET_DECISIONS, "bug", "fixed")

_EFFORT = """
    SELECT technique, string_agg(format('{:,} {}', total, what), ', ' ORDER BY what) AS line
    FROM (SELECT technique, what, sum(count)::BIGINT AS total FROM effort GROUP BY ALL)
    GROUP BY technique ORDER BY technique"""
_CHANGED_METHODS = """
    SELECT source_name AS name, bool_or(reached) AS reached FROM code_changes
    WHERE unit = 'method' AND reached IS NOT NULL GROUP BY 1 ORDER BY 1"""


@dataclass(frozen=True)
class Outcome:
    sweep: Sweep
    findings: list[Row]  # rows of the `findings` view, most urgent first
    baseline: Row | None  # its row of `baselines`
    coverage: list[Row]
    events: int
    effort: dict[str, str]  # what each technique got done
    changed_methods: list[Row]  # since the old build, and whether the sweep ran each
    rules: list[Row]  # of the `rules` view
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

    @property
    def device_limits(self) -> list[Row]:
        """Failures that only a phone can judge."""
        return [f for f in self.findings if f["verdict"] == "device-limit" and not is_quiet(f) and not self.fails(f)]

    def fails(self, finding: Row) -> bool:
        is_news = finding["novelty"] in ("new", "regressed") and not is_quiet(finding)
        fail_on = settings_of(self.sweep).fail_on
        return is_news and finding["verdict"] in fail_on and finding["severity"] in ("major", *fail_on)

    @property
    def exit_status(self) -> int:
        if self.problems:
            return 3
        return 1 if any(map(self.fails, self.findings)) else 0


def decisions_for(finding: Row) -> list[str]:
    """Only a change can be intended."""
    return [decision for decision in DECISIONS if decision != "intended" or finding["kind"] == CHANGED]


def is_quiet(finding: Row) -> bool:
    return finding["triage"] in QUIET_DECISIONS


def is_listed(finding: Row) -> bool:
    return finding["verdict"] in LISTED_VERDICTS and not is_quiet(finding)


def is_past(finding: Row) -> bool:
    """It was fixed before this sweep, and its reproducer still guards against its return."""
    return not (finding["open"] or finding["was_open"] or finding["unguarded"])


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
    elif finding["open"]:
        parts.append(f"{'' if finding['last_seen'] == finding['sweep'] else 'last '}replayed {replayed(finding)}")
    elif finding["novelty"] == "fixed" and not finding["hits"]:
        parts.append(f"recurred in {replayed(finding)}")
    if finding["first_seen"] != finding["sweep"]:
        parts.append(f"first seen in version {finding['first_version']}")
    return ", ".join(parts)


def findings_of(log: Log, sweep: Sweep) -> list[Row]:
    query = """
        FROM findings WHERE sweep = ?
        ORDER BY NOT (open OR was_open), list_position(?, novelty), NOT is_listed(verdict), severity,
            list_position(?, verdict), raw IS NULL, rank, steps, finding"""
    rows = log.rows(query, sweep.id, list(NOVELTIES), list(VERDICTS))
    if sweep.is_import or ("recheck" in sweep.current() and not log.damage):
        return rows
    # It lacks its own copy of the history, and what was open before it is open still.
    names = {row["finding"] for row in rows}
    unchecked = {"sweep": sweep.id, "novelty": "not-checked", "reason": "this sweep did not get to check it"}
    earlier = [row for row in backlog_of(history_of(sweep)).rows if row["open"] and row["is_listed"]]
    columns = log.connection.table("findings").columns
    return rows + [{name: row[name] for name in columns} | unchecked for row in earlier if row["finding"] not in names]


def problems_of(sweep: Sweep, log: Log) -> list[str]:
    """Why the sweep is incomplete. An error that ended it is in no seal, and comes first."""
    current = sweep.current()
    stopped = [run for run in sweep.runs() if run.record.stage not in current]
    causes = [f"{run.record.stage}: {last.error}" for run in stopped for last in run.failed_attempts()[-1:]]
    return causes + log.damage + sweep.problems()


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
        baseline=next(iter(log.rows("SELECT baseline AS sweep, channel, version, apk_sha256 FROM baselines")), None),
        coverage=log.rows("SELECT unit, reached, total FROM coverage ORDER BY unit"),
        events=log.column("SELECT count(*) FROM steps")[0],
        effort={row["technique"]: row["line"] for row in log.rows(_EFFORT)},
        changed_methods=log.rows(_CHANGED_METHODS),
        rules=log.rows("SELECT rule, checked, failed FROM rules ORDER BY checked > 0, failed = 0, rule"),
        notes=[
            *settings_of(sweep).limits,
            *log.column("SELECT message FROM notes GROUP BY message ORDER BY bool_or(stage = 'coverage') DESC, 1"),
        ],
        problems=problems_of(sweep, log),
        start_failure=next(iter(start_failures), None),
    )
