"""The findings whose ids a stage must keep: those of earlier sweeps, and those of the generation that it replaces."""

from typing import Any

from droidsweep.pipeline.settings import LISTED_VERDICTS
from droidsweep.pipeline.stage import Context
from droidsweep.store.log import Log

_COLUMNS = "finding, title, coalesce(evidence, '') AS evidence, f.flow"
_LISTED = "WHERE kind = ? AND list_contains(?, verdict)"
_INHERITED = f"""
    SELECT {_COLUMNS}, if(c.hits > 0, c.trace, NULL) AS replay
    FROM backlog AS f LEFT JOIN checks AS c USING (finding) {_LISTED} ORDER BY first_seen, finding"""
_REPLACED = f"SELECT {_COLUMNS}, NULL AS replay FROM findings AS f {_LISTED} ORDER BY finding"


def earlier_findings(context: Context[Any], kind: str, stage: str) -> list[dict[str, Any]]:
    """`stage` writes the findings of that kind. `replay` is the trace in which `recheck` reproduced one."""
    rows = {row["finding"]: row for row in context.log.rows(_INHERITED, kind, LISTED_VERDICTS)}
    if replaced := context.sweep.current().get(stage):
        for row in Log([replaced]).rows(_REPLACED, kind, LISTED_VERDICTS):
            rows.setdefault(row["finding"], row)
    return list(rows.values())
