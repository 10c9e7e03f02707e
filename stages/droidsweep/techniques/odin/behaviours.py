"""Behaviours, the rules that abstract them, and their fingerprints (3.3 and 3.4)."""

import re
from collections.abc import Hashable, Iterator
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

from droidsweep.gui.diff import Labelled, edits
from droidsweep.gui.tree import Flag
from droidsweep.screens.layout import PRESSABLE
from droidsweep.screens.mask import SNACKBAR
from droidsweep.screens.reader import Fact, Screen
from droidsweep.screens.text import is_typed
from droidsweep.techniques.contrast.run import Run
from droidsweep.techniques.odin.model import LONGEST_INPUT

SUBJECT = "‹it›"
_NUMBER = re.compile(r"\d+")
_JUDGED = ("tap ", "long-tap ", "press-key back", "press-key enter")


class Rule(StrEnum):
    NUMBERS = "numbers"
    TEXT = "text"
    DESCRIPTION = "description"
    STATE = "state"
    INERT = "inert"  # removes the widgets that take no event
    DUPLICATES = "duplicates"  # removes the rows of a list that repeat another
    CONTENT = "content"  # leaves only the page


Rules = frozenset[Rule]
Token = tuple[str, ...]  # "page", "shows", "adds", "drops" or "counts", and what
Fingerprint = frozenset[Token]


class Outcome(NamedTuple):
    before: Screen
    after: Screen
    base: Screen  # where the event closes a page or dialog, the page beneath as it was; else `before`
    subject: str  # the words of the item that the event is about


class Behaviour(NamedTuple):
    outcome: Outcome
    trace: str
    move: int
    changes: int  # how many earlier moves may have changed data


def is_judged(event: str) -> bool:
    """Typing and scrolling are not judged, since what they show depends on the data."""
    return event.startswith(_JUDGED)


def outcome_of(run: Run, index: int) -> Outcome:
    base = index if (earlier := run.came_from[index + 1]) is None else earlier
    return Outcome(run.screens[index], run.screens[index + 1], run.screens[base], run.subject(index))


def moves_to_judge(run: Run) -> Iterator[int]:
    for index, event in enumerate(run.events[:LONGEST_INPUT]):
        screen, has_failed = run.screens[index], run.trace.steps[index + 1].after.failures
        if is_judged(event) and screen.is_own and not has_failed and not _depends_on_hidden_state(screen, event):
            yield index


@lru_cache(maxsize=20_000)
def _depends_on_hidden_state(screen: Screen, event: str) -> bool:
    """A web page has a history of its own, and outside a field Enter goes to whatever has the focus."""
    if event == "press-key enter":
        return not any(widget.has(Flag.EDITABLE) and widget.has(Flag.FOCUSED) for widget in screen.tree)
    return event == "press-key back" and any(widget.cls.endswith("WebView") for widget in screen.tree)


@lru_cache(maxsize=100_000)
def fingerprint(outcome: Outcome, rules: Rules) -> Fingerprint:
    """The edit script between the abstracted layouts, as a set.

    Departure: where the event leads to another page, the script would mostly list what the old one held, so the new
    page alone is taken, or what has changed on it if it lay beneath.
    The item that the event is about reads the same whichever it is. A number that changes is taken by how much.
    """
    _, after, before, subject = outcome
    page = "page", after.page.activity, after.page.window, "" if Rule.TEXT in rules else _title(after, subject)
    if Rule.CONTENT in rules:
        return frozenset([page])
    if not before.is_comparable(after):
        labels = _abstracted(after, rules, subject).labels
        return frozenset((page, *(("shows", *label) for label in labels if isinstance(label, Fact))))
    old, new = (_abstracted(screen, rules | {Rule.NUMBERS}, subject) for screen in (before, after))
    tokens: set[Token] = {page, *_counted(before, after, rules, subject)}
    for edit in edits(old, new):
        for verb, tree, other, position in (("drops", old, new, edit.old), ("adds", new, old, edit.new)):
            label = None if position is None else tree.labels[position]
            if isinstance(label, Fact) and tree.labels.count(label) > other.labels.count(label):
                tokens.add((verb, *label))
    return frozenset(token for token in tokens if (token[0], token[2]) != ("drops", SNACKBAR))  # it goes by itself


def _counted(before: Screen, after: Screen, rules: Rules, subject: str) -> Iterator[Token]:
    """For each widget whose numbers change, and nothing else of it."""
    if rules & {Rule.NUMBERS, Rule.TEXT}:
        return
    gone = {fact._replace(text=_NUMBER.sub("#", fact.text)): fact for fact in before.counts - after.counts}
    for fact in after.counts - before.counts:
        if old := gone.get(fact._replace(text=_NUMBER.sub("#", fact.text))):
            pairs = zip(_NUMBER.findall(old.text), _NUMBER.findall(fact.text), strict=False)
            by = " ".join(f"{int(new) - int(was):+}" for was, new in pairs)
            yield "counts", *abstract(after, fact, rules | {Rule.NUMBERS}, subject), by


def _title(screen: Screen, subject: str) -> str:
    return SUBJECT if subject and screen.page.title == screen.general(subject) else screen.page.title


def abstract(screen: Screen, fact: Fact, rules: Rules, subject: str) -> Fact:
    def words(text: str) -> str:
        text = text.replace(subject, SUBJECT) if len(subject) > 1 else text
        return screen.general(text) if Rule.NUMBERS in rules or is_typed(screen.tree, text) else text

    return Fact(
        fact.cls,
        fact.id,
        "" if Rule.TEXT in rules else words(fact.text),
        "" if Rule.DESCRIPTION in rules else words(fact.description),
        "" if Rule.STATE in rules else fact.state,
        SUBJECT if subject and fact.row == subject else "",
    )


@lru_cache(maxsize=20_000)
def _abstracted(screen: Screen, rules: Rules, subject: str) -> Labelled:
    """Only the widgets that say something, each below the nearest such one."""
    tree = screen.tree
    said = {
        position: abstract(screen, fact, rules, subject)
        for position, fact in screen.facts.items()
        if Rule.INERT not in rules or tree[position].has(PRESSABLE | Flag.EDITABLE)
    }
    if Rule.DUPLICATES in rules:
        rows: dict[int, list[int]] = {}
        for position in said:
            if (item := screen.items[position]) is not None:
                rows.setdefault(item, []).append(position)
        first = {tuple(said[p] for p in positions): item for item, positions in reversed(rows.items())}
        said = {p: fact for p, fact in said.items() if screen.items[p] in (None, *first.values())}
    numbers = {position: number for number, position in enumerate(said)}
    parents = [next((numbers[above] for above in tree.ancestors(p) if above in numbers), -1) for p in said]
    labels: list[Hashable] = list(said.values())
    return Labelled(labels, parents)
