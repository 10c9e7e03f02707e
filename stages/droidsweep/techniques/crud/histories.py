"""Interleaves the operations (PBFDroid, section 3.1).

Departure: a few short histories that are known to find bugs come before the random ones. Nothing but a restart or a
rebuilt screen comes between operations, since the model cannot tell what a random event does to the items.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest
from random import Random
from typing import NamedTuple, TypeVar

from droidsweep.techniques.crud import names
from droidsweep.techniques.crud.driver import WAIT, Driver
from droidsweep.techniques.crud.model import Model
from droidsweep.techniques.crud.operations import Collection, Operation

T = TypeVar("T")

_ONE, _TWO, _NEW, _EARLY, _LATE, *_ = names.WORDS
_LENGTH = 9  # operations
_MOST_ITEMS = 4


class Call(NamedTuple):
    operation: Operation
    item: str = ""
    name: str = ""


History = Sequence[Call]


def examples(collection: Collection) -> Iterator[History]:
    """Each operation in the plainest history that shows what it does."""
    create = collection.all("create")[0]
    two = [Call(create, name=_ONE), Call(create, name=_TWO)]
    for operation in collection.all("create"):
        yield [Call(operation, name=_ONE)]
    for operation in collection.all("delete", "edit", "tick", "read", "cancel"):
        yield [*two, _on(operation, _ONE)]
    for operation in collection.all("search"):
        yield [*two, Call(operation, name=names.query(_ONE))]


def _on(operation: Operation, item: str, name: str = _NEW) -> Call:
    return Call(operation, item * operation.takes_item, name * operation.takes_name)


def planned(collection: Collection) -> Iterator[History]:
    """The kinds of history take turns, so that a short budget tries one of each."""
    create = collection.all("create")[0]
    one, two, early = (Call(create, name=word) for word in (_ONE, _TWO, _EARLY))
    deletes, edits, ticks = collection.all("delete"), collection.all("edit"), collection.all("tick")
    changes, cancels = (
        list(by_turns(deletes, edits)),
        sorted(collection.all("cancel"), key=lambda op: not op.takes_item),
    )
    read = [_on(operation, _NEW) for operation in collection.all("read")]
    return by_turns(
        ([one, two, Call(search, name=names.query(_TWO).swapcase())] for search in collection.all("search")),
        ([one, two, early, _on(op, _TWO)] for op in collection.operations if op.variant == "found"),
        ([one, _on(op, _ONE)] for op in collection.operations if op.variant == "rebuilt"),
        ([one, two, early, _on(delete, _TWO), two] for delete in deletes),
        ([one, two, early, _on(edit, _TWO), *read] for edit in edits),
        (
            [one, two, _on(tick, _ONE), early, _on(op, _ONE), _on(tick, _TWO), _on(op, _EARLY, _LATE)]
            for tick in ticks
            for op in changes
        ),
        ([one, two, _on(cancel, _ONE, _LATE), early] for cancel in cancels),
        ([one, one, _on(change, _ONE)] for change in changes),
        ([one, two, _on(cancel, _ONE, _LATE), _on(change, _TWO), early] for change in changes for cancel in cancels),
        [[one, two, *(_on(cancel, _ONE, _LATE) for cancel in (*cancels, *reversed(cancels)))]],
        ([two, Call(create, name=_ONE + ending)] for ending in names.AWKWARD),
        ([two, Call(create, name=_ONE + names.AWKWARD[0]), _on(change, _ONE)] for change in changes[:2]),
        ([one, _on(edit, _ONE, _NEW + ending)] for edit in edits[:1] for ending in names.AWKWARD[:2]),
    )


def by_turns(*queues: Iterable[T]) -> Iterator[T]:
    return (entry for turn in zip_longest(*queues) for entry in turn if entry is not None)


def at_random(collection: Collection, rng: Random) -> History:
    fresh, items, history = rng.sample(names.WORDS, len(names.WORDS)), list[str](), list[Call]()
    while len(history) < _LENGTH:
        kinds = ("edit", "delete", "tick", "cancel", "rebuild", *["create"] * (len(items) < _MOST_ITEMS))
        kind = rng.choice([kind for kind in kinds if collection.all(kind)] if items[1:] else ["create"])  # type: ignore[arg-type]
        call = _on(rng.choice(collection.all(kind)), rng.choice(items or [""]), fresh.pop())  # type: ignore[arg-type]
        items = [item for item in items if item != call.item or kind not in ("edit", "delete")]
        items += [call.name] * (kind in ("create", "edit"))
        history.append(call)
    endings = [_on(read, item) for read in collection.all("read") for item in items]
    endings += [Call(search, name=names.query(item)) for search in collection.all("search") for item in items]
    return [*history, *rng.sample(endings, min(len(endings), rng.randrange(2)))]


def run(driver: Driver, history: History) -> Model:
    """Until the model is lost. A history that ends on the list ends with a restart."""
    collection, session = driver.collection, driver.session
    has_begun, model = driver.begin(), Model(collection, session.steps)

    def is_settled() -> bool:
        return model.follow(session.steps).is_lost or not model.is_in_doubt

    for operation, item, name in (*history, Call(collection.all("restart")[0])) if has_begun else ():
        if operation.kind != "restart" and not collection.listing.is_at_rest(driver.seen):
            driver.do([WAIT])  # for a snackbar to go
        if not driver.do(operation.gestures, item, name):
            break
        if not is_settled():
            driver.do([WAIT])
            driver.scroll(is_settled)
        if not is_settled() or model.is_lost:
            break
    return model
