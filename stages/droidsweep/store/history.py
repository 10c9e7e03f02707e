"""Which earlier sweeps a sweep builds on, and which of them is its baseline."""

import itertools
from dataclasses import dataclass

from droidsweep.apk.app import App
from droidsweep.store.store import Store
from droidsweep.store.sweep import Sweep

DEFAULT_BASE = "main"


@dataclass(frozen=True)
class History:
    """The sweeps of one package that come before `sweep`, in the order of their builds."""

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
    own = in_build_order([*(other for other in earlier if other.line == sweep.line), sweep])
    theirs = [other for other in earlier if other.line == (package, base) and base != channel]
    return History(sweep, own[: own.index(sweep)], in_build_order(theirs))


def in_build_order(line: list[Sweep]) -> list[Sweep]:
    """A channel's sweeps, oldest first, but a late retry of a commit stands beside that commit's first sweep."""
    builds: dict[str, list[Sweep]] = {}
    for sweep in line:
        builds.setdefault(sweep.record.settings.get("commit") or sweep.id, []).append(sweep)
    return [sweep for sweeps in builds.values() for sweep in sweeps]


def latest_build(sweeps: list[Sweep], channel: str) -> Sweep | None:
    """The baseline that a channel gives the others. The sweeps are those of one package."""
    return _last_finished(in_build_order([sweep for sweep in sweeps if sweep.record.channel == channel]))


def last_other_build(sweeps: list[Sweep], channel: str, app: App, commit: str | None) -> Sweep | None:
    """What `History.previous` will be for a sweep of that build that is yet to be made."""
    line = in_build_order([sweep for sweep in sweeps if sweep.record.channel == channel])
    before = itertools.takewhile(lambda sweep: not commit or sweep.record.settings.get("commit") != commit, line)
    return _last_finished([sweep for sweep in before if sweep.app.sha256 != app.sha256])


def is_same_build(one: Sweep, other: Sweep) -> bool:
    """A CI job that is retried builds its commit again, and the two APKs seldom have the same bytes."""
    commit = one.record.settings.get("commit")
    return one.app.sha256 == other.app.sha256 or bool(commit and commit == other.record.settings.get("commit"))


def _last_finished(sweeps: list[Sweep]) -> Sweep | None:
    return next((sweep for sweep in reversed(sweeps) if sweep.is_finished and not sweep.is_import), None)
