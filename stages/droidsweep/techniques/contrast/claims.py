"""The difference between a usual and a deviant run, with its title, assertion and severity."""

from dataclasses import dataclass
from typing import NamedTuple

from droidsweep.execute.oracle import Severity
from droidsweep.flows.assertions import assert_hidden, assert_shown
from droidsweep.gui.tree import Flag
from droidsweep.gui.wording import quoted, sentence, short_name
from droidsweep.screens.mask import TIME
from droidsweep.screens.reader import Fact, Page, Screen
from droidsweep.screens.text import without_numbers
from droidsweep.techniques.contrast.roles import Role
from droidsweep.techniques.contrast.run import Run

_STATES = {"checked": Flag.CHECKED, "unchecked": Flag.CHECKED, "selected": Flag.SELECTED}
_WINDOWS = {
    "popup": "a dialog or menu",
    "drawer": "the drawer",
    "foreign": "another app",
    "gone": "the home screen or another app",
}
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
    """Two runs that should end alike. They differ in the moves that cause it, which only the deviant one has.

    The usual one may have other moves `instead`.
    """

    usual: Run
    deviant: Run
    causes: tuple[int, ...]
    claim: Claim
    instead: tuple[int, ...] = ()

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
        step = sentence(run.trace.steps[-1])
        is_plain = run.position(len(run) - 1) is not None or step.startswith("Press")
        said = f"{step} in {where}" if is_plain else f"In {where}, {_lower(step)}"
        return f"{said}: {difference(self.claim, usual, deviant)}"

    @property
    def explanation(self) -> str:
        causes = f"{'these steps' if self.causes[1:] else 'this step'}: {_told(self.deviant, self.causes)}"
        if self.instead:
            return f"It goes right with {_told(self.usual, self.instead)}, in place of {causes}."
        return f"It goes right without {causes}."

    @property
    def severity(self) -> Severity:
        """Minor if steps that only look have closed a dialog or menu with no input in it, or scrolled a list back."""
        usual, deviant, fact = self.usual, self.deviant, self.claim.fact
        if deviant.changes(self.causes) or self.causes[-1] != len(deviant) - 1:
            return "major"
        stay = [index for index in range(len(usual)) if usual.below[index] == usual.below[-1]]
        roles = {usual.roles[index] for index in stay if usual.screens[index].is_comparable(usual.last)}
        if usual.last.page.window in ("popup", "drawer") and not deviant.last.page.window:
            return "major" if Role.ENTER in roles else "minor"
        is_scrolled_back = Role.SCROLL in roles and any(deviant.last.counts == usual.screens[i].counts for i in stay)
        return "minor" if fact and is_scrolled_back and not roles & {Role.ENTER, Role.COMMIT} else "major"


def counterpart(fact: Fact, has: Screen, lacks: Screen) -> Fact | None:
    """What stands in its place on the screen that lacks it."""
    others = (o for o in lacks.counts if (o.slot, o.row) == (fact.slot, fact.row) and o not in has.counts)
    # Widgets with no id share a slot, and are told apart by their wording or else by their place.
    return min(
        others,
        key=lambda other: (
            lacks.general(other.words) != has.general(fact.words),
            _path(lacks, other) != _path(has, fact),
        ),
        default=None,
    )


def frame(screen: Screen) -> set[tuple[str, ...]]:
    """What it says outside its lists, numbers aside."""
    return {(*fact.slot, without_numbers(fact.words), fact.state) for fact in screen.counts if not fact.row}


def _path(screen: Screen, fact: Fact) -> tuple[int, ...] | None:
    position = screen.position_of(fact)
    return None if position is None else screen.tree.path(position)


def difference(claim: Claim, usual: Screen, deviant: Screen) -> str:
    fact, shown = claim
    if fact is None:
        return _other_page(usual, deviant)
    has, lacks = (usual, deviant) if shown else (deviant, usual)
    row = f" in the row {quoted(fact.row)}" if fact.row not in ("", fact.words) else ""
    if (other := counterpart(fact, has, lacks)) is None:
        return f"{_name(fact, has)}{row} is {'missing' if shown else 'shown, and should not be'}"
    right, wrong = (fact, other) if shown else (other, fact)
    if right.words == wrong.words:
        states = wrong.state or "not selected", right.state or "not selected"
        return f"{_name(right, usual)}{row} is {states[0]} instead of {states[1]}"
    said = (_name(each, screen) if each.words else "nothing" for each, screen in ((wrong, deviant), (right, usual)))
    return f"it shows {' instead of '.join(said)}{row}"


def _other_page(usual: Screen, deviant: Screen) -> str:
    """Says only the first thing in which the pages differ."""
    right, wrong = usual.page, deviant.page
    if right[:2] != wrong[:2]:
        return f"it shows {_window(wrong, right)} instead of {_window(right, wrong)}"
    if right.title != wrong.title:
        titles = (quoted(screen.title) if screen.title else "empty" for screen in (deviant, usual))
        return f"the title is {' instead of '.join(titles)}"
    if right.tabs != wrong.tabs:
        tabs = (" and ".join(map(quoted, page.tabs)) or "none" for page in (wrong, right))
        return f"the selected tab is {' instead of '.join(tabs)}"
    return "the screen differs from the usual one"


def _window(page: Page, other: Page) -> str:
    name = _WINDOWS.get(page.window, short_name(page.activity))
    return f"{name} of {short_name(page.activity)}" if page.window and page.window == other.window else name


def _name(fact: Fact, screen: Screen) -> str:
    """Its words as the screen writes them."""
    if not fact.words:
        return f"the {fact.cls}" + (f" #{fact.id}" if fact.id else "")
    position = screen.position_of(fact)
    return quoted(fact.words if position is None else screen.tree[position].text or screen.tree[position].description)


def _told(run: Run, moves: tuple[int, ...]) -> str:
    more = f", and {len(moves) - _MOST_TOLD} more" if moves[_MOST_TOLD:] else ""
    return "; ".join(_lower(sentence(run.trace.steps[index + 1])) for index in moves[:_MOST_TOLD]) + more


def _lower(words: str) -> str:
    return words[:1].lower() + words[1:]
