"""Tests whether an insertion is independent of the effect that its mutant has lost.

Departure: the paper takes that for granted (definition 5), which causes most of its false reports. Independent steps
can change places, so a control run has the insertion on the other side of the effect. There, both must show.
"""

from droidsweep.execute.scenario import Move
from droidsweep.screens.reader import Fact, Screen
from droidsweep.screens.text import without_numbers
from droidsweep.techniques.contrast.claims import frame
from droidsweep.techniques.contrast.moves import BACK
from droidsweep.techniques.contrast.trials import Trials
from droidsweep.techniques.genie.oracle import Mutant, Violation


def needs_control(mutant: Mutant, violation: Violation) -> bool:
    """Not if the insertion only looks, and leaves no other trace than this."""
    is_traceless = mutant.seed.screens[mutant.pivot].counts == mutant.screen(mutant.pivot).counts
    return not (mutant.only_looks and (violation.screen == mutant.pivot or is_traceless))


def may_be_independent(mutant: Mutant, violation: Violation) -> bool:
    """As far as the two runs tell, with no device."""
    if _ends_selection(mutant):
        return False
    if not needs_control(mutant, violation):
        return True
    seed, run, fact = mutant.seed, mutant.run, violation.claim.fact
    touched = _touched(mutant)
    if fact is None or fact.row in touched or run.sets_something(run.changes(mutant.inserted)):
        return False
    if _sets_it_again(mutant, violation):
        return False
    if violation.rule == "undone":  # a step that is about no item, such as "Clear all", is about every one
        rows = seed.screens[violation.screen].rows
        is_apart = bool(touched) or any(own.row and own.row not in rows for own in _own(mutant, violation))
    elif _is_sum(fact, mutant.screen(violation.screen)):
        return False
    else:
        aimed_at = {seed.subject(index) for index in range(violation.start, violation.screen)} - {""}
        one, other = seed.screens[violation.start], mutant.screen(violation.start)
        is_apart = fact.row in aimed_at or (frame(one) == frame(other) and one.tree.entries == other.tree.entries)
    return is_apart and _reordered(mutant, violation) is not None


def dependence(mutant: Mutant, violation: Violation, trials: Trials) -> str | None:
    """Why the insertion may rightly cost that effect, if the control run shows it."""
    if not needs_control(mutant, violation):
        return None
    moves, usual, claim = _reordered(mutant, violation), mutant.seed.screens[violation.screen], violation.claim
    control = trials.run(moves) if moves else None
    if control is None or not control.last.is_comparable(usual):
        return "the insertion and the effect cannot change places"
    if claim.holds(usual, control.last):
        return "the insertion hides or changes that in either order"
    # The insertion may have chosen again what was chosen before the effect, and then nothing on screen is its own.
    touched = _touched(mutant)
    chosen = (fact for fact in mutant.screen(violation.screen).counts if fact.row in touched)
    is_kept = set(map(_gist, (*_own(mutant, violation), *chosen))) <= set(map(_gist, control.last.counts))
    is_same_page = frame(usual) <= frame(control.last)  # else the effect may now be on whatever the insertion chose
    if violation.rule == "undone" and not (is_kept and is_same_page):
        return "the insertion and the effect replace each other"
    return None


def _touched(mutant: Mutant) -> set[str]:
    """The items that the insertion is about."""
    return {mutant.run.subject(index) for index in mutant.inserted} - {""}


def _sets_it_again(mutant: Mutant, violation: Violation) -> bool:
    """The effect is on no item, and the insertion does the event that had it, as by typing into the same field."""
    seed, run = mutant.seed, mutant.run
    if violation.claim.fact in seed.screens[violation.screen].data | seed.screens[violation.start].data:
        return False
    had_it = {seed.events[index] for index in seed.changes(range(violation.start, violation.screen))}
    return any(run.events[index] in had_it and not run.subject(index) for index in run.changes(mutant.inserted))


def _is_sum(fact: Fact, screen: Screen) -> bool:
    """It is of no named item, and the mutant only has another number there."""
    is_named = any(map(str.isalpha, fact.row))
    alike = (other for other in screen.counts if _gist(other)[:-1] == _gist(fact)[:-1])
    return not is_named and any(map(str.isdigit, fact.text)) and any(other.text != fact.text for other in alike)


def _ends_selection(mutant: Mutant) -> bool:
    """What Android's bar for selected items offers is about those, and closes the bar even if it is then cancelled."""
    had, has = (
        any(widget.short_id == "action_mode_close_button" for widget in screen.tree)
        for screen in (mutant.seed.screens[mutant.pivot], mutant.screen(mutant.pivot))
    )
    return had and not has and not mutant.is_interruption


def _reordered(mutant: Mutant, violation: Violation) -> list[Move] | None:
    """The control's moves. None if the pivot's page is not at hand on the other side of the effect."""
    seed, pivot = mutant.seed.until(violation.screen), mutant.seed.screens[mutant.pivot]
    inserted = [mutant.run.moves[index] for index in mutant.inserted]
    if violation.rule == "undone":
        at = max((index for index in seed.sights(mutant.pivot) if index <= violation.start), default=None)
        is_before = not seed.changes(range(mutant.pivot, len(seed)))  # else the insertion may lie amid the effect
        return None if at is None or not is_before else [*seed.moves[:at], *inserted, *seed.moves[at:]]
    stack = [len(seed), *reversed(seed.below[-1])]
    for backs, index in enumerate(stack):
        if seed.screens[index].is_comparable(pivot):
            way_there = [seed.moves[at] for at in seed.without(seed.loops) if at >= index]
            return [*seed.moves, *[BACK] * backs, *inserted, *way_there]
    return None


def _gist(fact: Fact) -> Fact:
    """A count may rightly be another where the effect was not lost."""
    return fact._replace(text=without_numbers(fact.text))


def _own(mutant: Mutant, violation: Violation) -> set[Fact]:
    """What the mutant shows, and the seed neither before nor after its effect."""
    before, after = (mutant.seed.screens[index].counts for index in (violation.start, violation.screen))
    return mutant.screen(violation.screen).counts.keys() - before.keys() - after.keys()
