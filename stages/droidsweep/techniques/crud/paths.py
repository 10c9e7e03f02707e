"""The paths that learning tries, and how likely each is to be an operation."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from droidsweep.gui import actions as a
from droidsweep.gui.trace import Observation, Step
from droidsweep.gui.tree import Flag, Tree
from droidsweep.screens.options import all_options
from droidsweep.screens.purpose import Purpose, is_called, purpose_of
from droidsweep.techniques.crud import names
from droidsweep.techniques.crud.listing import fields_in, read, row_of
from droidsweep.techniques.crud.operations import Gesture, Operation

ENTER = Gesture.of(a.PressKey("enter"))

_LONGEST = 4  # taps after the first
_LIKELY, POSSIBLE, UNLIKELY = 1, 3, 6  # costs


@dataclass(frozen=True)
class Path:
    cost: int
    gestures: tuple[Gesture, ...]
    taps: tuple[int, ...] = ()  # the purpose of each, after the item was chosen or the form was filled
    cancels: bool = False  # its last button is called Cancel
    visits_editor: bool = False  # its last step opened a screen with the item's name in a field, or left that
    deletes: bool = False  # a Delete on the item's own screen has closed that screen
    is_pending: bool = False  # its last step opened a dialog, or closed one over a form that has a Save of its own

    @property
    def has_typed(self) -> bool:
        return any(gesture.role == "name" for gesture in self.gestures)

    @property
    def has_just_typed(self) -> bool:
        return self.gestures[-1].kind == a.SetText.kind

    @property
    def submits(self) -> bool:
        """It types a name, and then presses what is called Save."""
        follows_typing = not self.is_pending and len(self.gestures) > 1 and self.gestures[-2].kind == a.SetText.kind
        return (
            follows_typing and bool(self.taps) and self.taps[-1] & (Purpose.SUBMIT | Purpose.RETREAT) == Purpose.SUBMIT
        )

    def gives_up(self, change: "Path") -> bool:
        """It goes as far as that edit or deletion but for the last gesture, and then leaves or says no."""
        shared = change.gestures[: -1 if len(change.gestures) > 1 and not change.has_just_typed else None]
        is_refusal = self.gestures[:-1] == shared and bool(self.taps and self.taps[-1] & Purpose.CANCEL)
        return self.gestures == shared or is_refusal

    def with_outcome(self, steps: Sequence[Step], is_on_list: bool) -> "Path":
        visits_editor = _is_editor(steps[-1].after.tree) and not _is_editor(steps[-1].before)
        visits_editor |= bool(self.taps and self.taps[-1] & Purpose.DISMISS) and _is_editor(steps[-1].before)
        pressed = [(step, purpose) for step, purpose in zip(steps[::-1], self.taps[::-1], strict=False)][:2]
        if (
            len(pressed) == 2
            and pressed[0][1] & Purpose.SUBMIT
            and pressed[0][0].before
            and pressed[0][0].before.floating
        ):
            pressed = pressed[1:]  # a question was answered
        deletes = is_on_list and not self.has_typed and bool(pressed) and bool(pressed[0][1] & Purpose.DELETE)
        has_own_screen = any(_is_of_one_item(step.before) for step in steps[1:])
        says_nothing = not any(step.after.toasts for step in steps)
        deletes = deletes and has_own_screen and says_nothing and not self.cancels
        is_pending = not is_on_list and (_uncovers_a_form(steps[-1]) or steps[-1].opens_popup)
        cancels = self.cancels and not (_is_editor(steps[-1].after.tree) and not is_on_list)  # else it chose to stay
        return replace(self, cancels=cancels, visits_editor=visits_editor, deletes=deletes, is_pending=is_pending)


def _uncovers_a_form(step: Step) -> bool:
    before, after = step.before, step.after.tree
    if not before or not after or not before.floating:
        return False
    return any(purpose_of(after, position) & Purpose.SUBMIT for position in _buttons(after))


def _is_editor(tree: Tree | None) -> bool:
    return tree is not None and any(names.word_in(tree[position].text) for position in fields_in(tree))


def _is_of_one_item(tree: Tree | None) -> bool:
    return tree is not None and not tree.floating and len({names.word_in(widget.text) for widget in tree} - {None}) == 1


def typing(tree: Tree, position: int) -> Gesture:
    return Gesture.of(a.SetText(a.Target.of(tree, position), ""), tree, position, "name")


def _tap(tree: Tree, position: int) -> Gesture:
    return Gesture.of(a.Tap(a.Target.of(tree, position)), tree, position)


def _buttons(tree: Tree) -> list[int]:
    return [
        option.position for option in all_options(tree) if option.kind == a.Tap.kind and option.position is not None
    ]


def on_item(tree: Tree, item: int) -> Iterator[Path]:
    """A tap, a long press, each button of its row, and a swipe to either side."""
    for press in a.Tap, a.LongTap:
        yield Path(0, (Gesture.of(press(a.Target.of(tree, item)), tree, item, "item"),))
    for position in _buttons(tree):
        if position in row_of(tree, item) and item not in tree.subtree(position):
            gesture = _tap(tree, position)
            in_row = replace(gesture, role="row", y=gesture.y - tree[item].center[1])
            yield Path(_LIKELY, (in_row,), (purpose_of(tree, position),))
    left, right = tree[0].right // 6, tree[0].right * 5 // 6
    for start, end in (right, 1), (left, tree[0].right - 1):
        yield Path(POSSIBLE, (Gesture.of(a.Swipe(start, 0, end, 0), role="item"),))


def onward(path: Path, steps: Sequence[Step], item: str) -> Iterator[Path]:
    """One gesture longer: a new name for the item, or a button that the last step has brought up."""
    seen, before = steps[-1].after, steps[-1].before
    if (tree := seen.tree) is None or tree.foreign or len(path.taps) >= _LONGEST or before is None:
        return
    if item and not path.has_typed:
        for position in [at for at in fields_in(tree) if names.holds(tree[at].text, item)][:1]:
            yield Path(path.cost, (*path.gestures, typing(tree, position)), path.taps)
    if path.has_just_typed:
        yield Path(path.cost + POSSIBLE, (*path.gestures, ENTER), (*path.taps, 0))
    fresh, screen = _keys(tree), read(seen)
    for step in () if path.has_just_typed else steps:
        fresh &= _keys(tree) - _keys(step.before)
    for position in {
        (_key(tree, at), tree[at].center): at for at in _buttons(tree)
    }.values():  # of two in one place, the top
        is_new = _key(tree, position) in fresh or steps[-1].opens_popup
        is_new |= path.is_pending and bool(purpose_of(tree, position) & Purpose.SUBMIT)
        is_item = screen.is_data(position) or tree.label(position) in names.WORDS
        if is_new and not is_item and not tree[position].has(Flag.CHECKABLE):
            purpose = purpose_of(tree, position)
            if (cost := _cost(path, purpose, tree, position)) is not None:
                gestures, cancels = (*path.gestures, _tap(tree, position)), is_called(tree, position, "cancel")
                yield Path(path.cost + cost, gestures, (*path.taps, purpose), cancels)


def _keys(tree: Tree | None) -> Counter[tuple[object, ...]]:
    """They are counted, since the bar for a selection has a second overflow button."""
    return Counter(_key(tree, position) for position in _buttons(tree)) if tree else Counter()


def _key(tree: Tree, position: int) -> tuple[object, ...]:
    label = tree.label(position)
    return tree[position][1:3], label, not label and not tree[position].resource_id and tree[position].center


def _cost(path: Path, purpose: int, tree: Tree, position: int) -> int | None:
    """None for a button that is not worth a trial."""
    if purpose & Purpose.LEAVE and (path.has_typed or path.visits_editor):
        return _LIKELY + 1  # an app seldom treats Up as it does Back
    if path.has_typed:
        if purpose & Purpose.DELETE:
            return None
        if purpose & (Purpose.SUBMIT | Purpose.CANCEL):
            return _LIKELY + bool(purpose & Purpose.CANCEL)
        is_bare = not tree.label(position) and not tree[position].resource_id
        return POSSIBLE if purpose & (Purpose.CONFIRM | Purpose.OVERFLOW) else UNLIKELY - is_bare
    has_asked = bool(path.taps and path.taps[-1] & Purpose.DELETE)
    if purpose & Purpose.DELETE or is_called(tree, position, "edit", "rename", "update"):
        return _LIKELY
    if (has_asked and tree.floating) or (path.visits_editor and purpose & Purpose.CANCEL):
        return _LIKELY
    if purpose & (Purpose.DISMISS | Purpose.NAVIGATION):
        return None
    return POSSIBLE - 1 if purpose & Purpose.OVERFLOW else POSSIBLE + 1 if tree.floating else UNLIKELY


def to_fields(seen: Observation, create: Operation) -> Iterator[tuple[Gesture, ...]]:
    """Ways to what may be a search field: none if the list has a field of its own, and each of its buttons."""
    tree, screen = seen.tree, read(seen)
    assert tree is not None
    if fields_in(tree) and create.gestures[0].kind != a.SetText.kind:
        yield ()
    rows = {at for position, w in enumerate(tree) if names.word_in(w.text) for at in row_of(tree, position)}
    buttons = [at for at in _buttons(tree) if at not in rows and not screen.is_data(at)]
    for position in sorted(buttons, key=lambda at: not is_called(tree, at, "search", "find")):
        if not purpose_of(tree, position) & ~Purpose.CONTINUE and _tap(tree, position) != create.gestures[0]:
            yield (_tap(tree, position),)
