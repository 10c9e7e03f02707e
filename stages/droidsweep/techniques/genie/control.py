"""Tests whether an insertion is independent of the effect that its mutant has lost.

Departure: the paper takes that for granted (definition 5), which causes most of its false reports. Independent steps
can change places, so a control run has the insertion on the other side of the effect. There, both must show.
"""

from droidsweep.execute.scenario import Move
from droidsweep.gui.actions import SetText, TypeText
from droidsweep.screens.purpose import Purpose, purpose_said
from droidsweep.screens.reader import Fact, Screen
from droidsweep.screens.text import without_numbers
from droidsweep.techniques.contrast.claims import frame
from droidsweep.techniques.contrast.moves import BACK
from droidsweep.techniques.contrast.roles import Role
from droidsweep.techniques.contrast.run import Run
from droidsweep.techniques.contrast.trials import Trials
from droidsweep.techniques.genie.oracle import Mutant, Violation

_FEW_ROWS = 3


def leaves_a_trace(mutant: Mutant, violation: Violation) -> bool:
    """Whether the insertion changes something, or shows on the pivot's page, besides this violation."""
    is_traceless = mutant.seed.screens[mutant.pivot].counts == mutant.screen(mutant.pivot).counts
    return not (mutant.only_looks and (violation.screen == mutant.pivot or is_traceless))


def _only_interrupts(mutant: Mutant, violation: Violation) -> bool:
    return mutant.is_interruption and not leaves_a_trace(mutant, violation)


def may_be_independent(mutant: Mutant, violation: Violation) -> bool:
    """As far as the two runs tell, with no device.

    What an interruption takes is judged on any view. Any other insertion is independent only of the items that it is
    not about: no control run can tell whether one button is meant to take back what another did.
    """
    fact, usual, screen = violation.claim.fact, mutant.seed.screens[violation.screen], mutant.screen(violation.screen)
    if _only_interrupts(mutant, violation):
        is_no_loss = fact is not None and (_only_adds(usual, screen) or _closes_a_rows_menu(usual, screen))
        return not is_no_loss and not _takes_a_leftover(mutant, violation)
    if fact is None or not any(_is_of_a_named_item(fact, each) for each in (usual, screen)):
        return False
    if _is_other_list(usual, screen) or _ends_selection(mutant) or _is_stale(mutant, violation, fact):
        return False
    if _is_filtered(mutant.seed, mutant.pivot) or fact.row in _ticked(mutant):
        return False
    if not leaves_a_trace(mutant, violation):
        return True
    if fact.row in _touched(mutant) or not _changes_only_items(mutant) or _reordered(mutant, violation) is None:
        return False
    if not mutant.only_looks and (_is_amid_typing(mutant) or not _shows_on_another_item(mutant, violation, fact)):
        return False
    return violation.rule == "undone" or _is_meant_for_its_item(mutant, violation, fact)


def dependence(mutant: Mutant, violation: Violation, trials: Trials) -> str | None:
    """Why the insertion may rightly cost that effect, if the control run shows it."""
    if _only_interrupts(mutant, violation):
        return None
    moves, usual, claim = _reordered(mutant, violation), mutant.seed.screens[violation.screen], violation.claim
    control, has_trace = trials.run(moves) if moves else None, leaves_a_trace(mutant, violation)
    if control is None or not control.last.is_comparable(usual):
        return "the insertion and the effect cannot change places" if has_trace else None
    if claim.holds(usual, control.last):
        return "the insertion hides or changes that in either order"
    if not has_trace or violation.rule != "undone":
        return None
    # The insertion may have chosen again what was chosen before the effect, and then nothing on screen is its own.
    touched = _touched(mutant)
    chosen = (fact for fact in mutant.screen(violation.screen).counts if fact.row in touched)
    is_kept = set(map(_gist, (*_own(mutant, violation), *chosen))) <= set(map(_gist, control.last.counts))
    is_same_page = frame(usual) <= frame(control.last)  # else the effect may now be on whatever the insertion chose
    return None if is_kept and is_same_page else "the insertion and the effect replace each other"


def _is_of_a_named_item(fact: Fact, screen: Screen) -> bool:
    """A row with no name of its own goes by a button, such as Delete."""
    return fact in screen.data and any(map(str.isalpha, fact.row)) and not _is_a_command(screen, fact.row)


def _is_a_command(screen: Screen, label: str) -> bool:
    return len(label.split()) == 1 and bool(purpose_said(screen.tree, label))


def _closes_a_rows_menu(usual: Screen, screen: Screen) -> bool:
    """Every row is still there, and all that is lost is the buttons that one of them had brought out."""
    lost = usual.counts - screen.counts
    is_of_buttons = all(fact in usual.data and _is_a_command(usual, fact.row) for fact in lost)
    return bool(lost) and is_of_buttons and len(set(usual.items)) == len(set(screen.items))


def _touched(mutant: Mutant) -> set[str]:
    """The items that the insertion is about."""
    return {mutant.run.subject(index) for index in mutant.inserted} - {""}


def _ticked(mutant: Mutant) -> set[str]:
    """The items that it ticks in a dialog, which may keep that although Back closes it."""
    run = mutant.run
    ticks = ((run.screens[index], run.position(index)) for index in mutant.inserted if run.roles[index] is Role.ENTER)
    return {screen.row_of(position) for screen, position in ticks if position is not None}


def _changes_only_items(mutant: Mutant) -> bool:
    """The insertion begins by choosing an item, or fills a form and submits it.

    A "Clear all" is about every item, also on a page that the seed has opened by an item, such as a folder.
    """
    run, pivot = mutant.run, mutant.run.screens[mutant.pivot]
    changes = run.changes(mutant.inserted)
    general = [index for index in changes if not run.subject(index, mutant.pivot)]
    begins_with_a_command = any(run.roles[index] is not Role.ENTER for index in changes[:1] if index in general)
    unsent = (index for index in changes[-1:] if index in general and run.roles[index] is Role.ENTER)
    leaves_an_entry = any(run.screens[index].is_comparable(pivot) for index in unsent)
    changes_all = any(run.purposes[index] & (Purpose.DELETE | Purpose.CHANGE) for index in general)
    return not (run.sets_something(changes) or begins_with_a_command or leaves_an_entry or changes_all)


def _is_amid_typing(mutant: Mutant) -> bool:
    """The seed has entered something on the pivot's page, and not yet submitted it."""
    seed, pivot = mutant.seed, mutant.pivot
    last = seed.changes(range(pivot))[-1:]
    return any(seed.roles[index] is Role.ENTER and seed.below[index] == seed.below[pivot] for index in last)


def _shows_on_another_item(mutant: Mutant, violation: Violation, fact: Fact) -> bool:
    """So it is known what the insertion is about. One that only takes rows away may fold or filter the list."""
    since = range(mutant.pivot, violation.screen + 1)
    own = (each for index in since for each in mutant.screen(index).data - mutant.seed.screens[index].data)
    deleted = {mutant.run.subject(index, mutant.pivot) for index in mutant.run.deletions(mutant.inserted)} - {""}
    return bool({*deleted, *(each.row for each in own)} - {fact.row})


def _is_meant_for_its_item(mutant: Mutant, violation: Violation, fact: Fact) -> bool:
    """After the insertion, the seed's moves are still aimed at that item, or make it. A sum may be another."""
    before, screen = mutant.screen(violation.start), mutant.screen(violation.screen)
    if any(other.text != fact.text and _gist(other) == _gist(fact) for other in screen.counts):
        return False
    moves = range(violation.start + mutant.length, violation.screen + mutant.length)
    if any(_has_a_twin(mutant.run, index) for index in moves):
        return False
    aimed_at = set(map(mutant.run.subject, moves))
    is_new = fact.row not in before.rows and frame(mutant.seed.screens[violation.start]) == frame(before)
    return fact.row in aimed_at or (is_new and violation.claim.shown)


def _has_a_twin(run: Run, index: int) -> bool:
    """Another item has the name of the one that the move is aimed at, so it may have hit either."""
    screen, position = run.screens[index], run.position(index)
    if position is None or not screen.is_data(position):
        return False
    return len({screen.items[at] for at, fact in screen.facts.items() if fact.row == screen.row_of(position)}) > 1


def _takes_a_leftover(mutant: Mutant, violation: Violation) -> bool:
    """The page is as it was before a look at another page or a dialog. Then it is the seed that is wrong."""
    seed, end = mutant.seed, violation.screen
    if not end or seed.roles[end - 1] not in (Role.LEAVE, Role.CANCEL):
        return False
    screen = mutant.screen(end)
    here = [index for index in range(end) if seed.screens[index].page[:2] == screen.page[:2]]
    alike = [index for index in range(end - 1) if seed.screens[index].counts == screen.counts]
    is_last_sight = bool(alike) and (screen.page.window == "popup" or here[-1:] == alike[-1:])
    return is_last_sight and not seed.changes(range(alike[-1], end))


def _only_adds(usual: Screen, screen: Screen) -> bool:
    """Nothing is lost, and no item has come back. Then it is as likely the seed that wrongly lacks something."""
    return usual.counts < screen.counts and screen.data <= usual.data


def _is_filtered(seed: Run, until: int) -> bool:
    """Typing took rows away that are still gone. Any use of the search field, or of what closes it, may end that."""
    typing = (index for index in range(until) if isinstance(seed.moves[index].action, SetText | TypeText))
    hidden = (seed.screens[index].rows - seed.screens[index + 1].rows for index in typing)
    return any(rows - seed.screens[until].rows for rows in hidden)


def _is_other_list(usual: Screen, screen: Screen) -> bool:
    """As on another tab or in another folder: several labels differ, or one label and most rows."""
    right, wrong = frame(usual), frame(screen)
    has_other_rows = max(2 * len(usual.rows & screen.rows), _FEW_ROWS) < max(len(usual.rows), len(screen.rows))
    has_other_label = any(fact.text and not fact.row for fact in usual.counts - screen.counts)
    return min(len(right - wrong), len(wrong - right)) > 1 or (has_other_label and has_other_rows)


def _is_stale(mutant: Mutant, violation: Violation, fact: Fact) -> bool:
    """The seed has deleted that item. If only the seed still lists it, the mutant is the one that is right."""
    seed = mutant.seed
    deletions = (index for index in seed.deletions(range(violation.screen)) if seed.subject(index) == fact.row)
    since = (seed.screens[index + 1 : violation.screen + 1] for index in deletions)
    lists = ([each for each in screens if each.page == screens[-1].page] for screens in since)
    return violation.claim.shown and any(all(fact.row in each.rows for each in screens) for screens in lists)


def _ends_selection(mutant: Mutant) -> bool:
    """What Android's bar for selected items offers is about those, and closes the bar even if it is then cancelled.

    A press on an item that shows nothing may have selected it too.
    """
    seed, pivot = mutant.seed, mutant.pivot
    presses = (index for index in seed.changes(range(pivot))[-1:] if seed.subject(index, since=index))
    is_unseen = any(seed.screens[index].counts == seed.screens[index + 1].counts for index in presses)
    had, has = (
        any(widget.short_id == "action_mode_close_button" for widget in screen.tree)
        for screen in (seed.screens[pivot], mutant.screen(pivot))
    )
    return (is_unseen or (had and not has)) and not mutant.is_interruption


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
