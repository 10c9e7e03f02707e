"""Shares a sweep's budget among its waves, each time from what is really left."""

import math
from collections.abc import Sequence
from typing import Any

from droidsweep.base.budget import Budget
from droidsweep.base.heuristics import heuristic
from droidsweep.pipeline.settings import Settings
from droidsweep.pipeline.stage import Stage
from droidsweep.store.log import Log
from droidsweep.store.run import Run
from droidsweep.store.schema import CANDIDATES

# Kept back for diagnosis: a little in case the last wave finds something, more for each failure seen so far.
_RESERVE, _RESERVE_PER_REPORT, _MAX_RESERVE = 0.05, 0.1, 0.25
_UNSEEN_REPORTS = 1.5  # for each stage still to come that hands in reports of its own
_RESETS_PER_REPORT, _STEPS_PER_REPORT = 25, 250  # what diagnosis takes for one that was found in 40 steps
# A sweep ends within its time plus a fifth: these two, and the rest for starting up, planning and the report.
_GRACE, _FREE_ANALYSIS = 0.08, 0.04
_LEAST_GRACE_S = 8
_MOST_FOR_ANALYSIS = 0.15  # of the budget; beyond that, slow analysis makes the sweep late and not idle
# The distinct reports. One that showed within 40 steps counts for less, and a later one for more.
_REPORTS = """
    SELECT coalesce(sum(least(2, greatest(0.25, first / 40))), 0)::DOUBLE FROM (
        SELECT min(seq) AS first
        FROM (SELECT signature, seq FROM failures UNION ALL SELECT finding, seq FROM candidates) GROUP BY signature)"""

# Of the methods that a run has reached, the part that it first reached in the last third of its steps.
_YIELD = """
    WITH ordered AS (SELECT methods, percent_rank() OVER (ORDER BY trace, seq) AS place FROM steps),
    firsts AS (SELECT min(place) AS place FROM (SELECT unnest(methods) AS method, place FROM ordered) GROUP BY method)
    SELECT avg((place > 2 / 3)::INT) FROM firsts"""
_USUAL_YIELD = 0.02  # at which a stage's weight stays as it is
_LEAST_FACTOR, _MOST_FACTOR = 0.5, 3
FOLLOW_YIELD = heuristic("budget.follow-yield", "Give exploration more of the budget while it reaches new methods.")


def share(stages: Sequence[Stage[Any]], wave: int, settings: Settings, runs: Sequence[Run]) -> Budget:
    """The budget of one wave of `stages[0]`. The other stages are still to come, and `runs` are those so far.

    A stage with no weight is offered all that is left.
    """
    total = Budget.parse(settings.budget)
    left = total.amount - sum(_spent(run, total, settings.shards) for run in runs)
    if total.unit == "s":
        analysis = sum(c.attempt.seconds for run in runs for c in run.commits().values() if not c.attempt.device)
        left -= min(max(0, analysis - _FREE_ANALYSIS * total.amount), _MOST_FOR_ANALYSIS * total.amount)
    stage, *later = stages
    if stage.weight:
        log = Log(runs)
        has_rows = "SELECT 1 FROM {0.weighs_if.name} WHERE {0.weighs_where} LIMIT 1"
        later = [s for s in later if not s.weighs_if or log.column(has_rows.format(s))]
        seen = log.column(_REPORTS)[0]
        unseen = _UNSEEN_REPORTS * sum(CANDIDATES in s.writes for s in later)
        per_report = min(_RESERVE_PER_REPORT, _cost_of_a_report(log, total) / total.amount)
        left -= total.amount * min(_MAX_RESERVE, _RESERVE + per_report * (seen + unseen))
        per_wave = stage.weight / stage.waves
        if stage.follows_yield and stage.name not in settings.weights:
            per_wave *= _yield_factor(Log(runs[-1:]))
        left *= per_wave / (per_wave * (stage.waves - wave) + sum(other.weight for other in later))
    return Budget(max(left, 0), total.unit)


def _yield_factor(log: Log) -> float:
    """Scales a stage's weight by how many new methods it still reaches; 1 if that is not known."""
    (late,) = log.column(_YIELD)
    if late is None or not FOLLOW_YIELD:
        return 1
    return min(_MOST_FACTOR, _LEAST_FACTOR + (1 - _LEAST_FACTOR) * late / _USUAL_YIELD)


def _cost_of_a_report(log: Log, total: Budget) -> float:
    """Estimates what diagnosing one report costs, in the budget's unit."""
    if total.unit == "ev":
        return _RESETS_PER_REPORT + _STEPS_PER_REPORT
    query = "SELECT median(duration_ms) FILTER (seq = 0) AS reset, avg(duration_ms) FILTER (seq > 0) AS step FROM steps"
    (took,) = log.rows(query)
    if took["step"] is None:
        return math.inf
    return float(_RESETS_PER_REPORT * took["reset"] + _STEPS_PER_REPORT * took["step"]) / 1000


def grace(settings: Settings) -> float:
    """How far diagnosis may go past the budget. A count of events sets no limit, as nobody waits on it."""
    total = Budget.parse(settings.budget)
    return max(_GRACE * total.amount, _LEAST_GRACE_S) if total.unit == "s" else math.inf


def _spent(run: Run, total: Budget, shards: int) -> float:
    commits = run.commits()
    spent = 0.0
    for wave in run.waves():
        attempts = [commits[unit.name].attempt for unit in wave.units if unit.name in commits]
        if total.unit == "ev":
            spent += sum(attempt.events for attempt in attempts)
        elif seconds := [attempt.seconds for attempt in attempts if attempt.device]:
            spent += max(*seconds, sum(seconds) / shards)
    return spent
