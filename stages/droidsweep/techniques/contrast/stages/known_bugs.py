"""Gives a functional report the id of the earlier finding that is the same bug, whatever id it would get itself."""

from typing import Any

from droidsweep.base.errors import BadInput
from droidsweep.execute.executor import Executor
from droidsweep.execute.guard import Refused
from droidsweep.flows import Flow, Outcome, parse_flow, run_flow
from droidsweep.flows.assertions import impatient
from droidsweep.flows.commands import Expect
from droidsweep.gui.actions import Wait
from droidsweep.gui.trace import Trace
from droidsweep.gui.wording import sentence
from droidsweep.pipeline.earlier import earlier_findings
from droidsweep.pipeline.reading import read_trace
from droidsweep.pipeline.reproducers import flow_text
from droidsweep.pipeline.stage import Job
from droidsweep.screens.reader import Reader
from droidsweep.techniques.contrast import identity
from droidsweep.techniques.contrast.claims import Contrast
from droidsweep.techniques.contrast.run import Run
from droidsweep.techniques.contrast.trials import Trials


class KnownBugs:
    def __init__(self, job: Job[Any], executor: Executor) -> None:
        self._job, self._executor = job, executor
        self._rows = {row["finding"]: row for row in earlier_findings(job, "functional", job.stage.name)}
        self._replays: dict[str, tuple[Outcome, Trace]] = {}

    def id_of(self, found: Contrast, read: Reader) -> str:
        own = identity.finding_id(found)
        if own in self._rows:
            return own
        return next((finding for finding in self._rows if self._is_same(finding, found, read)), own)

    def _is_same(self, finding: str, found: Contrast, read: Reader) -> bool:
        """Where its reproducer cannot be followed, its assertion and the steps that its evidence names must do."""
        row = self._rows[finding]
        try:
            flow = parse_flow(flow_text(self._job.sweep, row["flow"]) or "")
            if not flow.commands or not isinstance(assertion := flow.commands[-1].operation, Expect):
                return False
            outcome, trace = self._replay(finding, flow)
        except (BadInput, Refused):  # it has no flow, or one that cannot run here
            return False
        if outcome in (Outcome.DIVERGED, Outcome.CRASHED):
            step = sentence(found.deviant.trace.steps[identity.trigger_index(found) + 1])
            is_named = step.casefold() in row["evidence"].casefold()
            return is_named and identity.tells_apart(assertion.condition, found.usual.last, found.deviant.last)
        run = Run(trace, read)
        if outcome is Outcome.PASSED or run.last.page[:2] != found.deviant.last.page[:2]:
            return False
        trials = Trials(self._executor, read)
        return any(identity.is_same_bug(old, found) for old in identity.contrasts_of(run, assertion.condition, trials))

    def _replay(self, finding: str, flow: Flow) -> tuple[Outcome, Trace]:
        """The trace lacks the waits of the assertion at its end."""
        if finding not in self._replays:
            if self._rows[finding]["replay"]:
                outcome, trace = Outcome.ASSERTION_FAILED, read_trace(self._job.log, self._rows[finding]["replay"])
            else:
                result = run_flow(self._job.session, impatient(flow))
                outcome, trace = result.outcome, result.trace
            last = max(seq for seq, step in enumerate(trace.steps) if not isinstance(step.action, Wait))
            self._replays[finding] = outcome, trace.until(last)
        return self._replays[finding]
