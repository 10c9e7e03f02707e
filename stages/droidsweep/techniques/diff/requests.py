"""What two builds asked their server in one step, and where a recording stops being fair to both."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from droidsweep.flows.variables import literal
from droidsweep.flows.writing import command
from droidsweep.gui.trace import Step, Trace
from droidsweep.gui.wording import quoted
from droidsweep.http.parameters import has_unread_body, parameters_of
from droidsweep.techniques.diff.changes import Change, Kind


def while_answered_alike(old: Trace, new: Trace, aligned: Sequence[tuple[int, int]]) -> Iterator[tuple[int, int]]:
    """Once the recording has left only one build without an answer, any later difference may be the recording's."""
    old_next = new_next = 0
    for old_seq, new_seq in aligned:
        if _unanswered(*old.steps[old_next:old_seq]) != _unanswered(*new.steps[new_next:new_seq]):
            return
        yield old_seq, new_seq
        if _unanswered(old.steps[old_seq]) != _unanswered(new.steps[new_seq]):
            return
        old_next, new_next = old_seq + 1, new_seq + 1


def with_requests(on_screen: list[Change], old: Step, new: Step) -> list[Change]:
    """Another page or other data explains other requests, unless a lacking answer explains the screen."""
    if _unanswered(old) != _unanswered(new):
        return list(_changes(old, new))
    if any(change.what.is_major or change.what.is_page for change in on_screen):
        return on_screen
    return [*on_screen, *_changes(old, new)]


def in_words(change: Change) -> str:
    route, old, new = change.widget, change.old, change.new
    if route in (old, new):
        return f"it {'now' if new else 'no longer'} sends {route}"
    if old and new:
        return f"{route} has {quoted(new)} instead of {quoted(old)}"
    return f"{route} {'now' if new else 'no longer'} has {quoted(old or new)}"


def assertion(change: Change) -> str:
    keys = {"do": "assert-sent" if change.old else "assert-not-sent", "request": literal(change.widget, {})}
    text = change.old or change.new
    return command("droidsweep", keys if text == change.widget else keys | {"with": literal(text, {})})


def _unanswered(*steps: Step) -> set[str]:
    return {request.route for step in steps for request in step.after.requests if request.source == "unanswered"}


def _changes(old: Step, new: Step) -> Iterator[Change]:
    """`widget` is the route. `old` and `new` are a parameter, or the route where only one build sent it."""
    unread = {request.route for step in (old, new) for request in step.after.requests if has_unread_body(request)}
    before, after, activity = _sent(old, unread), _sent(new, unread), new.after.activity or ""
    for route in sorted(before.keys() | after.keys()):
        if route not in before or route not in after:
            was, now = route * (route in before), route * (route in after)
            yield Change(Kind.REQUEST, f"{Kind.REQUEST} {route}", activity, route, was, now)
            continue
        gone, added = (
            {name: f"{name}={value}" for name, value in sorted(ours[route] - theirs[route])}
            for ours, theirs in ((before, after), (after, before))
        )
        for name in sorted(gone.keys() | added.keys()):
            key = f"{Kind.REQUEST} {route} {name}"
            yield Change(Kind.REQUEST, key, activity, route, gone.get(name, ""), added.get(name, ""))


def _sent(step: Step, unread: set[str]) -> dict[str, set[tuple[str, str]]]:
    """The parameters, by route."""
    sent = defaultdict[str, set[tuple[str, str]]](set)
    for request in step.after.requests:
        if not request.setup:
            sent[request.route] |= parameters_of(request, in_body=request.route not in unread)
    return sent
