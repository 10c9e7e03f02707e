"""The HTML report: one file, with its pictures inside, that runs no script and makes no request."""

from dataclasses import dataclass
from typing import Any

from droidsweep.history import outcome as o
from droidsweep.history.outcome import Outcome
from droidsweep.pipeline.reading import Row, read_traces
from droidsweep.pipeline.reproducers import flow_text
from droidsweep.pipeline.settings import settings_of
from droidsweep.report import reach, words
from droidsweep.report.render import environment
from droidsweep.report.replays import Replays
from droidsweep.report.screens import screen_graph
from droidsweep.report.sides import Sides, sides_of
from droidsweep.report.stack import Block, blocks_of
from droidsweep.report.story import stories_of
from droidsweep.report.strip import Strip, strip_of
from droidsweep.store.history import history_of
from droidsweep.store.log import Log
from droidsweep.store.store import Store
from droidsweep.store.views import open_views

_MOST_STRIPS = 60
_MOST_NIGHTS = 30
_LONGEST_FLOW = 20_000


@dataclass(frozen=True)
class Entry:
    """All that the page shows of one finding."""

    row: Row
    command: str
    stack: list[Block]
    flow: str | None
    sides: Sides | None
    changes: list[str]
    repairs: list[str]
    attempt: Strip | None  # the replay on this build of one that could not be checked


def sweep_page(outcome: Outcome, replays: Replays, log: Log) -> str:
    sweep, settings = outcome.sweep, settings_of(outcome.sweep)
    current = [finding for finding in outcome.shown if not o.is_past(finding)]
    still_open = [finding for finding in current if finding["open"]]
    stale = sweep.stale()
    return _render(
        "page.html.j2",
        outcome=outcome,
        sweep=sweep,
        settings=settings,
        headline=words.headline(outcome),
        devices=log.column("SELECT DISTINCT device FROM traces WHERE device IS NOT NULL ORDER BY 1"),
        findings=current,
        stories=stories_of(outcome.findings, replays),
        entries=[
            entry_of(finding, replays, log, outcome, words.replay_command(finding, outcome), index < _MOST_STRIPS)
            for index, finding in enumerate(still_open)
        ],
        limits=[
            entry_of(finding, replays, log, outcome, f"{words.replay_command(finding, outcome)} --device adb", True)
            for finding in outcome.device_limits
        ],
        origin=words.origin_of(outcome),
        past=[finding for finding in outcome.shown if o.is_past(finding)],
        unlisted=[finding for finding in outcome.findings if finding not in (*outcome.shown, *outcome.device_limits)],
        start_failure=blocks_of(outcome.start_failure or "", sweep.app.package),
        graph=screen_graph(log, still_open),
        curves=reach.growth(log, outcome),
        missed_classes=reach.missed_classes(log, sweep.app.package),
        unconfirmed=log.rows(_UNCONFIRMED),
        stale=[name for name, run in sweep.current().items() if run.id in stale],
        errors=log.rows(
            "SELECT stage, error, count(*) AS times FROM attempts WHERE error != '' GROUP BY ALL ORDER BY ALL"
        ),
        stages=log.rows(_STAGES, list(sweep.record.stages)),
        **across_nights(outcome),
    )


_UNCONFIRMED = """
    SELECT rule, api, chain, coalesce(reason, 'it was not tried') AS reason
    FROM async_sites LEFT JOIN async_checks USING (sweep, suspect)
    WHERE result IS DISTINCT FROM 'confirmed' ORDER BY method, rule, suspect"""
_STAGES = """
    SELECT r.stage, status, coalesce(sum(events), 0) AS events, coalesce(sum(seconds), 0) AS seconds
    FROM (FROM runs QUALIFY generation = max(generation) OVER (PARTITION BY stage)) AS r LEFT JOIN attempts USING (run)
    GROUP BY r.stage, status ORDER BY list_position(?, r.stage)"""


def finding_page(finding: Row, outcome: Outcome, log: Log, command: str) -> str:
    """One finding alone, for those who have no store."""
    replays = Replays(outcome.sweep, log)
    (story,) = stories_of([finding], replays).values()
    entry = entry_of(finding, replays, log, outcome, command, with_strip=True)
    return _render("single.html.j2", entry=entry, story=story, sweep=outcome.sweep)


def across_nights(outcome: Outcome) -> dict[str, Any]:
    """What the templates need of the channel's last sweeps."""
    store = Store(outcome.sweep.store_root)
    counted = {row["unit"]: row["total"] for row in outcome.coverage}
    unit = "method" if counted.get("method") else "activity"
    with store.steady():
        history = open_views(store, [*history_of(outcome.sweep).own, outcome.sweep][-_MOST_NIGHTS:])
        return {
            "nights": reach.nights(history, outcome, unit, o.QUIET_DECISIONS),
            "standings": reach.standings(history),
            "night_unit": unit,
            "night_total": counted.get(unit),
            "missed_activities": reach.missed_activities(history, outcome),
        }


def entry_of(
    finding: Row, replays: Replays, log: Log, outcome: Outcome, command: str, with_strip: bool, *, full: bool = False
) -> Entry:
    trace = replays.trace_of(finding) if with_strip else None
    check = next(iter(log.rows("FROM checks WHERE finding = ?", finding["finding"])), {})
    went_astray = with_strip and finding["reason"] and check.get("result") in ("diverged", "other-failure")
    attempt = next(read_traces(log, "trace = ?", check["trace"]), None) if went_astray else None
    flow = flow_text(outcome.sweep, finding["flow"])
    return Entry(
        row=finding,
        command=command,
        stack=blocks_of(finding["raw"] or "", outcome.sweep.app.package),
        flow=flow and flow[:_LONGEST_FLOW],
        sides=sides_of(replays.log_of(finding), trace, full=full) if trace else None,
        changes=replays.changes_of(finding),
        repairs=check.get("repairs") or [],
        attempt=strip_of(log, attempt) if attempt else None,
    )


def _render(template: str, **values: Any) -> str:
    return environment().get_template(template).render(values)
