"""What the stages that run both builds share: whether the old one starts, and pairs of runs as rows."""

from collections.abc import Iterator
from contextlib import contextmanager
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
from droidsweep.techniques.diff.stages.build_diff import builds_of

_BATCH = 50


def old_build_starts(job: Job[Any]) -> bool:
    session = job.session
    with stopping_for_the_old_build(job):
        session.begin(old_build="")
        has_started = bring_to_front(session, lambda _: None)
        failures = session.current.failures
        session.finish(EndReason.DONE if has_started else EndReason.NEVER_STARTED)
        if has_started:
            return True
        cause = signature_of(failures[0], job.app.package).title if failures else "it never showed a screen"
        _give_up(job, f"does not launch ({cause}), so nothing was compared with it")
    return False


@contextmanager
def stopping_for_the_old_build(job: Job[Any]) -> Iterator[None]:
    """Ends the block if the old build does not install, or a setup flow does not suit it."""
    try:
        yield
    except DroidsweepError as error:
        if isinstance(error, DeviceLost) or job.session.installed is job.session.app:
            raise
        _give_up(job, f"cannot be compared with ({error})")


def _give_up(job: Job[Any], cause: str) -> None:
    """A sweep that was told `--against` is incomplete. A plain sweep only says so."""
    message = f"the old build, version {builds_of(job).old.version}, {cause}"
    if job.settings.against:
        job.incomplete = f"{message}; give --against another build"
    else:
        job.note(message)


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
