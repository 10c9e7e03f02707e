"""Sums up what a sweep was shown of the app, in terms that hold in any language."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field

from droidsweep.failures.signature import signature_of
from droidsweep.gui.actions import Reset, SendIntent, Swipe, TapPoint, TypeText, WidgetAction
from droidsweep.gui.trace import Trace
from droidsweep.gui.tree import Flag
from droidsweep.screens.options import all_options
from droidsweep.screens.reader import Reader, Screen

_INPUTS = (WidgetAction, TapPoint, Swipe, TypeText)
_MOST_SCREENS = 10_000  # bounds the memory; a sweep that was shown more is judged by these

# What a login's or an error page's own surroundings come to: a welcome page, "forgot password", the terms.
_FEW_PAGES, _FEW_CONTROLS, _FEW_TEXTS = 3, 12, 8


@dataclass
class Visited:
    screens: Counter[Screen] = field(default_factory=Counter)  # with the steps that ended on each
    opened: set[str] = field(default_factory=set)  # the activities that the icon leads to, with no intent
    events: int = 0  # without the resets
    inputs: int = 0  # the events that were touches or typing
    answered: bool = False  # a touch in an opened activity had a visible result, or showed a bug


def visited_in(traces: Iterable[Trace], package: str) -> Visited:
    visited, read = Visited(), Reader()
    for trace in traces:
        page, has_intent = None, False  # the last screen that was no dialog or menu
        for step in trace.steps:
            after, is_input = read(step.after), isinstance(step.action, _INPUTS)
            has_intent = has_intent or isinstance(step.action, SendIntent)
            visited.events += not isinstance(step.action, Reset)
            visited.inputs += is_input
            if is_input and page and page.activity in visited.opened:
                bugs = (not signature_of(failure, package).device_limit for failure in step.after.failures)
                visited.answered = visited.answered or any(bugs) or _is_answer(page, after)
                visited.opened.add(after.activity)
            elif not has_intent:
                visited.opened.add(after.activity)
            if after.is_own and (after in visited.screens or len(visited.screens) < _MOST_SCREENS):
                visited.screens[after] += 1
            page = page if after.page.window else after
    return visited


def _is_answer(before: Screen, after: Screen) -> bool:
    """Another page, or other words. A dialog, a spinner and a form's complaint are no answer."""
    if after.page.window or not controls_of([before]):
        return False
    if not controls_of([after]):
        return after.activity != before.activity and bool(words_of(after))
    return after.page != before.page or (not is_form(before) and after.counts != before.counts)


def controls_of(screens: Iterable[Screen]) -> set[tuple[str, ...]]:
    """The distinct widgets that can be acted on."""
    return {
        (screen.activity, screen.tree[at].cls, screen.tree[at].resource_id, screen.tree.label(at))
        for screen in screens
        for _, at, _ in all_options(screen.tree)
        if at is not None and not screen.tree[at].cls.endswith(("WebView", "ScrollView"))
    }


def words_of(screen: Screen) -> list[str]:
    return [widget.text for widget in screen.tree if widget.text.strip() and not widget.has(Flag.EDITABLE)]


def is_form(screen: Screen) -> bool:
    return screen.tree.has_field


def has_password(screen: Screen) -> bool:
    return any(widget.has(Flag.PASSWORD) for widget in screen.tree)


def has_empty_web_page(screen: Screen) -> bool:
    """A WebView with nothing in it takes up most of the window."""
    tree = screen.tree
    return any(
        widget.cls.endswith("WebView")
        and 2 * (widget.bottom - widget.top) > tree[0].bottom - tree[0].top
        and not any(tree[inner].text or tree[inner].description for inner in tree.subtree(position)[1:])
        for position, widget in enumerate(tree)
    )


def is_much(screens: Collection[Screen], factor: int = 1) -> bool:
    """Whether they are more than a few pages, or have more than a few controls. Menus and dialogs do not count."""
    pages = [screen for screen in screens if not screen.page.window]
    places = {screen.page for screen in pages if controls_of([screen])}
    return len(places) > factor * _FEW_PAGES or len(controls_of(pages)) > factor * _FEW_CONTROLS


def shows_results(screens: Iterable[Screen]) -> bool:
    """Whether some label took many texts, as a counter's does. What a login says is no result."""
    texts: defaultdict[tuple[object, ...], set[str]] = defaultdict(set)
    for screen in screens:
        for position, widget in enumerate(() if screen.page.window or has_password(screen) else screen.tree):
            if not widget.has(Flag.EDITABLE):
                texts[screen.page, widget.resource_id, position].add(widget.text)
    return any(len(seen) > _FEW_TEXTS for seen in texts.values())
