"""What one broken answer must not cause: a crash, a spinner that never ends, lost input, or a write sent twice."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple
from urllib.parse import unquote_plus

from droidsweep.execute.oracle import Evidence, Severity
from droidsweep.failures.signature import signature_of
from droidsweep.flows.naming import pattern
from droidsweep.flows.variables import literal
from droidsweep.flows.writing import command
from droidsweep.gui import actions as a
from droidsweep.gui.trace import Request, Step, Trace
from droidsweep.gui.tree import Flag, Tree
from droidsweep.gui.wording import fault_in_words, quoted, short_name
from droidsweep.screens.purpose import Purpose, purpose_of
from droidsweep.screens.text import is_typed

PATIENCE_MS = 180_000  # longer than any usual timeout
BREAK_THE_FORMAT = ("null-field", "missing-field")

_NEVER_ARRIVE = ("offline", "429", "500", "portal")  # with a 401 an app may well sign out, and forget the input
_ARRIVE_UNCONFIRMED = ("timeout", "cut-body", "hold")
_LONGEST_INPUT = 200


class Strike(NamedTuple):
    """Where a fault met its request."""

    seq: int
    request: Request


@dataclass(frozen=True)
class _OneFault:
    fault: a.BreakRequest

    @property
    def severity(self) -> Severity:
        return "minor" if self.fault.fault in BREAK_THE_FORMAT else "major"

    @property
    def when(self) -> str:
        return f"when {self.fault.request} {fault_in_words(self.fault)}"

    def strike(self, trace: Trace) -> Strike | None:
        is_set = False
        for seq, step in enumerate(trace.steps):
            is_set |= step.action == self.fault
            for request in step.after.requests:
                if is_set and (request.route, request.fault) == (self.fault.request, self.fault.fault):
                    return Strike(seq, request)
        return None

    def settled(self, trace: Trace, strike: Strike) -> int | None:
        """The step at which the app has had the answer, and all the time that it could need for what follows."""
        is_held, waited = self.fault.fault == "hold", 0
        for seq, step in enumerate(trace.steps[strike.seq :], strike.seq):
            is_held &= not isinstance(step.action, a.ReleaseAnswers)
            waited = waited + step.action.duration_ms if isinstance(step.action, a.Wait) and not is_held else 0
            if any(request.source == "unanswered" for request in step.after.requests):
                return None  # that is a second fault
            if waited >= PATIENCE_MS:
                return seq if step.after.tree else None
        return None


@dataclass(frozen=True)
class CrashAfterFault(_OneFault):
    key: str  # of the failure's signature
    package: str

    def check(self, trace: Trace) -> Evidence | None:
        """If shortening shows that the fault is not needed, it is a crash like any other."""
        for seq, step in enumerate(trace.steps):
            for failure in step.after.failures:
                if (signature := signature_of(failure, self.package)).key != self.key:
                    continue
                cut, kind = trace.until(seq), "anr" if failure.kind == "anr" else "crash"
                if self.strike(cut):
                    kind = "async" if self.fault.fault in ("hold", "swap") else kind
                    return Evidence(cut, f"{signature.title}, {self.when}", kind, self.severity, failure=failure)
                if not any(request.fault for earlier in cut.steps for request in earlier.after.requests):
                    return Evidence(cut, signature.title, kind, failure=failure)
        return None


@dataclass(frozen=True)
class EndlessSpinner(_OneFault):
    widget_id: str

    def check(self, trace: Trace) -> Evidence | None:
        if not (strike := self.strike(trace)) or (seq := self.settled(trace, strike)) is None:
            return None
        last = trace.steps[seq].after
        position = spinners(last.tree).get(self.widget_id)
        if position is None or self.widget_id in spinners(trace.steps[strike.seq].before):
            return None
        name = f"The spinner #{self.widget_id}" if self.widget_id else "A spinner"
        by_id = command("assertNotVisible", {"id": pattern(self.widget_id)})
        return Evidence(
            trace.until(seq),
            f"{name} in {short_name(last.activity or '')} never ends, {self.when}",
            "functional",
            self.severity,
            f"It still shows after {PATIENCE_MS // 60_000} minutes. With the usual answer it goes.",
            assertion=by_id if self.widget_id else command("droidsweep", "assert-no-spinner"),
            position=position,
        )


@dataclass(frozen=True)
class LostInput(_OneFault):
    def check(self, trace: Trace) -> Evidence | None:
        if self.fault.fault not in _NEVER_ARRIVE or not (strike := self.strike(trace)):
            return None
        text, seq = input_in(trace.steps[strike.seq], strike.request), self.settled(trace, strike)
        if not text or seq is None or any(_followers(trace.until(seq), strike)):
            return None
        if not all(isinstance(step.action, a.Wait) for step in trace.steps[strike.seq + 1 : seq]):
            return None
        tree = trace.steps[seq].after.tree
        if not tree or tree.floating or any(text.casefold() in widget.text.casefold() for widget in tree):
            return None  # the form may be below the dialog
        return Evidence(
            trace.until(seq),
            f"What was typed in {_form_of(trace, strike)} is lost, {self.when}",
            "data-loss",
            self.severity,
            f"The server never got {quoted(text)}. The app did not send it again, and no longer shows it.",
            assertion=command("assertVisible", literal(f".*{pattern(text)}.*", {})),
        )


@dataclass(frozen=True)
class SentTwice(_OneFault):
    def check(self, trace: Trace) -> Evidence | None:
        if self.fault.fault not in _ARRIVE_UNCONFIRMED or not (strike := self.strike(trace)):
            return None
        first = trace.steps[strike.seq]
        if not is_submission(first, strike.request):
            return None
        text = input_in(first, strike.request)
        for seq, request in _followers(trace, strike):
            between = [step.action for step in trace.steps[strike.seq + 1 : seq + 1]]
            # Once the user has seen the request fail, to send it again is the user's choice.
            allowed = (a.TapPoint, a.Rotate) if self.fault.fault == "hold" else (a.Wait,)
            is_same = request.body == strike.request.body or (text and _holds(request.body, text))
            if is_same and all(isinstance(action, allowed) for action in between):
                cause = "A second tap" if any(isinstance(action, a.TapPoint) for action in between) else "The app"
                return Evidence(
                    trace.until(seq),
                    f"{_form_of(trace, strike)} sends a write twice, {self.when}",
                    "functional",
                    self.severity,
                    f"The server has had the first. {cause} sends it again, with no Idempotency-Key.",
                    assertion=command("droidsweep", {"do": "assert-sent-once", "request": literal(request.route, {})}),
                )
        return None


def spinners(tree: Tree | None) -> dict[str, int]:
    """The position of each, by its id."""
    shown = () if tree is None or tree.foreign else enumerate(tree)
    return {widget.short_id: position for position, widget in shown if widget.is_progress_bar}


def input_in(step: Step, request: Request) -> str:
    """The longest text that the user typed on that screen and that the request's body holds. A login has none."""
    if (tree := step.before) is None or any(widget.has(Flag.PASSWORD) for widget in tree):
        return ""
    texts = (widget.text.strip() for widget in tree if widget.has(Flag.EDITABLE) and is_typed(tree, widget.text))
    sent = (text for text in texts if len(text) <= _LONGEST_INPUT and text.isprintable() and _holds(request.body, text))
    return max(sent, key=len, default="")


def is_submission(step: Step, request: Request) -> bool:
    """Whether the user sent off a form, by a request that does its work again if it is repeated."""
    if request.repeatable or step.before is None or any(widget.has(Flag.PASSWORD) for widget in step.before):
        return False
    purpose = purpose_of(step.before, step.position) if step.position is not None else 0
    return bool(purpose & Purpose.SUBMIT or (input_in(step, request) and not purpose & Purpose.CONTINUE))


def _holds(body: str, text: str) -> bool:
    return any(form in body for form in (text, json.dumps(text)[1:-1])) or text in unquote_plus(body)


def _followers(trace: Trace, strike: Strike) -> Iterator[tuple[int, Request]]:
    """The later requests of the same route."""
    is_past = False
    for seq, step in enumerate(trace.steps[strike.seq :], strike.seq):
        for request in step.after.requests:
            if is_past and request.route == strike.request.route:
                yield seq, request
            is_past |= request is strike.request


def _form_of(trace: Trace, strike: Strike) -> str:
    return short_name(trace.steps[strike.seq - 1].after.activity or "the app")
