"""Independent and active views (3.3)."""

from droidsweep.gui.tree import Flag
from droidsweep.screens.layout import PRESSABLE
from droidsweep.screens.reader import Screen
from droidsweep.techniques.contrast.moves import locate
from droidsweep.techniques.contrast.run import Run

_GROUPS = ("Layout", "ViewGroup", "RadioGroup", "android.view.View")
_ACTIONABLE = PRESSABLE | Flag.EDITABLE | Flag.SCROLLABLE


def member_of(screen: Screen, position: int) -> tuple[int, int] | None:
    """Its group view, and the child of that which holds it (definition 2). None outside any group of look-alikes."""
    tree = screen.tree
    if (item := screen.items[position]) is not None:
        return tree[item].parent, item
    for child in (position, *tree.ancestors(position))[:-1]:
        group = tree[child].parent
        alike = [p for p in tree.children[group] if tree[p].cls == tree[child].cls and _can_act(screen, p)]
        if len(alike) > 1 and (tree[group].is_list or tree[group].cls.endswith(_GROUPS)):
            return group, child
    return None


def _can_act(screen: Screen, position: int) -> bool:
    """A wrapper round one actionable view counts as that view."""
    return sum(screen.tree[inner].has(_ACTIONABLE) for inner in screen.tree.subtree(position)) == 1


def active_views(run: Run, index: int) -> set[int]:
    """Definition 3 and algorithm 1: in each group of that screen, all of the member that was last acted on."""
    screen, active = run.screens[index], {}
    for earlier in run.sights(index):
        bound = locate(run.moves[earlier], screen)
        if bound and bound.position is not None and (member := member_of(screen, bound.position)):
            active[member[0]] = member[1]
    return {position for member in active.values() for position in screen.tree.subtree(member)}
