"""The control runs for a deviant input. Each differs from it in one thing: its history, its item or its route.

The paper leaves it to a person to say what sets a deviant apart.
"""

from collections import Counter
from collections.abc import Iterator, Sequence

from droidsweep.execute.scenario import Move
from droidsweep.screens.layout import PRESSABLE
from droidsweep.screens.mask import SNACKBAR
from droidsweep.screens.reader import Fact, Screen
from droidsweep.techniques.contrast.moves import aimed
from droidsweep.techniques.contrast.roles import Role
from droidsweep.techniques.contrast.run import Run


def detours(run: Run) -> list[range]:
    """Its loops before the last move."""
    return [loop for loop in run.loops if loop.stop < len(run)]


def traceless(run: Run) -> list[range]:
    """The longest stretches that end on the very screen where they began.

    If the last move closes a page, none lies on that page: what was done there shows only now.
    """
    found: list[range] = []
    for stop in reversed(range(len(run) if run.came_from[-1] is None else run.came_from[-1] + 1)):
        earlier, start = run.came_from[stop], stop
        while earlier is not None and (not found or stop <= found[-1].start):
            start = earlier if _is_same(run.screens[earlier], run.screens[stop]) else start
            earlier = run.came_from[earlier]
        found += [range(start, stop)] if start < stop else []
    return found


def on_other_items(run: Run) -> Iterator[Sequence[Move]]:
    """With its last move aimed at rows that differ from its own only in their words."""
    screen, move, position = run.screens[-2], run.moves[-1], run.position(len(run) - 1)
    if position is None or not screen.is_data(position) or _is_command(screen, position):
        return
    for option in screen.options.get(move.event, ()):
        at = option.position
        if at is not None and screen.row_of(at) != move.row and _look(screen, at) == _look(screen, position):
            yield [*run.moves[:-1], aimed(move, screen, at)]


def starts_alike(usual: Run, deviant: Run) -> bool:
    """The screens before the last moves say the same. So do those that a menu covers, or that they come back to."""
    pairs = [(usual.screens[-2], deviant.screens[-2])]
    if usual.screens[-2].page.window and usual.below[-2] and deviant.below[-2]:
        pairs.append((usual.screens[usual.below[-2][-1]], deviant.screens[deviant.below[-2][-1]]))
    if (one := usual.came_from[-1]) is not None and (other := deviant.came_from[-1]) is not None:
        pairs.append((usual.screens[one], deviant.screens[other]))
    is_same_item = usual.subject(len(usual) - 1) == deviant.subject(len(deviant) - 1)
    return is_same_item and all(a.page == b.page and _is_same(a, b) for a, b in pairs)


def starts_alike_for_its_item(usual: Run, deviant: Run) -> bool:
    """The screens before the last moves say the same, but for other items."""
    subject = usual.subject(len(usual) - 1)
    if usual.roles[-1] is Role.LEAVE and not usual.last.is_own and usual.screens[-2].page == deviant.screens[-2].page:
        return True  # Back leaves the app from there, whatever the page lists
    if not subject or subject != deviant.subject(len(deviant) - 1):
        return starts_alike(usual, deviant)
    one, other = ({f for f in _lasting(run.screens[-2]) if f.row in ("", subject)} for run in (usual, deviant))
    return one == other


def _is_same(one: Screen, other: Screen) -> bool:
    """An item with a blank name says nothing, so what can be pressed is counted too."""
    pressable = [sum(w.has(PRESSABLE) and "snackbar" not in w.short_id for w in each.tree) for each in (one, other)]
    return _lasting(one) == _lasting(other) and pressable[0] == pressable[1]


def _lasting(screen: Screen) -> dict[Fact, int]:
    return {fact: count for fact, count in screen.counts.items() if fact.id != SNACKBAR}


def _look(screen: Screen, position: int) -> Counter[tuple[str, ...]]:
    row = (fact for at, fact in screen.facts.items() if screen.items[at] == screen.items[position])
    return Counter((*fact.slot, fact.description.replace(fact.row, ""), fact.state) for fact in row)


def _is_command(screen: Screen, position: int) -> bool:
    """Its row is named by one of the app's own strings. Commands differ in what they do, and items should not."""
    return screen.row_of(position) in screen.tree.names
