"""Finds the forms that may add an item, in stored traces."""

from collections import Counter
from collections.abc import Sequence
from operator import itemgetter
from typing import NamedTuple

from droidsweep.execute.ways import Way, Ways, is_plain
from droidsweep.gui import actions as a
from droidsweep.gui.trace import Observation, Step, Trace
from droidsweep.gui.tree import Flag, Tree
from droidsweep.screens.inputs import content_of
from droidsweep.screens.text import digest
from droidsweep.techniques.crud.listing import fields_in, read

_FREE_TEXT = ("text", "login")
_MOST_OPENERS = 3  # of one form


class Form(NamedTuple):
    """A form, with one of the buttons that open it."""

    id: str
    ways: Sequence[Way]
    adds_in_place: bool  # it stays open, and shows what it has added

    def is_reached(self, run: Trace) -> bool:
        return _form_on(run.steps[-1].after) == self.id


def free_fields(tree: Tree) -> list[int]:
    """Those that take any text."""
    return [position for position in fields_in(tree) if content_of(tree, position) in _FREE_TEXT]


def _form_on(seen: Observation) -> str | None:
    tree = seen.tree
    if tree is None or tree.foreign or not free_fields(tree) or any(widget.has(Flag.PASSWORD) for widget in tree):
        return None
    return digest(seen.activity, tree.floating, [(tree[at].resource_id, tree[at].hint) for at in fields_in(tree)][:2])


def _opener(before: Observation, step: Step) -> object:
    """None unless the step opens an empty form, and is aimed at no item."""
    tree, screen = step.after.tree, read(before)
    assert tree is not None
    if tree[free_fields(tree)[0]].text or read(step.after).is_settings:
        return None
    if isinstance(step.action, a.Reset):
        return step.action
    if not is_plain(step) or not isinstance(step.action, a.Tap | a.LongTap) or step.position is None:
        return None
    label = screen.general(screen.label(step.position))
    return (
        None
        if screen.is_data(step.position)
        else (screen.activity, step.action.kind, step.action.target.resource_id, label)
    )


def forms_in(traces: Sequence[Trace]) -> list[Form]:
    """Those that were seen to keep their input come first, and of those the nearest. Further buttons come later."""
    sightings: dict[str, dict[object, list[tuple[Trace, int]]]] = {}
    kept, kept_in_place = Counter[str | None](), Counter[str | None]()
    for trace in traces:
        earlier = below = None
        for seq, step in enumerate(trace.steps):
            form = _form_on(step.after)
            kept[earlier] += step.kept_input
            kept_in_place[earlier] += step.kept_input and form == earlier
            if form and form not in (earlier, below) and (opener := _opener(trace.steps[seq - 1].after, step)):
                sightings.setdefault(form, {}).setdefault(opener, []).append((trace, seq))
            earlier, below = form, below if read(step.after).page.window else form
    ways, forms = Ways(traces), []
    for form, openers in sightings.items():
        nearest = sorted(filter(None, map(ways.to, openers.values())), key=lambda found: len(found[0]))
        for turn, found in enumerate(nearest[:_MOST_OPENERS]):
            rank = turn + (not kept[form]), len(found[0])
            forms.append((rank, Form(form, found, 2 * kept_in_place[form] > kept[form])))
    return [form for _, form in sorted(forms, key=itemgetter(0))]
