"""Writes a learned operation as a rule: a flow with no launch, whose first assertions say where it applies."""

import re

from droidsweep.apk.app import App
from droidsweep.flows.export import Exporter
from droidsweep.flows.naming import pattern
from droidsweep.flows.variables import literal
from droidsweep.flows.writing import command, comment_lines, scalar, short
from droidsweep.gui import actions as a
from droidsweep.gui.trace import Trace
from droidsweep.gui.tree import Tree
from droidsweep.gui.wording import short_name
from droidsweep.screens.text import TYPED
from droidsweep.techniques.crud import names
from droidsweep.techniques.crud.listing import Listing, read
from droidsweep.techniques.crud.model import Model
from droidsweep.techniques.crud.operations import Done
from droidsweep.techniques.crud.oracle import item_keys, look_for, tick_assertion

# A reproducer's comments tie each step to the widget that it was recorded on. A rule must hold on any screen.
_MARK = re.compile(r"  # ((field )?was \[[^#\[\n]*\]|for Maestro|at [-0-9, ]+ of [0-9]+x[0-9]+)$", re.MULTILINE)
_MEANINGS = {
    "create": "a new item is listed",
    "edit": "an edit renames that item alone",
    "delete": "a deleted item is gone, and no other",
    "tick": "a tap ticks an item",
    "cancel": "these steps change no item",
    "read": "an item opens with its own name",
    "search": "search finds an item by the start of its name",
}


def rule_of(app: App, listing: Listing, trace: Trace, model: Model, done: Done) -> str:
    """The model has followed the trace, and `done` is the last operation before its restart."""
    kind, first, exporter = done.operation.kind, model.done[0].first, Exporter(trace, {})
    lines = comment_lines(f"In {short_name(listing.activity)}, {_MEANINGS[kind]}. Learned by droidsweep.")
    lines += [f"appId: {scalar(literal(app.package, {}))}", "---"]
    lines += _precondition(trace, exporter, first)
    lines += [command("assertNotVisible", f".*{word}.*") for word in model.items]
    if any(gesture.role == "row" or gesture.kind == a.Swipe.kind for gesture in done.operation.gestures):
        lines += _only_if_empty(listing, trace.steps[first].before, trace.steps[done.first].before)
    for seq in range(first, done.last + 1):
        lines += (
            []
            if isinstance(trace.steps[seq].action, a.Wait)
            else [_MARK.sub("", text) for text in exporter.commands(seq)]
        )
    return "\n".join([*lines, *_postcondition(listing, trace, model, done)]) + "\n"


def _precondition(trace: Trace, exporter: Exporter, first: int) -> list[str]:
    screen = read(trace.steps[first - 1].after)
    is_fixed = screen.title and screen.general(screen.title) == screen.title != TYPED
    lines = [command("assertVisible", literal(pattern(screen.title), {}))] if is_fixed else []
    lines += [
        command("assertVisible", {"text": literal(pattern(tab), {}), "selected": True}) for tab in screen.page.tabs
    ]
    keys = exporter.target(first)[0] if trace.steps[first].position is not None else {}
    return lines + [command("assertVisible", short(keys))] * bool(keys and "point" not in keys)


def _only_if_empty(listing: Listing, empty: Tree | None, filled: Tree | None) -> list[str]:
    """A flow names a row's button by its place, which is right only if the list has no other rows."""
    assert empty and filled and listing.slot
    if listing.slot.id and all(widget.resource_id != listing.slot.id for widget in empty):
        return [command("assertNotVisible", {"id": item_keys(listing, "")["id"]})]
    notices = [widget.text for widget in empty if widget.text and all(widget.text != other.text for other in filled)]
    warning = [
        "# It aims at a row by its place, so it holds only while the list has no items but those it starts with."
    ]
    return [command("assertVisible", literal(pattern(text), {})) for text in notices[:1]] or warning


def _postcondition(listing: Listing, trace: Trace, model: Model, done: Done) -> list[str]:
    if done.operation.kind in ("read", "search"):
        return [command("assertVisible", f".*{done.item or _sought(model, done)}.*")]
    lines, tree = [], trace.steps[done.last].after.tree
    for word, count in model.items.items():
        keys = item_keys(listing, word)
        lines += (
            [look_for(keys, "down"), command("assertVisible", keys)] if count else [command("assertNotVisible", keys)]
        )
    if done.operation.kind == "tick" and tree and (positions := listing.positions(tree, done.item)):
        lines.append(tick_assertion(tree, positions[0], listing.survey([trace.steps[done.last]]).ticks[done.item]))
    return lines


def _sought(model: Model, done: Done) -> str:
    return next(word for word in model.items if names.query(word) == done.name)
