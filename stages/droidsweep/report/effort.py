"""How much each technique got done in a sweep."""

from droidsweep.gui.actions import Rotate
from droidsweep.runner.registry import STAGES
from droidsweep.store.log import Log
from droidsweep.techniques.appdoctor.repertoire import LIFECYCLE

_LIFECYCLE_EVENTS = [Rotate.kind, *(action.kind for action in LIFECYCLE)]

# For each technique, its line and the query that gives the line's figures.
_FIGURES = {
    "ape": (
        "{} events on {} screens",
        """SELECT count(*), count(DISTINCT (activity, layout)) FILTER (layout NOTNULL)
        FROM steps JOIN traces USING (trace)
        LEFT JOIN (SELECT tree, bit_xor(DISTINCT hash(class, resource_id)) AS layout FROM widgets GROUP BY tree)
            ON tree = tree_after
        WHERE stage = 'exploration'""",
    ),
    "apechecker": (
        "{} suspects confirmed and {} tried, of {}",
        """SELECT count(*) FILTER (result = 'confirmed'), count(*) FILTER (result != 'not-tried'),
            (SELECT count(*) FROM async_sites)
        FROM async_checks""",
    ),
    "appdoctor": (
        "{} lifecycle events tried, among {} events",
        f"""SELECT count(*) FILTER (action IN {_LIFECYCLE_EVENTS}), count(*)
        FROM steps JOIN traces USING (trace) WHERE stage = 'stress'""",
    ),
    "genie": (
        "{} of {} planned mutants run",
        "SELECT count(*) FILTER (trace NOTNULL), (SELECT count(*) FROM mutants) FROM mutant_runs",
    ),
    "odin": (
        "{} of {} events judged",
        "SELECT count(*) FILTER (result != 'not-judged'), count(*) FROM beliefs WHERE state ISNULL",
    ),
}


def effort_of(log: Log) -> dict[str, str]:
    """A line of figures for each technique that ran. `log` holds the views of one sweep."""
    ran = [STAGES[name].techniques for name in log.column("SELECT stage FROM runs") if name in STAGES]
    return {
        technique: line.format(*(f"{figure:,}" for figure in log.connection.execute(query).fetchall()[0]))
        for technique, (line, query) in _FIGURES.items()
        if (technique,) in ran
    }
