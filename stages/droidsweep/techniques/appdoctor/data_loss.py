"""Beyond the paper: compares the screen before and after the activity is made again.

Precision comes first. Screens are compared only in one orientation, and a value counts as lost only if the user's own
step put it there and it then went back to what it was.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import partial
from typing import Self

from droidsweep.base.heuristics import heuristic
from droidsweep.execute.oracle import Evidence, Severity
from droidsweep.flows.assertions import assert_shown
from droidsweep.gui import actions as a
from droidsweep.gui.numbers import plain_numbers
from droidsweep.gui.trace import Step, Trace
from droidsweep.gui.tree import Flag, Tree, Widget
from droidsweep.screens.text import digest, is_typed, without_numbers
from droidsweep.techniques.appdoctor.values import Name, Value, name_in_words, values

DISTURBANCES = (a.Rotate, a.Relaunch, a.ProcessDeath, a.Kill)
_ENTRIES = (a.WidgetAction, a.TapPoint, a.TypeText, a.EraseText)
_MAX_SHOWN = 40

loss_id = partial(digest, spell=ascii)  # as in the ids that are stored

OTHER_ACTIVITY = heuristic("data-loss.other-activity", "An app that moves on, as to a lock screen, loses nothing.")
NOT_ENTERED = heuristic("data-loss.not-entered", "A value that no step of the user's put there may change.")
SHOWN_ELSEWHERE = heuristic("data-loss.shown-elsewhere", "Text that is now shown in another place was saved.")
OUT_OF_SIGHT = heuristic("data-loss.out-of-sight", "A widget that is gone, while its form is not, may be out of sight.")
NEW_VALUE = heuristic("data-loss.new-value", "A value that the widget never held before is the app's own doing.")
SEARCH_DIALOG = heuristic("data-loss.search-dialog", "Android's own search dialog may close.")
MAY_CLOSE = heuristic("data-loss.may-close", "A menu, message or greeting with nothing entered may close.")


class Cause(IntEnum):
    """The most common first."""

    ROTATION = 0
    RELAUNCH = 1
    PROCESS_DEATH = 2

    @property
    def words(self) -> str:
        return ("rotation", "relaunch", "process death")[self]


class Input(IntEnum):
    """What the user had entered. Losing a later one is worse."""

    NONE = 0
    CHOICE = 1
    TEXT = 2


_WHAT_WAS_DONE = {
    Cause.ROTATION: "the device was turned and turned back",
    Cause.RELAUNCH: "the activity was made again from its saved state",
    Cause.PROCESS_DEATH: "the system ended the process in the background and the user came back",
}


@dataclass(frozen=True)
class Loss:
    key: str  # finds it in a replay: one for each widget, whatever the cause and the data
    container: str  # the field, or the dialog with all that is in it; also differs between the pages of one activity
    seq: int  # of the step after which it was gone
    cause: Cause
    title: str
    evidence: str
    assertion: str  # a flow command that held before, and fails now
    what: str  # the start of the title
    place: str  # the same for one widget in every language
    input: Input

    @property
    def finding(self) -> str:
        """Its id. A loss that only a process death causes needs another fix, so it is another finding."""
        return loss_id(self.container, "death") if self.cause is Cause.PROCESS_DEATH else self.container

    @property
    def severity(self) -> Severity:
        return "major" if self.input else "minor"


@dataclass(frozen=True)
class LossOracle:
    key: str
    cause: Cause
    remark: str = ""  # added to the evidence
    of_input: bool = False  # an empty dialog does not show it

    @classmethod
    def parse(cls, text: str, *, of_input: bool = False) -> Self:
        key, cause, *remark = text.split(maxsplit=2)
        return cls(key, Cause(int(cause)), "".join(remark), of_input)

    def check(self, trace: Trace) -> Evidence | None:
        for loss in losses(trace):
            if (loss.key, loss.cause) == (self.key, self.cause) and (loss.input or not self.of_input):
                explanation = f"{loss.evidence} {self.remark}".strip()
                cut = trace.until(loss.seq)
                return Evidence(cut, loss.title, "data-loss", loss.severity, explanation, assertion=loss.assertion)
        return None


def losses(trace: Trace) -> Iterator[Loss]:
    for first, seq, cause in _disturbances(trace.steps):
        before, after = trace.steps[first - 1].after, trace.steps[seq].after
        if before.tree and after.tree and after.settled and (before.activity == after.activity or not OTHER_ACTIVITY):
            comparison = _Comparison(trace.steps[:first], before.tree, after.tree, seq, cause)
            yield from comparison.losses()


def _disturbances(steps: Sequence[Step]) -> Iterator[tuple[int, int, Cause]]:
    """The first and the last step of each."""
    held = ["portrait"]  # after each step
    for seq, step in enumerate(steps[1:], 1):
        held.append(step.action.orientation if isinstance(step.action, a.Rotate) else held[-1])
        if isinstance(step.action, a.Relaunch):
            yield seq, seq, Cause.RELAUNCH
        elif isinstance(step.action, a.ProcessDeath):
            yield seq, seq, Cause.PROCESS_DEATH
        elif isinstance(step.action, a.Launch) and isinstance(steps[seq - 1].action, a.Kill):  # as a flow says it
            yield seq - 1, seq, Cause.PROCESS_DEATH
        elif seq > 1 and held[seq - 2] == held[seq] != held[seq - 1]:
            yield seq - 1, seq, Cause.ROTATION


@dataclass
class _Comparison:
    history: Sequence[Step]
    before: Tree
    after: Tree
    seq: int
    cause: Cause

    @property
    def _activity(self) -> str:
        return self.history[-1].after.activity or ""

    def losses(self) -> Iterator[Loss]:
        if self.before == self.after or self.before.foreign or self.after.foreign:
            return
        if self.before.floating and not self.after.floating:
            yield from self._lost_dialog()
        elif self.before.floating == self.after.floating:
            lost = [(name, value) for name, value in values(self.before).items() if self._is_lost(name, value)]
            # Choosing one of a group clears another, which is the same loss.
            gained = {name.kind for name, value in lost if value.held}
            for name, value in lost:
                if value.held or name.kind not in gained:
                    yield from self._lost_value(name, value)

    def _is_lost(self, name: Name, value: Value) -> bool:
        now = values(self.after).get(name)
        if (now and _is_same(now.held, value.held)) or not (value.held or name.kind == "check"):
            return False
        if not (earlier := self._replaced_by_user(name, value)) and NOT_ENTERED:
            return False
        if name.kind == "text" and self._is_still_shown(value.held, now) and SHOWN_ELSEWHERE:
            return False
        if now is None:
            return (name.kind == "text" and self._has_vanished(value.position)) or not OUT_OF_SIGHT
        return now.held in earlier or not now.held or not NEW_VALUE

    def _replaced_by_user(self, name: Name, value: Value) -> set[str]:
        """What it held during this stay in the activity, if it was a user's step that gave it its value."""
        earlier: set[str] = set()
        following = self.history[-1]
        for step in reversed(self.history[:-1]):
            if step.after.activity != self._activity or step.after.tree is None:
                break
            seen = values(step.after.tree).get(name)
            if seen and seen.held != value.held:
                if not earlier and not isinstance(following.action, _ENTRIES):
                    break
                earlier.add(seen.held)
            following = step
        return earlier

    def _is_still_shown(self, text: str, now: Value | None) -> bool:
        """Whether another widget now shows the text."""
        text = plain_numbers(text.strip())
        count = [sum(text in plain_numbers(widget.text) for widget in tree) for tree in (self.before, self.after)]
        return count[1] >= count[0] or (now is None and count[1] > 0)

    def _has_vanished(self, position: int) -> bool:
        """Whether the field's whole form is gone, and not just scrolled away, locked or inside a web page."""
        if any(widget.has(Flag.EDITABLE) or widget.cls.endswith("WebView") for widget in self.after):
            return False
        scrollers = [self.before[p] for p in self.before.ancestors(position) if self.before[p].has(Flag.SCROLLABLE)]
        remaining = {(widget.cls, widget.resource_id) for widget in self.after}
        return not any((scroller.cls, scroller.resource_id) in remaining for scroller in scrollers)

    def _lost_value(self, name: Name, value: Value) -> Iterator[Loss]:
        widget, now = self.before[value.position], values(self.after).get(name)
        words = name_in_words(self.before, value.position)
        called = _quoted(words) if words else f"#{widget.short_id}" if widget.short_id else f"the {widget.short_class}"
        if name.kind == "text":
            what = f"Text typed into {called}"
            change = f"held {_quoted(value.held)}, and {_afterwards(now)}"
        elif widget.cls.endswith("Spinner"):
            what = f"The choice in {called}"
            change = f"showed {_quoted(value.held)}, and {_afterwards(now)}"
        else:
            what, state = f"The {name.kind} of {called}", "checked" if name.kind == "check" else "selected"
            change = f"was {state}, and then was not" if value.held else f"was not {state}, and then was"
        # The rows of a list are one widget, and so are the members of a group.
        is_one_of_many = name.kind != "text" and (value.in_list or name.kind == "selection" or "Radio" in name.cls)
        if is_one_of_many and not widget.cls.endswith("Spinner"):
            identity = (name.cls, self.before[widget.parent].short_id)
        else:
            identity = (name.resource_id.rpartition(":id/")[2], without_numbers(name.label))
        position = _shown_text(self.before, value.position) if name.kind == "selection" else value.position
        key = loss_id(self._activity, (name.kind, *identity))
        layout = [self.before.path(other.position) for other in values(self.before).values()]
        place = loss_id(self._activity, name.kind, name.cls, self.before.path(value.position), layout)
        container = self._dialog()[2] if self.before.floating else self._on_page(key, value.position)
        entered = Input.TEXT if name.kind == "text" else Input.CHOICE
        yield from self._loss(key, container, what, f"It {change}.", position, place, entered, name.kind)

    def _on_page(self, key: str, position: int) -> str:
        """Two pages of one activity may use one id for a field, but seldom also for the layout around it."""
        around = (self.before[above].resource_id for above in self.before.ancestors(position))
        name = next((name for name in around if name and not name.startswith("android:")), "")
        return loss_id(key, name.rpartition(":id/")[2]) if name else key

    def _lost_dialog(self) -> Iterator[Loss]:
        """After a process death, any dialog with nothing entered may close."""
        tree = self.before
        if any(w.resource_id == "android:id/search_view" for w in tree) and SEARCH_DIALOG:
            return
        buttons, fields, texts = _parts(tree)
        entered = {name: v.held for name, v in values(tree).items() if self._is_entered(name, v)}
        typed = max((held for name, held in entered.items() if name.kind == "text"), default="")
        is_greeting = all(step.after.tree and step.after.tree.floating for step in self.history)
        may_close = is_greeting or self.cause is Cause.PROCESS_DEATH or not (fields or len(buttons) > 1)
        if may_close and not (typed or (entered and buttons)) and MAY_CLOSE:
            return
        title, key, container = self._dialog()
        change = "It was gone afterwards" + (f", with the text {_quoted(typed)}." if typed else ".")
        what = f"The dialog {_quoted(title)}".removesuffix(' ""')
        lost = Input.TEXT if typed else Input.CHOICE if entered else Input.NONE
        for position in (*([] if _picker(tree) else texts), *buttons, *fields):
            for loss in self._loss(key, container, what, change, position, container, lost):
                yield loss
                return

    def _is_entered(self, name: Name, value: Value) -> bool:
        return bool((value.held or name.kind == "check") and self._replaced_by_user(name, value))

    def _dialog(self) -> tuple[str, str, str]:
        """The title, key and container of the open dialog. Only the key depends on which buttons are enabled."""
        tree = self.before
        buttons, fields, texts = _parts(tree)
        title = _picker(tree) or (tree[texts[0]].text if texts else "")
        own_title = "" if self._is_data(title) else without_numbers(title)

        def named_by(buttons: Sequence[int]) -> str:
            labels = sorted({without_numbers(tree.label(p)) for p in buttons[-3:]})
            identity = ("dialog", own_title, labels, sorted({tree[p].short_id for p in fields}))
            return loss_id(self._activity, identity)

        return title, named_by([p for p in buttons if tree[p].has(Flag.ENABLED)]), named_by(buttons)

    def _is_data(self, title: str) -> bool:
        """A title such as "Delete Rice?" names a row or an item that the screen below it shows."""
        below = (tree for step in reversed(self.history) if (tree := step.after.tree) and not tree.floating)
        words = (widget.text for widget in next(below, Tree(())) if not widget.cls.endswith("Button"))
        return is_typed(self.before, title) or any(len(text) > 2 and text != title and text in title for text in words)

    def _loss(
        self,
        key: str,
        container: str,
        what: str,
        change: str,
        position: int,
        place: str,
        entered: Input,
        kind: str = "",
    ) -> Iterator[Loss]:
        """None if no assertion tells the two screens apart: a report must come with a flow that fails."""
        state = {"check": Flag.CHECKED, "selection": Flag.SELECTED}.get(kind, 0)
        if assertion := assert_shown(self.before, position, state, unlike=self.after):
            what = f"{what} in {self._activity.rpartition('.')[2]}"
            title = f"{what} is lost on {self.cause.words}"
            evidence = f"The screen was compared before and after {_WHAT_WAS_DONE[self.cause]}. {change}"
            yield Loss(key, container, self.seq, self.cause, title, evidence, assertion, what, place, entered)


def _is_same(one: str, other: str) -> bool:
    return plain_numbers(one).casefold().split() == plain_numbers(other).casefold().split()


def _parts(dialog: Tree) -> tuple[list[int], list[int], list[int]]:
    """Its buttons, its fields and its texts. A bare number is a date or a count, and comes last."""
    buttons = [p for p, widget in enumerate(dialog) if _is_button(widget)]
    fields = [p for p, widget in enumerate(dialog) if widget.has(Flag.EDITABLE)]
    texts = [p for p, widget in enumerate(dialog) if widget.text.strip() and not widget.has(Flag.EDITABLE)]
    return buttons, fields, sorted(texts, key=lambda p: not without_numbers(dialog[p].text))


def _picker(dialog: Tree) -> str:
    return next((widget.short_class for widget in dialog if widget.cls.endswith(("DatePicker", "TimePicker"))), "")


def _is_button(widget: Widget) -> bool:
    return widget.cls.endswith("Button") and not widget.has(Flag.CHECKABLE) and "Image" not in widget.cls


def _shown_text(tree: Tree, position: int) -> int:
    """A spinner's choice is the text inside it."""
    if tree[position].cls.endswith("Spinner"):
        return next((inner for inner in tree.subtree(position) if tree[inner].text), position)
    return position


def _afterwards(now: Value | None) -> str:
    if now is None:
        return "then was gone"
    return f"then {_quoted(now.held)}" if now.held else "then nothing"


def _quoted(text: str) -> str:
    line = "".join(character if character.isprintable() else " " for character in text[:_MAX_SHOWN]).strip()
    return f'"{line}{"…" if len(text) > _MAX_SHOWN else ""}"'
