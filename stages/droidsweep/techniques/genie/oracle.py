"""The oracle (3.5): each effect of the seed must still be there in the mutant."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from droidsweep.base.heuristics import heuristic
from droidsweep.gui.actions import Relaunch
from droidsweep.gui.tree import Flag
from droidsweep.screens.reader import Screen
from droidsweep.techniques.contrast.claims import Claim, Contrast
from droidsweep.techniques.contrast.moves import BACK
from droidsweep.techniques.contrast.roles import Role
from droidsweep.techniques.contrast.run import Run
from droidsweep.techniques.genie.effects import Effect, Effects
from droidsweep.techniques.genie.loops import INTERRUPTIONS

_FEW_TEXTS = 2

LOST_INPUT = heuristic("genie.lost-input", "Input that a rebuilt screen loses is left to the data-loss stage.")
DIALOG_REMEMBERS = heuristic(
    "genie.dialog-remembers", "A dialog may remember what was entered before it was cancelled."
)


class Violation(NamedTuple):
    """The seed has an effect between its screens `start` and `screen`, which the mutant lacks."""

    rule: str  # "undone", "missing" or "opens"
    start: int
    screen: int
    claim: Claim


@dataclass(frozen=True)
class Mutant:
    """A seed, and its run with `length` more moves from screen `pivot` on. That run may have ended early."""

    seed: Run
    run: Run
    pivot: int
    length: int

    @property
    def inserted(self) -> range:
        return range(self.pivot, self.pivot + self.length)

    def screen(self, index: int) -> Screen:
        """The screen that corresponds to the seed's. For the pivot, that is the one after the insertion."""
        return self.run.screens[index + self.length * (index >= self.pivot)]

    @property
    def has_returned(self) -> bool:
        """The insertion ended on the pivot's page, without having left it for one beneath."""
        if len(self.run) < self.inserted.stop:
            return False
        before, below = self.run.screens[self.pivot], self.run.below
        has_left = any(below[index + 1][: len(below[self.pivot])] != below[self.pivot] for index in self.inserted)
        here = (index for index in self.inserted if self.run.screens[index].is_comparable(before))
        has_left |= any(self.run.moves[index].action == BACK.action for index in here)  # as from a tab to the first
        has_left |= any(self.run.screens[index].page.window == "gone" for index in self.inserted)
        return not has_left and has_returned(before, self.screen(self.pivot))

    @property
    def is_interruption(self) -> bool:
        return self.length == 1 and self.run.moves[self.pivot].action in INTERRUPTIONS

    @cached_property
    def only_looks(self) -> bool:
        """The insertion changes no data, and does not scroll the pivot's page."""
        run = self.run
        here = (index for index in self.inserted if run.screens[index].is_comparable(run.screens[self.pivot]))
        return not run.changes(self.inserted) and all(run.roles[index] is not Role.SCROLL for index in here)

    def has_entered_on(self, screen: Screen) -> bool:
        run = self.run
        return any(
            run.roles[index] is Role.ENTER and run.screens[index].is_comparable(screen) for index in self.inserted
        )

    def contrast(self, violation: Violation) -> Contrast:
        usual, deviant = self.seed.until(violation.screen), self.run.until(violation.screen + self.length)
        return Contrast(usual, deviant, tuple(self.inserted), violation.claim)


def has_returned(pivot: Screen, screen: Screen) -> bool:
    """4.3: it is the same page, and at least half of the texts are still there.

    Departure: numbers and rows do not count, nor do a few texts on a nearly empty page.
    """
    texts, others = (
        {each.general(f.text) for f in each.counts if f.text and f not in each.data} for each in (pivot, screen)
    )
    return pivot.is_comparable(screen) and len(texts - others) <= max(_FEW_TEXTS, len(texts) / 2)


def judge(mutant: Mutant, effects: Effects) -> list[Violation]:
    """Each lost effect, on the first screen that lacks it. `control` tells whether the insertion was independent."""
    seed, run, pivot = mutant.seed, mutant.run, mutant.pivot
    if len(run) < mutant.inserted.stop or seed.screens[pivot].counts != run.screens[pivot].counts:
        return []  # it went another way before anything was inserted
    if mutant.is_interruption and _is_other_page(seed.screens[pivot], mutant.screen(pivot)):
        return [Violation("undone", pivot, pivot, Claim(None))]
    found: dict[Claim, Violation] = {}
    for index in range(pivot, min(len(seed), len(run) - mutant.length) + 1) if mutant.has_returned else ():
        usual, screen = seed.screens[index], mutant.screen(index)
        if run.trace.steps[index + mutant.length].after.failures:
            break
        if usual.counts == screen.counts and usual.page == screen.page:
            continue
        is_rebuilt = index == pivot and isinstance(run.moves[index].action, Relaunch)
        if is_rebuilt and _has_lost_input(usual, screen) and LOST_INPUT:
            break
        if mutant.has_entered_on(screen) and screen.page.window == "popup" and DIALOG_REMEMBERS:
            break
        for violation in sorted(_at(mutant, index, effects), key=_vagueness):
            found.setdefault(violation.claim, violation)
        if not usual.is_comparable(screen) or (found and mutant.only_looks):
            break  # later differences follow from this one
    return list(found.values())


def _is_other_page(pivot: Screen, screen: Screen) -> bool:
    """Whether the app is on another page after an interruption."""
    was, now = pivot.page, screen.page
    # What had no title or tab may get one: a search bar closes, or the chosen tab scrolls back into view.
    has_moved = was.activity != now.activity or was.title not in ("", now.title) or was.tabs not in ((), now.tabs)
    return was.window == now.window == "" and has_moved


def _has_lost_input(usual: Screen, screen: Screen) -> bool:
    """Whether a field, a check or a selection differs."""
    lost = (position for position, fact in usual.facts.items() if fact not in screen.counts)
    return any(usual.tree[position].has(Flag.EDITABLE | Flag.CHECKABLE | Flag.SELECTED) for position in lost)


def _vagueness(violation: Violation) -> tuple[bool, ...]:
    """A sort key: a text comes before a picture, and a row's name before its other texts."""
    fact = violation.claim.fact
    return () if fact is None else (not fact.text, not fact.words, fact.row not in ("", fact.text))


def _at(mutant: Mutant, index: int, effects: Effects) -> Iterator[Violation]:
    """Algorithm 3, for the pairs of screens that end in this one. The shortest comes first."""
    seed, usual, screen = mutant.seed, mutant.seed.screens[index], mutant.screen(index)
    if index > mutant.pivot and mutant.only_looks and seed.came_from[index] is None:
        yield from _opens(mutant, index)
    for start in reversed(seed.sights(index)) if usual.is_own and usual.page == screen.page else ():
        rule = "undone" if start < mutant.pivot else "missing"
        for effect in effects.between(seed.screens[start], usual):
            if effect.old is None or effect.old in mutant.screen(start).counts:  # else there was nothing to act on
                lacking = _lacking(effect, usual, mutant.screen(start), screen)
                yield from (Violation(rule, start, index, claim) for claim in lacking)


def _lacking(effect: Effect, usual: Screen, before: Screen, screen: Screen) -> Iterator[Claim]:
    """`before` and `screen` are the mutant's. Of two views that read alike, the seed's move takes away one."""
    if effect.new and effect.new not in screen.counts:
        yield Claim(effect.new, True)
    elif (old := effect.old) and not effect.new and not usual.counts[old] and screen.counts[old] >= before.counts[old]:
        yield Claim(old, False)


def _opens(mutant: Mutant, index: int) -> Iterator[Violation]:
    """Departure: opening a page is an effect too. The paper sees none on a page that the seed shows only once."""
    seed, usual, screen = mutant.seed, mutant.seed.screens[index], mutant.screen(index)
    if seed.screens[index - 1].counts != mutant.screen(index - 1).counts or not usual.is_own:
        return
    if seed.roles[index - 1] in (Role.LEAVE, Role.CANCEL, Role.SCROLL):
        return
    if usual.page[:3] != screen.page[:3]:
        yield Violation("opens", index - 1, index, Claim(None))
    elif usual.page == screen.page:
        lost = [fact for fact in usual.counts if fact not in screen.counts and (fact.text or fact.state)]
        yield from (Violation("opens", index - 1, index, Claim(fact)) for fact in lost)
