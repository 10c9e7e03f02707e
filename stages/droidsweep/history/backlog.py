"""The findings that a sweep inherits: those of its baseline, and those of its own channel."""

from collections.abc import Sequence
from dataclasses import dataclass

from droidsweep.execute.oracle import CHANGED
from droidsweep.pipeline.reading import Row
from droidsweep.store.history import History, is_same_build
from droidsweep.store.log import Log
from droidsweep.store.records import Decision
from droidsweep.store.store import Store
from droidsweep.store.sweep import Sweep
from droidsweep.store.views import open_views

_WORSE = ("minor", "major")  # as when a dialog that was always lost now has input in it
_FILES = ("findings.parquet", "backlog.parquet")

# Each finding's latest row in some sweeps. A fix that the very same build showed is passed over, so that sweeping a
# build again starts from the same state and comes to the same result.
_LATEST = """
    SELECT DISTINCT ON (finding)
        f.*, is_listed(verdict) AS is_listed, seen_in.apk_sha256 AS last_apk, b.apk_sha256 AS baseline_apk
    FROM findings AS f
    LEFT JOIN sweeps AS seen_in ON seen_in.sweep = f.last_seen
    LEFT JOIN baselines AS b ON b.sweep = f.sweep
    WHERE list_contains($1::VARCHAR[], f.sweep)
    ORDER BY finding, is_listed(verdict) DESC, list_contains($2::VARCHAR[], f.sweep) AND NOT open,
        list_position($1::VARCHAR[], f.sweep) DESC"""


@dataclass(frozen=True)
class Backlog:
    rows: list[Row]  # of the `findings` view, with the columns of `backlog`; `edited_flow` is a person's reproducer
    damage: list[str]  # of the files that the rows come from


def backlog_of(history: History) -> Backlog:
    store, baseline = Store(history.sweep.store_root), history.baseline
    sweeps = {sweep.id: sweep for sweep in (*history.own, *history.up_to_baseline)}
    if not sweeps:
        return Backlog([], [])
    log = open_views(store, list(sweeps.values()))
    same_build = [sweep for sweep in history.own if is_same_build(sweep, history.sweep)]
    own = _latest(log, history.own, same_build)
    theirs = _latest(log, history.up_to_baseline, [])
    decisions = [decision for decision in store.decisions() if decision.package == history.sweep.app.package]
    for row in (*own.values(), *theirs.values()):
        if row["last_seen"] in {sweep.id for sweep in same_build}:
            row["last_apk"] = history.sweep.app.sha256  # even if the commit was built again, to other bytes
        since = sweeps[row["sweep"]].record.started
        _apply([made for made in decisions if made.finding == row["finding"] and made.decided > since], row)
    rows = [_merged(own.get(name), theirs.get(name), baseline) for name in sorted(own.keys() | theirs.keys())]
    rows = [row for row in rows if not _is_now_normal(row)]
    # Each sweep holds a copy of its history, so damage to an older one costs nothing.
    newest = [str(sweep.folder) for sweep in (*history.own[-1:], *history.up_to_baseline[-1:])]
    damage = [text for text in log.damage if text.startswith(tuple(newest)) and any(name in text for name in _FILES)]
    return Backlog(rows, damage)


def _is_now_normal(row: Row) -> bool:
    """A change that the baseline has too is how the app now is, unless it is an unaccepted likely regression."""
    is_accepted = row["severity"] == "minor" or row["triage"] == "intended"
    return bool(row["kind"] == CHANGED and is_accepted and row["triage"] != "bug" and row["in_baseline"] != "absent")


def _latest(log: Log, sweeps: Sequence[Sweep], same_build: Sequence[Sweep]) -> dict[str, Row]:
    ids = [[sweep.id for sweep in chosen] for chosen in (sweeps, same_build)]
    return {row["finding"]: row for row in log.rows(_LATEST, *ids)}


def _apply(decisions: Sequence[Decision], row: Row) -> None:
    """What people said since the row's sweep began. Later sweeps carry it on."""
    if decisions and decisions[-1].decision == "fixed":
        row["open"] = False
    if edited := [decision.flow for decision in decisions if decision.flow]:
        row |= {"edited_flow": edited[-1], "minimal": True}


def _merged(own: Row | None, theirs: Row | None, baseline: Sweep | None) -> Row:
    """The channel's own row has the reproducer that suits its builds, unless only the baseline has the bug."""
    row = max(filter(None, (own, theirs)), key=lambda row: (row["is_listed"], row["open"]))
    return row | {"in_baseline": _in_baseline(row, theirs, baseline) if baseline else "absent"}


def _in_baseline(row: Row, theirs: Row | None, baseline: Sweep) -> str:
    was_judged = row is not theirs and row["open"] and row["baseline_apk"] == baseline.app.sha256
    if was_judged and row["novelty"] in ("known", "regressed"):  # perhaps by a replay on it, which may not repeat
        return "open" if row["novelty"] == "known" else "fixed"
    if not theirs or theirs["is_listed"] != row["is_listed"] or (theirs["severity"], row["severity"]) == _WORSE:
        return "absent"
    if not theirs["open"]:
        return "fixed"
    # A baseline whose sweep was incomplete may not even start, and a replay on it would prove nothing.
    return "open" if theirs["last_apk"] == baseline.app.sha256 or baseline.problems() else "unchecked"
