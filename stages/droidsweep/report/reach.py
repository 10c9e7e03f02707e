"""How much of the app was reached: as the sweep went on, night by night, and what never was."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

from droidsweep.failures.owners import Owner, owner_of
from droidsweep.history.outcome import Outcome
from droidsweep.pipeline.reading import Row
from droidsweep.store.log import Log

_POINTS = 120
_MOST_CLASSES = 12

_GROWTH = """
    WITH placed AS (
        SELECT trace, sum(steps) OVER (ORDER BY list_position($stages, stage), trace) - steps AS offset_ FROM traces),
    events AS (SELECT offset_ + seq + 1 AS event, activity, methods FROM steps JOIN placed USING (trace)),
    firsts AS (
        SELECT 'activity' AS unit, min(event) AS event FROM events
        WHERE activity IN (SELECT name FROM reach WHERE unit = 'activity') GROUP BY activity
        UNION ALL
        SELECT 'method', min(event) FROM (SELECT event, unnest(methods) AS method FROM events) GROUP BY method)
    SELECT unit, ceil(event * $points / $events)::INT AS point, count(*) AS gained FROM firsts GROUP BY ALL"""
# A later build has other methods, so what earlier nights reached counts only where this build has the same name.
_NIGHTS = """
    WITH firsts AS (
        SELECT min(started) AS first_reached FROM reach JOIN sweeps USING (sweep)
        WHERE reached AND unit = $unit AND name IN (SELECT name FROM reach WHERE sweep = $sweep AND unit = $unit)
        GROUP BY name),
    counts AS (
        SELECT sweep,
            count(*) FILTER (novelty IN ('new', 'regressed')) AS new,
            count(*) FILTER (novelty = 'fixed' AND was_open) AS fixed,
            count(*) FILTER (open) AS open
        FROM findings WHERE is_listed(verdict) AND NOT list_contains($quiet, coalesce(triage, '')) GROUP BY sweep)
    SELECT s.sweep, started, version, status, reached, total,
        coalesce(new, 0) AS new, coalesce(fixed, 0) AS fixed,
        coalesce(nullif(open, 0), if(status = 'complete', 0, NULL)) AS open,
        (SELECT count(*) FROM firsts WHERE first_reached <= started) AS so_far
    FROM sweeps AS s
    LEFT JOIN counts USING (sweep)
    LEFT JOIN coverage AS c ON c.sweep = s.sweep AND unit = $unit
    ORDER BY started"""
_MISSED_ACTIVITIES = """
    SELECT name, bool_or(reached) AS earlier FROM reach WHERE unit = 'activity'
    GROUP BY name HAVING NOT bool_or(reached) FILTER (sweep = ?) ORDER BY earlier, name"""
_MISSED_CLASSES = r"""
    SELECT split_part(regexp_extract(name, '^([^(]*)\.', 1), '$', 1) AS name,
        count(*) FILTER (NOT reached) AS missed, count(*) AS total
    FROM reach WHERE unit = 'method' GROUP BY 1 HAVING missed > 0 ORDER BY missed DESC, 1"""


@dataclass(frozen=True)
class Curve:
    unit: str
    shares: list[float]  # reached, from 0 to 1, at even distances from the first event to the last


def growth(log: Log, outcome: Outcome) -> list[Curve]:
    if not outcome.events:
        return []
    values = {"stages": list(outcome.sweep.record.stages), "points": _POINTS, "events": outcome.events}
    gains = Counter({(row["unit"], row["point"]): row["gained"] for row in _rows(log, _GROWTH, values)})
    curves = []
    for row in filter(lambda row: row["total"], outcome.coverage):
        gained = [gains[row["unit"], point] for point in range(_POINTS + 1)]
        gained[1] += max(0, row["reached"] - sum(gained))  # a splash screen is reached, but no step ends on it
        curves.append(Curve(row["unit"], [min(so_far, row["reached"]) / row["total"] for so_far in accumulate(gained)]))
    return curves


def nights(history: Log, outcome: Outcome, unit: str, quiet: Sequence[str]) -> list[Row]:
    return _rows(history, _NIGHTS, {"sweep": outcome.sweep.id, "unit": unit, "quiet": list(quiet)})


def standings(history: Log) -> dict[tuple[str, str], str]:
    """The novelty of each listed finding, by its id and the sweep's."""
    rows = history.rows("SELECT finding, sweep, novelty FROM findings WHERE is_listed(verdict)")
    return {(row["finding"], row["sweep"]): row["novelty"] for row in rows}


def missed_activities(history: Log, outcome: Outcome) -> list[Row]:
    return history.rows(_MISSED_ACTIVITIES, outcome.sweep.id)


def missed_classes(log: Log, package: str) -> list[Row]:
    """Those with the most methods that never ran. Inner classes count towards their outer one."""
    rows = log.rows(_MISSED_CLASSES)
    own = [row for row in rows if owner_of(row["name"], package) in (Owner.APP, Owner.VENDOR)]
    return (own or rows)[:_MOST_CLASSES]


def _rows(log: Log, query: str, values: dict[str, object]) -> list[Row]:
    with log.connection_for(query).cursor() as cursor:
        rows: list[Row] = cursor.sql(query, params=values).to_arrow_table().to_pylist()
        return rows
