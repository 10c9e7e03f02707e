"""Writes a sweep's three reports."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

from droidsweep.base.errors import DroidsweepError
from droidsweep.history.outcome import outcome_of, views_of
from droidsweep.report.junit import junit_xml
from droidsweep.report.markdown import markdown_summary
from droidsweep.report.page import sweep_page
from droidsweep.report.replays import Replays
from droidsweep.store import durable
from droidsweep.store.log import Log
from droidsweep.store.sweep import Sweep

PAGE, JUNIT, SUMMARY = "index.html", "junit.xml", "summary.md"


def write_reports(sweep: Sweep, folder: Path | None = None, log: Log | None = None) -> Path:
    """Of any sweep, finished or not; by default into its own folder. Returns the page, and the others lie beside it."""
    folder = folder or page_of(sweep).parent
    folder.mkdir(parents=True, exist_ok=True)
    log = log or views_of(sweep)
    outcome, replays = outcome_of(sweep, log), Replays(sweep, log)
    _write(folder / JUNIT, junit_xml(outcome, replays))
    _write(folder / SUMMARY, markdown_summary(outcome, replays))
    _write(folder / PAGE, sweep_page(outcome, replays, log))
    return folder / PAGE


@contextlib.contextmanager
def reported(sweep: Sweep) -> Iterator[None]:
    """Writes the reports when the work ends. If it ends in an error they say so, and CI still finds its JUnit file."""
    try:
        yield
    except BaseException:
        with contextlib.suppress(OSError, DroidsweepError):  # such as the full disk that ended the work
            write_reports(sweep)
        raise
    write_reports(sweep)


def page_of(sweep: Sweep) -> Path:
    return sweep.folder / "report" / PAGE


def _write(path: Path, text: str) -> None:
    draft = path.with_name(f".{path.name}.{durable.token()}")
    try:
        draft.write_text(text, encoding="utf-8", errors="replace")
        draft.replace(path)
        durable.upload(path)
    finally:
        draft.unlink(missing_ok=True)
