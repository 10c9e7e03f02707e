"""Learns which widgets lie under an overlay, such as an app's own drawer, that any tap beside it closes."""

from dataclasses import dataclass, field

from droidsweep.gui.actions import LongTap, Tap
from droidsweep.techniques.ape import heuristics
from droidsweep.techniques.ape.refinement import GuiTransition
from droidsweep.techniques.ape.screen import Screen, Subject

LEAST_CLOSERS = 2  # widgets that closed the overlay; a single one may be a toggle or a tab


@dataclass
class Overlays:
    """Stored models have these fields by name."""

    closers: dict[str, list[str]] = field(default_factory=dict)  # by pair of pages, the labels that only led back
    covered: dict[str, list[str]] = field(default_factory=dict)  # by page, the families under its overlay
    under: str = ""  # the page before this one
    opener: str = ""  # the label of the widget that led from there to here

    def observe(self, transition: GuiTransition) -> bool:
        """Learns from a transition, and returns whether it only closed an overlay that covered its widget."""
        source, target = transition.source, transition.target
        if target is None or target.page == source.page:
            return False
        subject = transition.subject
        is_return = target.page == self.under and subject.member != self.opener
        self.under, self.opener = source.page, subject.member
        if not is_return or transition.option.kind not in (Tap.kind, LongTap.kind):
            return False
        if subject not in target.content.subjects.values() or _families(source) <= _families(target):
            return False
        if not heuristics.SKIP_COVERED:
            return False
        closers = self.closers.setdefault(f"{source.page} {target.page}", [])
        if subject.member not in closers and len(closers) < LEAST_CLOSERS:
            closers.append(subject.member)
        if len(closers) == LEAST_CLOSERS:
            self.covered[source.page] = sorted(_families(source) & _families(target))
        return True

    def covers(self, screen: Screen, subject: Subject) -> bool:
        return subject.family in self.covered.get(screen.page, ())


def _families(screen: Screen) -> set[str]:
    return {subject.family for subject in screen.content.subjects.values()}
