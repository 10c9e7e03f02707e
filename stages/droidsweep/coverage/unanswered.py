"""Tells how well a recording served a sweep."""

from pathlib import Path

from droidsweep.http.gaps import Gap, gap_in
from droidsweep.http.har import read_har
from droidsweep.http.recording import Recording
from droidsweep.store.log import Log


def unanswered(log: Log, har: Path) -> Gap | None:
    rows = log.rows(
        "SELECT method, url, count(*) AS n FROM requests WHERE source = 'unanswered' GROUP BY ALL ORDER BY ALL"
    )
    (answered,) = log.column("SELECT count(*) FROM requests WHERE source != 'unanswered'")
    if not rows and not answered:
        return Gap("the app sent no request that could be seen, so the recording was not used", False)
    missed = {(row["method"], row["url"]): row["n"] for row in rows}
    return gap_in(missed, answered, lambda: Recording(read_har(har)).origins)
