"""What the stages that explore share: whether the app starts, and which screens to take pictures of."""

from collections.abc import Callable
from typing import Any

from droidsweep.gui.trace import Observation
from droidsweep.pipeline.stage import Job
from droidsweep.store.log import Log

NEVER_STARTED = "the app never showed a screen"


def has_shown_a_screen(log: Log) -> bool:
    return bool(log.column("SELECT 1 FROM steps WHERE tree_after NOTNULL LIMIT 1"))


def every_start_failed(log: Log) -> bool:
    """Whether the app was started, and never showed a screen."""
    return log.column("SELECT DISTINCT end_reason FROM traces") == ["never-started"]


def require_a_start(job: Job[Any]) -> None:
    """Marks the unit incomplete if it started the app, and neither it nor an earlier stage saw a screen."""
    if job.session.steps and not job.session.has_started and not has_shown_a_screen(job.log):
        job.incomplete = NEVER_STARTED


def first_sight(job: Job[Any]) -> Callable[[Observation], bool]:
    """Asks for a screenshot the first time that each activity is seen."""
    pictured = set(job.log.column("SELECT DISTINCT activity FROM steps WHERE screenshot IS NOT NULL"))

    def is_new(observation: Observation) -> bool:
        known = observation.activity in pictured
        pictured.add(observation.activity)
        return not known

    return is_new
