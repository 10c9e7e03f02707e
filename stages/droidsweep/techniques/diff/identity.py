"""When two sightings are one finding: its id, and the signs of a common cause."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from droidsweep.gui.actions import Scroll
from droidsweep.gui.trace import Step
from droidsweep.gui.tree import Tree
from droidsweep.screens.options import option_taken
from droidsweep.screens.text import TYPED, digest, is_typed
from droidsweep.techniques.diff.changed_code import ChangedCode
from droidsweep.techniques.diff.changes import Change, Kind, page_name
from droidsweep.techniques.diff.matching import shown, without_times
from droidsweep.techniques.diff.pairs import Pair, Sighting

_REDESIGN = 8  # so many changes on one screen are one
_SENTENCE = 5  # words


def sorts_of(found: Sighting) -> Iterator[Sighting]:
    """One for each sort of change in it. Wrong data, a missing button and new words seldom have one cause.

    But buttons come and go with the user's data, and a text that is wrong in two places is wrong for one reason.
    """
    if len(found.changes) >= _REDESIGN:
        yield found
        return
    apart = () if any(change.alters_data for change in found.changes) else (Kind.ACTION_GONE,)
    wrong = {text for change in found.changes if change.what.is_of_data for text in (change.old, change.new)} - {""}
    sorts = defaultdict(list)
    for change in found.changes:
        is_wrong = not wrong.isdisjoint((change.old, change.new))
        sorts[is_wrong or change.what.is_major, not is_wrong and change.what in apart].append(change)
    yield from (found._replace(changes=changes) for changes in sorts.values())


def explains(pair: Pair, earlier: Sighting, later: Sighting) -> bool:
    """Other input explains all data after it, a redesign the rest of its activity, and an order which rows are in view.

    A redesign excuses no dead button and no lost input. Any change explains why a scroll seems to lead elsewhere.
    """
    first = later.changes[0]
    between = pair.new.steps[earlier.new_seq + 1 : later.new_seq + 1]
    if first.what.is_page and all(isinstance(step.action, Scroll) for step in between):
        return True
    if first.what.is_of_data and any(change.alters_data for change in earlier.changes):
        return True
    here = [change for change in earlier.changes if change.activity == first.activity]
    is_reordered = any(change.what.is_order and change.widget == first.widget for change in here)
    return is_reordered or (len(here) >= _REDESIGN and not first.is_telling)


def finding_id(pair: Pair, found: Sighting) -> str:
    """It covers the old and the new value, so that accepting one change does not accept the next one there."""
    trees = shown(pair.old.steps[found.old_seq].after).tree, shown(pair.new.steps[found.new_seq].after).tree
    parts = {(change.key, *_values(change, trees)) for change in found.changes}
    return digest(pair.technique, sorted(parts))


def _values(change: Change, trees: Sequence[Tree]) -> Sequence[str]:
    """Without what was typed, which is another text in each sweep, and without times unless they are the change."""
    texts = without_times(change.old), without_times(change.new)
    if texts[0] == texts[1]:
        return change.old, change.new
    is_input = list(map(is_typed, trees, texts))
    if all(is_input) and (shared := set(texts[0].split()) & set(texts[1].split())):
        return [" ".join(word for word in text.split() if word not in shared) for text in texts]
    return [TYPED if typed or change.what is Kind.DEAD else text for typed, text in zip(is_input, texts, strict=True)]


def preconditions_of(pair: Pair, earlier: Sequence[Sighting], found: Sighting) -> frozenset[str]:
    """In a shortest run, a step that stays on its page is there for the state that it sets.

    Two changes of one kind that need a state which the builds show differently have that as their cause.
    """
    steps, what = pair.new.steps, found.changes[0].what
    pages = {
        each.new_seq: {shown(step.after).screen.page for step in steps[each.new_seq - 1 :][:2]} for each in earlier
    }
    staying = (each for each in earlier if 0 < each.new_seq < found.new_seq and len(pages[each.new_seq]) == 1)
    return frozenset(f"{what} after {change.activity} {change.widget}" for each in staying for change in each.changes)


def _trigger(steps: Sequence[Step]) -> str | None:
    """Names the last step, if that was on a button of its own or on any row of the user's."""
    if (position := steps[-1].position) is None:
        return None
    before = shown(steps[-2].after)
    is_in_list = before.screen.items[position] is not None
    target = "row" if before.is_data(position) else "" if is_in_list else before.tree[position].short_id
    dialog = page_name(before) if before.window else ""
    return f"{before.activity} {dialog} {steps[-1].action.kind} {target}" if target else None


def _menu(steps: Sequence[Step]) -> str | None:
    """Names the popup at the end by the page under it, and by the key or the press on a row that opened it."""
    opened = max((seq for seq, step in enumerate(steps) if shown(step.after).window != "popup"), default=None)
    if opened is None or not all(isinstance(step.action, Scroll) for step in steps[opened + 2 :]):
        return None
    page, opener = shown(steps[opened].after).screen.page, steps[opened + 1]
    name = _trigger(steps[: opened + 2]) or option_taken(opener).argument
    return f"{page.activity} {page.tabs} {name}" if name else None


def _is_sentence(text: str) -> bool:
    """It is too long to stand in two places by chance."""
    return len(text.split()) >= _SENTENCE


def _edit(change: Change) -> str:
    """Only the words that differ, unless those are bare figures, which unrelated values may share."""
    old, new = change.old.split(), change.new.split()
    words = " → ".join(" ".join(word for word in own if word not in other) for own, other in ((old, new), (new, old)))
    return words if any(map(str.isalpha, words)) else f"{change.old} → {change.new}"


def causes_of(code: ChangedCode, pair: Pair, found: Sighting) -> frozenset[str]:
    """Two sightings that share one of these have one cause: the widget, the value, or the changed code."""
    first, steps = found.changes[0], pair.new.steps[: found.new_seq + 1]
    keys = {change.key if change.what.is_order else change.subject for change in found.changes}
    if trigger := _trigger(steps):
        keys |= {f"{trigger} {change.activity} {change.widget}" for change in found.changes}
    keys |= {_edit(c) for c in found.changes if c.old and c.new and c.what is Kind.VALUE}
    worded = (c for c in found.changes if not (c.what.is_page or c.state or c.is_of_input or c.what is Kind.REQUEST))
    keys |= {f"{side} {text}" for c in worded for side, text in (("was", c.old), ("is", c.new)) if _is_sentence(text)}
    if shown(steps[-1].after).window == "popup":
        if not (first.what.is_of_data or first.what.is_page or first.what is Kind.REQUEST) and (menu := _menu(steps)):
            keys.add(f"entries {first.what.is_major} {menu}")
        states = (change for change in found.changes if change.what is Kind.STATE)
        keys |= {f"popup {change.subject.partition(' ')[2]} {change.new}" for change in states}  # in any activity
    if first.what.is_page and steps[1:]:
        taken = option_taken(steps[-1])
        keys.add(f"{steps[-2].after.activity} {taken.kind} {taken.argument} {first.widget}".casefold())
    methods = code.entered(steps)
    if len(methods) == 1 and methods[0].edits == 1 and (first.what.is_major or code.only_methods_changed):
        keys.add(methods[0].name)
    if pair.upgrade_seq is not None and (at_launch := code.entered([pair.new.steps[pair.upgrade_seq]])):
        keys.add(f"migration {sorted({method.name for method in at_launch})}")
    return frozenset(f"{pair.technique} {key}" for key in keys)
