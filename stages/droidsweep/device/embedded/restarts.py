"""Decides whether a build may restart warm, by running some of its warm runs again cold. See docs/embedded.md."""

from collections.abc import Callable
from dataclasses import replace

from droidsweep.device.port import Environment
from droidsweep.gui.trace import Observation

Reset = Callable[[Environment], Observation]
Command = Callable[[], Observation]

_FIRST_CHECKED = 2  # the first run that follows another
_SPACING = 8  # each checked run is so many times later than the last
_CHECKED_STEPS = 10


class Restarts:
    """All runs of one build pass through it. Once a warm run and a cold one have differed, every run is cold."""

    def __init__(self) -> None:
        self.has_fallen_back = False
        self._runs = 0  # that were warm
        self._due = _FIRST_CHECKED
        self._start: tuple[Reset, Environment] | None = None  # of the run that is kept for a check
        self._commands: list[Command] = []
        self._seen: list[Observation] = []

    def reset(self, reset: Reset, env: Environment) -> Observation:
        self._check()
        if self.has_fallen_back or env.cold:
            return reset(replace(env, cold=True))
        self._runs += 1
        seen = reset(env)
        if self._runs >= self._due:
            self._start, self._commands, self._seen = (reset, env), [], [seen]
        return seen

    def perform(self, command: Command) -> Observation:
        seen = command()
        if self._start and len(self._commands) < _CHECKED_STEPS:
            self._commands.append(command)
            self._seen.append(seen)
        return seen

    def skip_run(self) -> None:
        """The present run cannot be made again, so the next one is checked."""
        self._start = None

    def _check(self) -> None:
        """An app whose cold runs differ from each other too gains nothing by them."""
        if start := self._start:
            self._start, self._due = None, self._runs * _SPACING
            cold = self._run_cold(*start)
            self.has_fallen_back = cold != list(map(_outcome, self._seen)) and cold == self._run_cold(*start)

    def _run_cold(self, reset: Reset, env: Environment) -> list[object]:
        """It ends at the first difference, since a command names its widget by a position on the warm run's screen."""
        outcomes = [_outcome(reset(replace(env, cold=True)))]
        for command, warm in zip(self._commands, self._seen, strict=False):
            if outcomes[-1] != _outcome(warm):
                break
            outcomes.append(_outcome(command()))
        return outcomes


def _outcome(seen: Observation) -> object:
    return seen.tree, seen.activity, [failure.kind for failure in seen.failures]
