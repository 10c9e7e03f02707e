"""What the stages that run both builds share: whether the old one starts, and pairs of runs as rows."""

from collections.abc import Iterator
from typing import Any

from droidsweep.base.errors import DroidsweepError
from droidsweep.device.port import DeviceLost
from droidsweep.execute.explore import bring_to_front
from droidsweep.failures.signature import signature_of
from droidsweep.gui.trace import EndReason
from droidsweep.pipeline.reading import read_traces
from droidsweep.pipeline.stage import Job
from droidsweep.store.log import Log
from droidsweep.store.schema import PAIRS
from droidsweep.techniques.diff.pairs import Pair

_BATCH = 50


def old_build_starts(job: Job[Any]) -> bool:
    """If it does not, a sweep that was told `--against` is incomplete. A plain sweep only says so."""
    session, cause = job.session, "it never showed a screen"
    try:
        session.begin(old_build="")
        has_started = bring_to_front(session, lambda _: None)
        if failures := session.current.failures:
            cause = signature_of(failures[0], job.app.package).title
        session.finish(EndReason.DONE if has_started else EndReason.NEVER_STARTED)
        if has_started:
            return True
    except DeviceLost:
        raise
    except DroidsweepError as error:  # it does not install, or the setup flow does not suit it
        cause = str(error)
    old = job.sweep.old_app
    message = (
        f"the old build, version {old and old.version}, does not launch ({cause}), so nothing was compared with it"
    )
    if job.settings.against:
        job.incomplete = f"{message}; give --against another build"
    else:
        job.note(message)
    return False


def write_pair(job: Job[Any], pair: Pair) -> None:
    if not pair.new.is_old:  # else it never came to its upgrade
        old_seqs, seqs = zip(*pair.aligned, strict=True)
        job.writer.add(
            PAIRS, trace=pair.new.id, old_trace=pair.old.id, seqs=seqs, old_seqs=old_seqs, old_leads=pair.old_leads
        )


def read_pairs(log: Log, where: str = "true", *parameters: Any) -> Iterator[Pair]:
    rows = log.rows(f"FROM pairs WHERE {where} ORDER BY trace, old_trace", *parameters)
    for batch in (rows[start : start + _BATCH] for start in range(0, len(rows), _BATCH)):
        old, new = (
            {t.id: t for t in read_traces(log, "list_contains(?, trace)", [row[name] for row in batch], old=is_old)}
            for name, is_old in (("old_trace", True), ("trace", False))
        )
        for row in batch:
            aligned = list(zip(row["old_seqs"], row["seqs"], strict=True))
            yield Pair(old[row["old_trace"]], new[row["trace"]], aligned, row["old_leads"])
