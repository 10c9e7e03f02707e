"""Lines up the steps of a finding's two runs."""

from dataclasses import dataclass
from difflib import SequenceMatcher

from droidsweep.report.sides import Sides
from droidsweep.report.strip import Frame


@dataclass(frozen=True)
class Moment:
    """A step that both runs take, or only one of them."""

    wrong: Frame | None
    right: Frame | None


def moments_of(sides: Sides) -> list[Moment]:
    wrong = sides.wrong.early + sides.wrong.frames
    right = sides.right.early + sides.right.frames if sides.right else []
    # A step that is known to be a cause has no partner, even if the other run has one in the same words.
    matcher = SequenceMatcher(None, [not f.is_cause and f.words for f in wrong], [f.words for f in right], False)
    moments: list[Moment] = []
    for tag, start, end, other_start, other_end in matcher.get_opcodes():
        ours, theirs = wrong[start:end], right[other_start:other_end]
        if tag == "equal" or (len(ours) == len(theirs) and not any(frame.is_cause for frame in ours)):
            moments += map(Moment, ours, theirs)
        else:
            moments += [Moment(frame, None) for frame in ours] + [Moment(None, frame) for frame in theirs]
    return moments
