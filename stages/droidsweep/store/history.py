"""Which earlier sweeps a sweep builds on, and which of them is its baseline."""

from dataclasses import dataclass

from droidsweep.store.store import Store
from droidsweep.store.sweep import Sweep

DEFAULT_BASE = "main"


@dataclass(frozen=True)
class History:
    """The sweeps of one package that began before `sweep`, oldest first."""

    sweep: Sweep
    own: list[Sweep]  # of its channel
    base: list[Sweep]  # of its base, if that is another channel

    @property
    def previous(self) -> Sweep | None:
        """The channel's last sweep of another build."""
        return _last_finished([other for other in self.own if not is_same_build(other, self.sweep)])

    @property
    def baseline(self) -> Sweep | None:
        return _last_finished(self.base) or self.previous

    @property
    def up_to_baseline(self) -> list[Sweep]:
        """The baseline, after the earlier sweeps of its channel."""
        if (baseline := self.baseline) is None:
            return []
        line = self.base if baseline in self.base else self.own
        return line[: line.index(baseline) + 1]


def history_of(sweep: Sweep) -> History:
    package, channel = sweep.line
    base = sweep.record.settings.get("base", DEFAULT_BASE)
    earlier = [other for other in Store(sweep.store_root).sweeps() if other.record.started < sweep.record.started]
    return History(
        sweep,
        own=[other for other in earlier if other.line == sweep.line],
        base=[other for other in earlier if other.line == (package, base) and base != channel],
    )


def is_same_build(one: Sweep, other: Sweep) -> bool:
    """A CI job that is retried builds its commit again, and the two APKs seldom have the same bytes."""
    commit = one.record.settings.get("commit")
    return one.app.sha256 == other.app.sha256 or bool(commit and commit == other.record.settings.get("commit"))


def _last_finished(sweeps: list[Sweep]) -> Sweep | None:
    return next((sweep for sweep in reversed(sweeps) if sweep.is_finished and not sweep.is_import), None)
