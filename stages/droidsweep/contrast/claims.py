"""What an oracle holds against a run, and how that is said and asserted."""

from dataclasses import dataclass
from typing import NamedTuple

from droidsweep.contrast.mask import TIME
from droidsweep.contrast.run import Run
from droidsweep.contrast.screen import Fact, Screen, digest
from droidsweep.gui.tree import Flag
from droidsweep.gui.wording import quoted, sentence, short_name
from droidsweep.replay.flow.assertions import assert_hidden, assert_shown

_STATES = {"checked": Flag.CHECKED, "unchecked": Flag.CHECKED, "selected": Flag.SELECTED}
_WINDOWS = {"popup": "a dialog or menu", "drawer": "the drawer", "foreign": "another app", "gone": "the home screen"}
_MOST_TOLD = 8


class Claim(NamedTuple):
    """The usual run ends on a screen that has this fact, or lacks it. With no fact, it ends on another page."""

    fact: Fact | None
    shown: bool = True

    def holds(self, usual: Screen, deviant: Screen) -> bool:
        if self.fact is None:
            return usual.page != deviant.page
        more, fewer = (usual, deviant) if self.shown else (deviant, usual)
        return more.counts[self.fact] > fewer.counts[self.fact]


@dataclass(frozen=True)
class Contrast:
    """Two runs that should end alike. They differ in the moves that matter, which only the deviant one has."""

    usual: Run
    deviant: Run
    matter: tuple[int, ...]
    claim: Claim

    @property
    def assertion(self) -> str | None:
        """A flow command that passes at the end of the usual run and fails at the end of the deviant one."""
        usual, deviant, (fact, shown) = self.usual.last, self.deviant.last, self.claim
        if fact is None:
            candidates = [(usual, other, True) for other in usual.counts] + [
                (deviant, o, False) for o in deviant.counts
            ]
        else:
            candidates = [(usual if shown else deviant, fact, shown)]
        for screen, candidate, is_shown in candidates:
            if TIME in candidate.words or (position := screen.position_of(candidate)) is None:
                continue
            write, other = (assert_shown, deviant) if is_shown else (assert_hidden, usual)
            if found := write(screen.tree, position, _STATES.get(candidate.state, 0), unlike=other.tree):
                return found
        return None

    @property
    def positions(self) -> tuple[int | None, int | None]:
        """The widget to look at, on the last screen of each run."""
        fact, shown = self.claim
        if fact is None:
            return None, None
        has, lacks = (self.usual.last, self.deviant.last) if shown else (self.deviant.last, self.usual.last)
        other = counterpart(fact, has, lacks)
        found = has.position_of(fact), lacks.position_of(other) if other else None
        return found if shown else (found[1], found[0])

    @property
    def title(self) -> str:
        run, usual, deviant = self.deviant, self.usual.last, self.deviant.last
        where = short_name(run.screens[-2].activity or usual.activity)
        return f"{sentence(run.trace.steps[-1])} in {where}: {_difference(self.claim, usual, deviant)}"

    @property
    def explanation(self) -> str:
        told = [_lower(sentence(self.deviant.trace.steps[index + 1])) for index in self.matter[:_MOST_TOLD]]
        more = f", and {len(self.matter) - _MOST_TOLD} more" if self.matter[_MOST_TOLD:] else ""
        return f"It goes right without {'these steps' if self.matter[1:] else 'this step'}: {'; '.join(told)}{more}."

    @property
    def cause(self) -> tuple[str, ...]:
        return self.deviant.screens[self.matter[0]].place, *(self.deviant.events[index] for index in self.matter)


def finding_id(run: Run, index: int) -> str:
    """By the move that shows the bug, which is the same for Genie and for Odin, and on the next night."""
    return digest("functional", run.screens[index].activity, run.screens[index].page.window, run.events[index])


def counterpart(fact: Fact, has: Screen, lacks: Screen) -> Fact | None:
    """What stands in its place on the screen that lacks it."""
    others = (other for other in lacks.counts if other.slot == fact.slot and other not in has.counts)
    return next((other for other in others if other.row == fact.row), None)


def _difference(claim: Claim, usual: Screen, deviant: Screen) -> str:
    fact, shown = claim
    if fact is None and usual.page == deviant.page:
        return "it ends otherwise than usual"
    if fact is None:
        return f"it shows {_page(deviant)} instead of {_page(usual)}"
    has, lacks = (usual, deviant) if shown else (deviant, usual)
    if (other := counterpart(fact, has, lacks)) is None:
        return f"{_name(fact)} is {'missing' if shown else 'shown, and should not be'}"
    right, wrong = (fact, other) if shown else (other, fact)
    if right.words == wrong.words:
        return f"{_name(right)} is {wrong.state or 'not selected'} instead of {right.state or 'not selected'}"
    return f"it shows {_name(wrong)} instead of {_name(right)}"


def _page(screen: Screen) -> str:
    page = screen.page
    name = " ".join(filter(None, (short_name(page.activity), *(quoted(w) for w in (screen.title, *page.tabs) if w))))
    return _WINDOWS.get(page.window, name)


def _name(fact: Fact) -> str:
    name = quoted(fact.words) if fact.words else f"the {fact.cls}" + (f" #{fact.id}" if fact.id else "")
    return f"{name} of {quoted(fact.row)}" if fact.row not in ("", fact.words) else name


def _lower(words: str) -> str:
    return words[:1].lower() + words[1:]
