"""Says which of the team's rules a sweep never got to check."""

from droidsweep.store.log import Log

_UNCHECKED = """
    SELECT rule, count(result) AS tries, mode(reason) AS reason FROM rules LEFT JOIN rule_checks USING (rule)
    GROUP BY rule HAVING count(*) FILTER (result IN ('passed', 'failed')) = 0 ORDER BY rule"""


def never_applied(log: Log) -> list[str]:
    """A note for each."""
    return [
        f"the rule {row['rule']} NEVER APPLIED, so it checked nothing: "
        + (
            f"it was begun {row['tries']} time{'s' * (row['tries'] > 1)} and never finished ({row['reason']})"
            if row["tries"]
            else "its precondition never held; correct it, raise --budget, or lead there with a flow in --flows"
        )
        for row in log.rows(_UNCHECKED)
    ]


def none_applied(log: Log) -> bool:
    return 0 < len(log.rows(_UNCHECKED)) == log.column("SELECT count(*) FROM rules")[0]
