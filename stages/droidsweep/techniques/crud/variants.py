"""Operations that are put together from learned ones, and that must have the same effect.

Departure: PBFDroid meets these by its random events between and within operations (section 3.1).
"""

from collections.abc import Iterator
from dataclasses import replace

from droidsweep.gui import actions as a
from droidsweep.techniques.crud.operations import Collection, Gesture, Kind, Operation


def with_variants(collection: Collection, *, restart_ends_search: bool) -> Collection:
    """An operation that changes a result needs a sure way back to the whole list."""
    found = _on_results(collection, ("read", "delete", "edit", "tick") if restart_ends_search else ("read",))
    return replace(collection, operations=(*collection.operations, *found, *_rebuilt(collection)))


def _on_results(collection: Collection, kinds: tuple[Kind, ...]) -> Iterator[Operation]:
    """An item has another place among the results of a search."""
    for search in collection.all("search")[:1]:
        finding = tuple(replace(each, role="query") if each.role else each for each in search.gestures)
        for kind in kinds:
            # A result may take a touch otherwise than a row does. A button that it has must do the same.
            pressed = [each for each in collection.all(kind) if kind == "read" or any(map(_is_button, each.gestures))]
            way_back = () if kind == "read" else collection.all("restart")[0].gestures
            for each in pressed[:1]:
                yield replace(each, gestures=(*finding, *each.gestures, *way_back), details=(), variant="found")


def _is_button(gesture: Gesture) -> bool:
    return gesture.kind == a.Tap.kind and gesture.role != "item"


def _rebuilt(collection: Collection) -> Iterator[Operation]:
    """The form is rebuilt once it is filled."""
    for each in (*collection.all("create")[:1], *collection.all("edit")[:1]):
        filled = max(index for index, gesture in enumerate(each.gestures, 1) if gesture.kind == a.SetText.kind)
        gestures = (*each.gestures[:filled], Gesture.of(a.Relaunch()), *each.gestures[filled:])
        yield replace(each, gestures=gestures, variant="rebuilt")
