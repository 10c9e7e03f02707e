"""The parts of a screen that every technique reads alike: lists and their rows, tabs, titles and the drawer."""

from droidsweep.gui.tree import Flag, Tree, Widget

PRESSABLE = Flag.CLICKABLE | Flag.LONG_CLICKABLE | Flag.CHECKABLE
BAR = 0.12  # of the height: the app bar ends above this line

_TALLEST_ROW = 0.6  # of the height
_PICKERS = ("Spinner", "NumberPicker", "DatePicker")
_WITHOUT_ROWS = ("ScrollView", "ViewPager", "Spinner", "NumberPicker")


def holds_data(widget: Widget) -> bool:
    """Whether it is a list, pager or picker, whose children come and go with the data."""
    is_scroller = widget.has(Flag.SCROLLABLE) and not widget.cls.endswith("ScrollView")
    return widget.is_list or is_scroller or widget.cls.endswith(_PICKERS)


def rows(tree: Tree) -> list[int | None]:
    """For each position, the outermost row of a list that holds it."""
    found: list[int | None] = [None] * len(tree)
    for position, widget in enumerate(tree):
        if widget.parent >= 0:
            outer = found[widget.parent]
            found[position] = position if outer is None and _is_row(tree, position) else outer
    return found


def _is_row(tree: Tree, position: int) -> bool:
    widget = tree[position]
    parent = tree[widget.parent]
    if widget.bottom - widget.top > _TALLEST_ROW * tree[0].bottom:
        return False  # a page of a pager
    if parent.cls.endswith(_WITHOUT_ROWS) or (widget.parent > 0 and tree[parent.parent].cls.endswith("ViewPager")):
        return parent.is_list
    if parent.is_list or parent.has(Flag.SCROLLABLE):
        return True
    # A list that the app lays out itself: pressable containers with one id, or each with several texts.
    twins = [p for p in tree.children[widget.parent] if tree[p][1:3] == widget[1:3] and tree[p].has(PRESSABLE)]
    is_rich = widget.resource_id or sum(bool(tree[p].text) for p in tree.subtree(position)) > 1
    return position in twins and len(twins) > 1 and bool(is_rich) and not is_tab(tree, position)


def is_tab(tree: Tree, position: int) -> bool:
    """Whether it is part of a low strip of look-alikes that spans the screen."""
    for part in (position, *tree.ancestors(position))[:4]:
        siblings = [tree[p] for p in tree.children[tree[part].parent]] if part else []
        if len(siblings) > 1 and len({(s.cls, s.top, s.bottom) for s in siblings}) == 1:
            is_wide = siblings[-1].right - siblings[0].left > tree[0].right // 2
            return is_wide and siblings[0].bottom - siblings[0].top < BAR * max(tree[0].bottom, tree[0].right)
    return False


def is_in_app_bar(tree: Tree, position: int) -> bool:
    return tree[position].bottom <= tree[0].top + BAR * (tree[0].bottom - tree[0].top)


def popup_title(tree: Tree) -> str:
    """Its first text, unless scrolling would change that."""
    for widget in tree:
        if widget.has(Flag.SCROLLABLE):
            break
        if widget.text and not widget.has(Flag.EDITABLE):
            return widget.text
    return ""


def open_drawer(tree: Tree) -> int | None:
    for position, widget in enumerate(tree):
        if widget.cls.endswith("DrawerLayout") and (drawer := drawer_in(tree, position)) is not None:
            return drawer
    return None


def drawer_in(tree: Tree, layout: int) -> int | None:
    """A DrawerLayout may have several views of content. Those fill it, while a drawer leaves a margin."""
    sizes = {
        at: (tree[at].right - tree[at].left, tree[at].bottom - tree[at].top) for at in (layout, *tree.children[layout])
    }
    panes = (
        pane for pane in reversed(tree.children[layout][1:]) if sizes[pane] != sizes[layout] and min(sizes[pane]) > 0
    )
    return next(panes, None)
