"""The oracle (3.5): each effect of the seed must still be there in the mutant.

Departure: the paper takes every insertion on an inactive view to be independent, which causes most of its false
reports. Here an insertion is read first, and what it may have changed on purpose is not held against it.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

from droidsweep.base.heuristics import heuristic
from droidsweep.gui.actions import Relaunch
from droidsweep.gui.tree import Flag
from droidsweep.screens.purpose import Purpose
from droidsweep.screens.reader import Fact, Screen
from droidsweep.techniques.contrast.claims import Claim, Contrast, counterpart
from droidsweep.techniques.contrast.roles import Role
from droidsweep.techniques.contrast.run import Run
from droidsweep.techniques.genie.effects import Effect, Effects
from droidsweep.techniques.genie.loops import INTERRUPTIONS

_FEW_TEXTS = 2

SETTING = heuristic("genie.setting", "After a change in the settings, anything may differ.")
SWITCH = heuristic(
    "genie.switch", 'A change that submits nothing and is about no item, like "Show deleted", is a setting.'
)
DEPENDENT = heuristic("genie.dependent", "An insertion that changes data is held only to effects on other items.")
LOST_INPUT = heuristic("genie.lost-input", "Input that a rebuilt screen loses is left to the data-loss stage.")
DIALOG_REMEMBERS = heuristic(
    "genie.dialog-remembers", "A dialog may remember what was entered before it was cancelled."
)
SCROLLED = heuristic("genie.scrolled", "After a scroll, other rows may be in view.")
OUT_OF_VIEW = heuristic("genie.out-of-view", "A row may have been pushed off a list that scrolls.")
MARK_MOVED = heuristic("genie.mark-moved", 'A mark that only one row can have, like "playing", may go to another row.')
SUM = heuristic("genie.sum", "A number in a row may change with another item.")
SHOWN_ONCE = heuristic("genie.shown-once", "A tip that the insertion has shown need not come again.")


class Insertion(StrEnum):
    LOOK = "look"  # it changes nothing, so every effect must stay
    ITEM = "item"  # it makes or changes another item, so the effects on the seed's items must stay
    OTHER = "other"  # only the effects of the seed's later moves must stay, on the rows that those are aimed at
    SETTING = "setting"  # anything may change


class Violation(NamedTuple):
    rule: str  # "undone", "missing" or "opens"
    screen: int  # of the seed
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
        return not has_left and has_returned(before, self.screen(self.pivot))

    @property
    def is_interruption(self) -> bool:
        return self.length == 1 and self.run.moves[self.pivot].action in INTERRUPTIONS

    @cached_property
    def kind(self) -> Insertion:
        run, changes = self.run, self.run.changes(self.inserted)
        if not changes:
            return Insertion.LOOK
        if run.sets_something(changes) and SETTING:
            return Insertion.SETTING
        submits = any(run.purposes[index] & (Purpose.SUBMIT | Purpose.ADD) for index in changes)
        if not submits and not any(map(run.subject, changes)) and SWITCH:
            return Insertion.SETTING
        if not DEPENDENT:
            return Insertion.LOOK
        creates = any(run.purposes[index] & Purpose.ADD for index in self.inserted)
        return Insertion.ITEM if creates or run.subject(self.pivot) else Insertion.OTHER

    @cached_property
    def touched(self) -> set[str]:
        """The items that the insertion was about."""
        return {self.run.subject(index) for index in self.inserted} - {""}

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
    """The violations on the first screen that has any. Later ones would follow from them."""
    seed, run, pivot = mutant.seed, mutant.run, mutant.pivot
    if len(run) < mutant.inserted.stop or seed.screens[pivot].counts != run.screens[pivot].counts:
        return []  # it went another way before anything was inserted
    if mutant.is_interruption and _is_other_page(seed.screens[pivot], mutant.screen(pivot)):
        return [Violation("undone", pivot, Claim(None))]
    if not mutant.has_returned or mutant.kind is Insertion.SETTING:
        return []
    for index in range(pivot, min(len(seed), len(run) - mutant.length) + 1):
        usual, screen = seed.screens[index], mutant.screen(index)
        if run.trace.steps[index + mutant.length].after.failures:
            break
        if usual.counts == screen.counts and usual.page == screen.page:
            continue
        if (
            index == pivot
            and isinstance(run.moves[index].action, Relaunch)
            and _has_lost_input(usual, screen)
            and LOST_INPUT
        ):
            break
        if mutant.has_entered_on(screen) and screen.page.window == "popup" and DIALOG_REMEMBERS:
            break
        if found := list(dict.fromkeys(_at(mutant, index, effects))):
            return sorted(found, key=_vagueness)
        if not usual.is_comparable(screen) or (mutant.kind is Insertion.LOOK and index == pivot):
            break  # from here on, the screen explains any difference
    return []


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
    """Algorithm 3. Departure: of all earlier sights of a page, the first and the last stand for the others."""
    seed, usual, screen = mutant.seed, mutant.seed.screens[index], mutant.screen(index)
    sights = seed.sights(index)
    if index > mutant.pivot and mutant.kind is Insertion.LOOK and seed.came_from[index] is None:
        yield from _opens(mutant, index)
    if not sights or not usual.is_own or usual.page != screen.page:
        return
    if sights[-1] >= mutant.pivot:
        yield from _missing(mutant, sights[-1], index, effects)
    if sights[0] < mutant.pivot or (sights[0] == mutant.pivot < sights[-1]):
        for effect in effects.between(seed.screens[sights[0]], usual):
            for claim in _lacking(effect, usual, screen):
                if _must_stay(mutant, claim, usual, screen):
                    yield Violation("undone", index, claim)


def _lacking(effect: Effect, usual: Screen, screen: Screen) -> Iterator[Claim]:
    if effect.new and effect.new not in screen.counts:
        yield Claim(effect.new, True)
    elif effect.old and not effect.new and effect.old in screen.counts and effect.old not in usual.counts:
        yield Claim(effect.old, False)


def _missing(mutant: Mutant, start: int, index: int, effects: Effects) -> Iterator[Violation]:
    seed, before, after = mutant.seed, mutant.screen(start), mutant.screen(index)
    if Role.SCROLL in seed.roles[start:index] and mutant.kind is not Insertion.LOOK and SCROLLED:
        return
    own = effects.between(before, after)
    aimed_at = {seed.subject(move) for move in range(start, index)} - {""} - mutant.touched
    starts_alike = seed.screens[start].counts == before.counts
    for effect in effects.between(seed.screens[start], seed.screens[index]):
        if effect in own or (effect.old and effect.old not in before.counts):
            continue
        for claim in _lacking(effect, seed.screens[index], after):
            assert claim.fact is not None
            is_replaced = claim.shown and any(other.new and other.new.slot == claim.fact.slot for other in own)
            if (
                mutant.kind is Insertion.LOOK
                or (claim.fact.row in aimed_at and not is_replaced)
                or (starts_alike and mutant.kind is Insertion.ITEM and not is_replaced and not own)
            ) and not _may_be_out_of_view(claim, after):
                yield Violation("missing", index, claim)


def _must_stay(mutant: Mutant, claim: Claim, usual: Screen, screen: Screen) -> bool:
    fact = claim.fact
    assert fact is not None
    if _may_be_out_of_view(claim, screen) or (Role.SCROLL in mutant.run.roles and SCROLLED):
        return False
    if mutant.kind is Insertion.LOOK:
        return True
    if mutant.kind is not Insertion.ITEM or not fact.row or fact.row in mutant.touched:
        return False
    if not claim.shown:
        return not any(Role.ENTER is mutant.run.roles[index] for index in mutant.inserted) and fact.row in usual.rows
    has_moved = any(_alike(fact, other) and other not in usual.counts for other in screen.counts)
    other = counterpart(fact, usual, screen)
    is_sum = other is not None and other.text != fact.text and any(letter.isdigit() for letter in fact.text)
    return fact.row in screen.rows and not (has_moved and MARK_MOVED) and not (is_sum and SUM)


def _alike(fact: Fact, other: Fact) -> bool:
    is_named = fact.text == fact.row
    return (fact.slot, fact.state) == (other.slot, other.state) and (is_named or fact.words == other.words)


def _may_be_out_of_view(claim: Claim, screen: Screen) -> bool:
    if not claim.shown or claim.fact is None or not claim.fact.row:
        return False
    can_scroll = any(event.startswith("scroll") for event in screen.options)
    return claim.fact.row not in screen.rows and can_scroll and bool(OUT_OF_VIEW)


def _opens(mutant: Mutant, index: int) -> Iterator[Violation]:
    """Departure: opening a page is an effect too. The paper sees none on a page that the seed shows only once."""
    seed, usual, screen = mutant.seed, mutant.seed.screens[index], mutant.screen(index)
    if seed.screens[index - 1].counts != mutant.screen(index - 1).counts or not usual.is_own:
        return
    if seed.roles[index - 1] in (Role.LEAVE, Role.CANCEL, Role.SCROLL):
        return
    if (
        any(mutant.run.screens[at + 1].page == usual.page for at in mutant.inserted)
        and usual.page.window
        and SHOWN_ONCE
    ):
        return
    if usual.page[:3] != screen.page[:3]:
        yield Violation("opens", index, Claim(None))
    elif usual.page == screen.page:
        lost = [fact for fact in usual.counts if fact not in screen.counts and (fact.text or fact.state)]
        yield from (Violation("opens", index, Claim(fact)) for fact in lost)
