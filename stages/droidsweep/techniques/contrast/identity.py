"""Tells functional bugs apart. A bug is its symptom, what is wrong and where, and its trigger, the step that causes it.

Neither names the user's data, so a bug has one id whichever item, seed or technique shows it.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations, islice

from droidsweep.flows.commands import Condition
from droidsweep.gui.actions import StopStart
from droidsweep.screens.reader import Screen
from droidsweep.screens.text import digest
from droidsweep.techniques.contrast.claims import Claim, Contrast, counterpart
from droidsweep.techniques.contrast.roles import Role
from droidsweep.techniques.contrast.run import Run
from droidsweep.techniques.contrast.trials import Trials

_MOST_TRIALS = 24  # for a stored reproducer in which no single loop is the cause


def finding_id(found: Contrast) -> str:
    return digest("functional", symptom(found), trigger(found))


def is_same_bug(one: Contrast, other: Contrast) -> bool:
    """Each shows the symptom of the other too, and one has the other's trigger, perhaps among needless steps."""
    has_trigger = trigger(one) in _triggers(other) or trigger(other) in _triggers(one)
    return has_trigger and symptom(one) in _symptoms(other) and symptom(other) in _symptoms(one)


def symptom(found: Contrast) -> tuple[object, ...]:
    usual, deviant, (fact, shown) = found.usual.last, found.deviant.last, found.claim
    where = _page(found.usual, usual)
    has, lacks = (usual, deviant) if shown else (deviant, usual)
    if fact is None or usual.page[:2] != deviant.page[:2] or (position := has.position_of(fact)) is None:
        return where, deviant.page[:2]
    if (row := has.items[position]) is not None and has.is_data(position):
        path = has.tree.path(position)[len(has.tree.path(row)) :]
        return where, has.tree[has.tree[row].parent].short_id, (fact.id or path) if fact.row in lacks.rows else "a row"
    other = counterpart(fact, has, lacks)
    words = has.general(fact.words)
    is_label = words and not _is_data(found.deviant, fact.words) and (not other or lacks.general(other.words) == words)
    return where, has.general(fact.row), fact.id or (words if is_label else has.tree.path(position))


def trigger(found: Contrast) -> tuple[object, ...]:
    """A dialog's OK is named by the step that opened the dialog."""
    run, index = found.deviant, trigger_index(found)
    screen = run.screens[index]
    if isinstance(run.moves[index].action, StopStart):
        return (run.events[index],)
    if not run.submits(index):
        return screen.activity, run.events[index]
    opener = run.below[index][-1:] if screen.page.window == "popup" else ()
    return screen.activity, "submit", *(run.events[earlier] for earlier in opener)


def trigger_index(found: Contrast) -> int:
    """Of the moves that cause it, the last that changes something, or else the last before the way back."""
    run = found.deviant
    onward = [index for index in found.causes if run.roles[index] not in (Role.LEAVE, Role.CANCEL, Role.SCROLL)]
    return (run.changes(found.causes) or onward or found.causes)[-1]


def contrasts_of(run: Run, condition: Condition, trials: Trials) -> list[Contrast]:
    """Finds the usual runs of a stored reproducer: its `run` without some loops, where its last `condition` holds.

    More loops are left out only if no single one will do, as in a reproducer that was not fully shortened.
    """

    def without(loops: Sequence[range]) -> Contrast | None:
        kept = run.without(loops)
        usual = trials.run([run.moves[index] for index in kept])
        if usual is None or not tells_apart(condition, usual.last, run.last):
            return None
        has, selector = usual.last if condition.visible else run.last, condition.visible or condition.not_visible
        position = selector.find(has.tree) if selector else None
        fact = has.facts.get(position) if position is not None and usual.last.page == run.last.page else None
        causes = tuple(index for index in range(len(run)) if index not in kept)
        return trials.with_plainest_trigger(Contrast(usual, run, causes, Claim(fact, bool(condition.visible))))

    if found := list(filter(None, (without([loop]) for loop in run.loops))):
        return found
    looks = [loop for loop in run.loops if loop.stop < len(run) and run.only_looks(loop)]
    spans = [[range(one.start, other.stop)] for one, other in combinations(run.loops, 2) if one.stop <= other.start]
    return list(islice(filter(None, map(without, [looks, *spans][:_MOST_TRIALS])), 1))


def tells_apart(condition: Condition, usual: Screen, deviant: Screen) -> bool:
    """Whether the assertion passes on the usual screen and fails on the deviant one."""
    selector = condition.visible or condition.not_visible
    has, lacks = (usual, deviant) if condition.visible else (deviant, usual)
    return selector is not None and selector.find(has.tree) is not None and selector.find(lacks.tree) is None


def _triggers(found: Contrast) -> set[tuple[object, ...]]:
    loops = (tuple(loop) for loop in found.deviant.loops if set(loop) <= set(found.causes))
    return {trigger(replace(found, causes=causes)) for causes in (found.causes, *loops)}


def _symptoms(found: Contrast) -> set[tuple[object, ...]]:
    usual, deviant = found.usual.last.counts, found.deviant.last.counts
    claims = [found.claim, *(Claim(f, True) for f in usual - deviant), *(Claim(f, False) for f in deviant - usual)]
    return {symptom(replace(found, claim=claim)) for claim in claims}


def _page(run: Run, screen: Screen) -> tuple[object, ...]:
    page = screen.page
    is_named = page.title != "*" and not _is_data(run, screen.title)
    return page.activity, page.window, page.title if is_named else "", tuple(map(screen.general, page.tabs))


def _is_data(run: Run, words: str) -> bool:
    """They name one of the user's items."""
    return any(len(fact.row) > 2 and fact.row in words for screen in set(run.screens) for fact in screen.data)
