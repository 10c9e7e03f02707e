"""Tries the app's own constants in a form that turned our text down, and remembers those that opened a way."""

from collections.abc import Callable, Iterable
from random import Random

from droidsweep.ape.screen import Screen, Subject
from droidsweep.gui.actions import SetText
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
        self._texts: dict[frozenset[Subject], list[str]] = {}  # by form
        self._tried: dict[frozenset[Subject], int] = {}
        self._trial: dict[Subject, str] = {}  # the one under way
        self._keys: dict[Subject, str] = {}
        self._has_typed = False

    def observe(self, step: Step, source: Screen | None, target: Screen | None) -> None:
        fresh = [method for method in step.after.methods if method not in self._methods]
        self._methods.update(fresh)
        is_new_page = target is not None and target.page not in self._pages
        self._pages.add(target.page if target else "")
        is_typing = isinstance(step.action, SetText)
        was_entered, self._has_typed = is_typing or self._has_typed, is_typing
        if self._trial and (fresh or is_new_page):
            self._keys.update(self._trial)
        if not is_typing:
            self._trial = {}
        if fresh and was_entered and source and target and _may_be_refusal(source, target):
            texts = self._texts.setdefault(_form(source), [])
            texts += [text for text in self._compared_in(fresh) if text not in texts]

    def begin_trial(self, screen: Screen) -> bool:
        """Whether there is one left for this form. Each constant has its turn in the first field."""
        if not screen.content.fields:
            return False
        form = _form(screen)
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


def _form(screen: Screen) -> frozenset[Subject]:
    return frozenset(map(screen.subject, screen.content.fields))
