"""Learns which widgets lie under something, such as an app's own drawer, that closes on any tap beside it.

Departure: APE takes every widget in the tree to be within reach, and so spends their one greedy visit on closing it.
"""

from dataclasses import dataclass, field

from droidsweep.ape.refinement import Move
from droidsweep.ape.screen import Screen, Subject
from droidsweep.gui.actions import LongTap, Tap

LEAST_CLOSERS = 2  # one alone may be a toggle or a tab


@dataclass
class Covers:
    closers: dict[str, list[str]] = field(default_factory=dict)  # by two pages, the widgets that only led back
    covered: dict[str, list[str]] = field(default_factory=dict)  # by page, the families that are out of reach
    under: str = ""  # the page before this one
    opener: str = ""  # the words of what led from there to here

    def has_swallowed(self, move: Move) -> bool:
        """Observes a move, and tells whether it only closed what lay over its widget."""
        source, target = move.source, move.target
        if target is None or target.page == source.page:
            return False
        subject = source.subject(move.option)
        is_return = target.page == self.under and subject.member != self.opener
        self.under, self.opener = source.page, subject.member
        if not is_return or move.option.kind not in (Tap.kind, LongTap.kind):
            return False
        if subject not in target.content.subjects.values() or _families(source) <= _families(target):
            return False
        closers = self.closers.setdefault(f"{source.page} {target.page}", [])
        if subject.member not in closers and len(closers) < LEAST_CLOSERS:
            closers.append(subject.member)
        if len(closers) == LEAST_CLOSERS:
            self.covered[source.page] = sorted(_families(source) & _families(target))
        return True

    def hides(self, screen: Screen, subject: Subject) -> bool:
        return subject.family in self.covered.get(screen.page, ())


def _families(screen: Screen) -> set[str]:
    return {subject.family for subject in screen.content.subjects.values()}
