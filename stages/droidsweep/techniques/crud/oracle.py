"""Tells a person and a flow what a run did against the model."""

import json
from dataclasses import dataclass
from typing import Self

from droidsweep.execute.oracle import Evidence, Severity
from droidsweep.flows.naming import pattern
from droidsweep.flows.selector import Selector
from droidsweep.flows.variables import literal
from droidsweep.flows.writing import command, short
from droidsweep.gui.trace import Trace
from droidsweep.gui.tree import Flag, Tree
from droidsweep.gui.wording import quoted, sentence, short_name
from droidsweep.screens.text import digest
from droidsweep.techniques.crud import names
from droidsweep.techniques.crud.listing import Listing, box_of, scrolls_of
from droidsweep.techniques.crud.model import Model, Violation
from droidsweep.techniques.crud.operations import Collection

_AFTER = {
    "create": "after an item is added",
    "edit": "after an item is edited",
    "delete": "after an item is deleted",
    "tick": "after an item is ticked",
    "cancel": "after steps that should change nothing",
    "restart": "after a restart",
    "rebuild": "after the screen is rebuilt",
}
_OWN_ITEM = {  # by the symptom, and the operation that last touched the item
    ("missing", "create"): "a new item is not listed",
    ("missing", "edit"): "an edited item is not listed under its new name",
    ("extra", "delete"): "a deleted item is still listed",
    ("extra", "edit"): "an edited item is still listed under its old name",
    ("extra", "cancel"): "a name that was cancelled is listed",
}
_ANY_ITEM = {
    "missing": "an item is gone",
    "extra": "an item is listed once too often",
    "tick": "an item's tick is wrong",
    "altered": "an item's name reads differently",
    "tally": "the count does not agree with the list",
    "refused": "the name of a deleted item cannot be used again",
    "unfound": "search does not find an item that is listed",
    "case": "search finds an item only in its own letter case",
    "other": "an item's editor opens without that item",
    "detail": "an item has lost what was typed into it",
}
_IF = {
    "": "",
    "found": ", if it is taken from the results of a search",
    "rebuilt": ", if the form was rebuilt meanwhile",
}
_MINOR = ("altered", "tally", "refused", "case")


@dataclass(frozen=True)
class CrudOracle:
    collection: Collection
    finding: str

    @classmethod
    def parse(cls, argument: str) -> Self:
        collection, finding = json.loads(argument)
        return cls(Collection.from_json(collection), finding)

    @property
    def argument(self) -> str:
        return json.dumps([self.collection.to_json(), self.finding])

    def check(self, trace: Trace) -> Evidence | None:
        found, listing = Model(self.collection, trace.steps).violation, self.collection.listing
        if found is None or finding_of(listing, found) != self.finding:
            return None
        tree = trace.steps[found.seq].after.tree
        assert tree is not None
        assertion, position = _assertion(listing, found, tree)
        title = f"In {short_name(listing.activity)}, {_problem(found)}{_IF[found.after.operation.variant]}"
        steps = trace.steps[found.after.first : found.after.last + 1]
        how = "" if found.after.operation.kind == "restart" else f" The operation: {'; '.join(map(sentence, steps))}."
        is_only_ignored = found.symptom == "extra" and found.source == found.after and _is_awkward(found)
        severity: Severity = "minor" if found.symptom in _MINOR or is_only_ignored else "major"
        explanation = _expectation(found) + how
        return Evidence(trace.until(found.seq), title, "functional", severity, explanation, None, assertion, position)


def finding_of(listing: Listing, found: Violation) -> str:
    """One fault seldom shows in only one history, so only a wrong item is told apart by what was done."""
    problem = _problem(found) if found.symptom in ("missing", "extra") else found.symptom
    return digest("crud", listing.activity, listing.slot and listing.slot.id.rpartition("/")[2], problem)


def plainer_finding_of(listing: Listing, found: Violation) -> str:
    """The finding that the same history would be with a plain name."""
    source = found.source._replace(name=names.WORDS[0])
    return finding_of(
        listing, found._replace(source=source, after=source if found.after == found.source else found.after)
    )


def _problem(found: Violation) -> str:
    symptom, kind = found.symptom, found.after.operation.kind
    own = _OWN_ITEM.get((symptom, found.source.operation.kind)) if symptom == "missing" or not found.expected else None
    if own and (found.source == found.after or kind == "restart"):
        when = f" {_AFTER[kind]}" if kind == "restart" else ""
        return own + when + ", if its name has unusual characters" * _is_awkward(found)
    return _ANY_ITEM[symptom] + (f" {_AFTER[kind]}" if kind in _AFTER and symptom not in ("refused", "detail") else "")


def _is_awkward(found: Violation) -> bool:
    return found.source.operation.kind in ("create", "edit") and found.source.name not in names.WORDS


def _expectation(found: Violation) -> str:
    word, expected = quoted(found.word), found.expected
    match found.symptom:
        case "missing" | "extra":
            return f"The list should have {expected or 'no'} item{'s' * (expected == 2)} named {word}."
        case "tick":
            return f"{word} should be {'ticked' if expected else 'unticked'}."
        case "altered" | "detail":
            return f"{word} should show {quoted(str(expected))}."
        case "tally":
            return f"The count should be {expected}."
        case "refused":
            return f"No item is named {word}, and the form accepted that name before."
    return f"The screen should show {word}."


def item_keys(listing: Listing, word: str) -> dict[str, object]:
    """Those of a selector for an item in its list."""
    slot = pattern(listing.slot.id.rpartition("/")[2]) if listing.slot else ""
    return ({"id": slot} if slot else {}) | {"text": f".*{word}.*"}


def look_for(keys: dict[str, object], direction: str) -> str:
    return command("scrollUntilVisible", {"element": keys, "direction": direction.upper(), "optional": True})


def _assertion(listing: Listing, found: Violation, tree: Tree) -> tuple[str, int | None]:
    """A command that fails on this screen, and the widget to mark."""
    keys, positions = item_keys(listing, found.word), listing.positions(tree, found.word)
    match found.symptom:
        case "missing":
            # The run has scrolled to the end of a long list, and a build with no bug may have the item further up.
            look = [look_for(keys, scroll.direction) for scroll in scrolls_of(tree)[:1]]
            return "\n".join([*look, command("assertVisible", _nth(keys, tree, 0))]), None
        case "extra":
            return command("assertNotVisible", _nth(keys, tree, -1)), positions[-1]
        case "tick":
            return tick_assertion(tree, positions[0], bool(found.expected)), box_of(tree, positions[0])
        case "altered":
            return command("assertVisible", keys | {"text": literal(pattern(str(found.expected)), {})}), positions[0]
        case "tally":
            shown = listing.tally and listing.tally.read(tree)
            assert shown
            return command("assertNotVisible", literal(pattern(tree[shown[0]].text), {})), shown[0]
        case "refused":
            field = next(
                at for at, widget in enumerate(tree) if widget.has(Flag.EDITABLE) and widget.text == found.word
            )
            name = pattern(tree[field].short_id)
            state: dict[str, object] = {"id": name} if name else {"focused": True}
            return command("assertNotVisible", state | {"text": found.word}), field
    words = f".*{pattern(str(found.expected or found.word))}.*"
    return command("assertVisible", short(_nth({"text": words}, tree, 0))), next(iter(positions), None)


def _nth(keys: dict[str, object], tree: Tree, offset: int) -> dict[str, object]:
    """Names the first match that the tree lacks or, with an offset of -1, the last one that it has."""
    index = len(Selector(str(keys["text"]), str(keys.get("id", "")) or None).matches(tree)) + offset
    return keys | ({"index": index} if index > 0 else {})


def tick_assertion(tree: Tree, name: int, is_ticked: bool) -> str:
    """A box seldom has words, so this counts the boxes of the screen that are ticked."""
    box = box_of(tree, name)
    assert box is not None
    ticked = Selector(id=pattern(tree[box].short_id) or None, states=((Flag.CHECKED, True),))
    others = len(ticked.matches(tree)) - tree[box].has(Flag.CHECKED)
    keys: dict[str, object] = {"id": ticked.id} if ticked.id else {}
    keys |= {"checked": True} | ({"index": others} if others else {})
    return command("assertVisible" if is_ticked else "assertNotVisible", keys)
