"""Tries the app's own constants in a form that turned our text down, and remembers those that opened a way."""

from collections.abc import Callable, Iterable
from random import Random

from droidsweep.ape.forms import Form, form_of
from droidsweep.ape.screen import Screen, Subject
from droidsweep.gui.actions import SetText, Tap
from droidsweep.gui.trace import Step

ComparedIn = Callable[[Iterable[int]], list[str]]  # see `constants`

MAX_TRIALS = 6  # of one form
_KEY_RATE = 0.7


class Clues:
    def __init__(self, compared_in: ComparedIn, rng: Random) -> None:
        self._compared_in = compared_in
        self._rng = rng
        self._methods: set[int] = set()
        self._pages: set[str] = set()
        self._texts: dict[Form, list[str]] = {}  # by form
        self._tried: dict[Form, int] = {}
        self._trial: dict[Subject, str] = {}  # the one under way
        self._keys: dict[Subject, str] = {}
        self._passed: set[Subject] = set()  # the fields of forms that took our own text, and so need no key
        self._has_typed = False

    def observe(self, step: Step, source: Screen | None, target: Screen | None) -> None:
        fresh = [method for method in step.after.methods if method not in self._methods]
        self._methods.update(fresh)
        is_new_page = target is not None and target.page not in self._pages
        self._pages.add(target.page if target else "")
        is_typing = isinstance(step.action, SetText)
        was_entered, self._has_typed = is_typing or self._has_typed, is_typing
        if was_entered and isinstance(step.action, Tap) and source and target and not _may_be_refusal(source, target):
            self._passed.update(() if self._trial or self._keys.keys() & form_of(source) else form_of(source))
        if fresh or is_new_page:
            self._keys.update({field: text for field, text in self._trial.items() if field not in self._passed})
        if not is_typing:
            self._trial = {}
        if fresh and was_entered and source and target and _may_be_refusal(source, target):
            texts = self._texts.setdefault(form_of(source), [])
            texts += [text for text in self._compared_in(fresh) if text not in texts]

    def begin_trial(self, screen: Screen) -> bool:
        """Whether there is one left for this form. Each constant has its turn in the first field."""
        if not screen.content.fields:
            return False
        form = form_of(screen)
        texts, tried = self._texts.get(form, []), self._tried.get(form, 0)
        if tried >= min(len(texts), MAX_TRIALS):
            return False
        self._tried[form] = tried + 1
        fields = map(screen.subject, screen.content.fields)
        self._trial = {field: texts[(tried + index) % len(texts)] for index, field in enumerate(fields)}
        return True

    def text_for(self, field: Subject) -> str | None:
        """In place of a valid text."""
        if field in self._trial:
            return self._trial[field]
        return self._keys[field] if field in self._keys and self._rng.random() < _KEY_RATE else None


def _may_be_refusal(source: Screen, target: Screen) -> bool:
    has_closed = source.content.title and not target.content.title
    return source.activity == target.activity and not has_closed
