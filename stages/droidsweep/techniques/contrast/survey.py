"""Genie's GUI transitional model (3.2), mined from any traces. Odin finds its way by it too."""

from collections.abc import Iterable
from functools import lru_cache

from droidsweep.execute.scenario import Move
from droidsweep.gui import actions as a
from droidsweep.screens.inputs import Style, style_of
from droidsweep.screens.reader import Screen
from droidsweep.screens.text import digest
from droidsweep.techniques.contrast.page_graph import Link, PageGraph
from droidsweep.techniques.contrast.roles import Role
from droidsweep.techniques.contrast.run import Run

_MOST_FIELDS = 3
_PLAIN_KEYS = ("back", "menu", "enter")


@lru_cache(maxsize=20_000)
def state_of(screen: Screen) -> str:
    """Equivalent_with (definition 1): the same set of view types, where a type has an id and a description.

    Departure: the page and its controls count too, since Compose gives its views neither types nor ids.
    """
    types = {
        (
            widget.cls,
            widget.resource_id,
            "" if screen.items[position] is not None else screen.general(widget.description),
        )
        for position, widget in enumerate(screen.tree)
        if not widget.short_id.startswith("snackbar_")
    }
    return digest(screen.page, sorted(screen.controls), sorted(types))


def survey(runs: Iterable[Run]) -> PageGraph:
    """Events that differ only in their row or text are one edge (4.2).

    Departure: an event that follows typing is an edge of its own, which holds that typing. Else no loop fills a form.
    """
    screens: dict[str, Screen] = {}
    links: dict[tuple[str, str, str], Link] = {}
    for run in runs:
        states = [state_of(screen) for screen in run.screens]
        for state, screen in zip(states, run.screens, strict=True):
            screens.setdefault(state, screen)
        typed: dict[tuple[int, ...], dict[str, int]] = {}  # for each open page, the last move on each field
        for index in range(len(run)):
            role = run.roles[index]
            if run.trace.steps[index + 1].after.failures:
                break
            if run.came_from[index] is None:
                typed[run.below[index]] = {}
            fields, action = typed[run.below[index]], run.trace.steps[index + 1].action
            before, after = run.screens[index : index + 2]
            if before.page == after.page and before.counts == after.counts:
                role = Role.IDLE  # whatever it did, a test cannot see it
            position = run.position(index)
            is_on_form = position is None or not before.is_data(position)
            submits = role in (Role.COMMIT, Role.CANCEL, Role.LEAVE) or (role is Role.OPEN and after.page.window == "")
            filling = sorted(fields.values())[-_MOST_FIELDS:] if submits and is_on_form else []
            is_plain = all(_is_deliberate(run.trace.steps[at + 1].action) for at in (*filling, index))
            event = run.events[index] + (", filled in" if filling else "") + ("" if is_plain else ", oddly")
            key = states[index], event, states[index + 1]
            if key not in links or (links[key].role is Role.IDLE and role is not Role.IDLE):
                closes = run.came_from[index + 1] not in (None, index)
                moves: list[Move] = [run.move(at) for at in (*filling, index)] if is_plain else []
                links[key] = Link(*key, links[key].count if key in links else 0, role, closes, False, tuple(moves))
            links[key].count += 1
            if (earlier := run.came_from[index + 1]) is not None and role is not Role.SCROLL:
                is_its_doing = role in (Role.COMMIT, Role.ENTER) or bool(filling)
                links[key].affects_items |= is_its_doing and run.screens[earlier].data != after.data
            if isinstance(action, a.SetText):
                fields[run.events[index]] = index
            elif role is Role.COMMIT:
                fields.clear()
    return PageGraph(screens, links.values())


def _is_deliberate(action: a.Action) -> bool:
    """What a user does on purpose, with text that the app should take."""
    match action:
        case a.SetText(text=text):
            return style_of(text) is Style.VALID
        case a.Tap(hasty=hasty):
            return not hasty
        case a.PressKey(key):
            return key in _PLAIN_KEYS
        case a.Swipe(x1=x1):
            return x1 <= 1  # it opens a drawer
    return isinstance(action, a.LongTap | a.Scroll | a.MoveSeekBar | a.SetNumber | a.Launch)
