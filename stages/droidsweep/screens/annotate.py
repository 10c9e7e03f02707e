"""Adds to each step what no single tree shows: the names of its strings, and which of its labels we typed."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache

from droidsweep.gui.actions import Reset, SetText, Tap, TypeText
from droidsweep.gui.trace import Step
from droidsweep.gui.tree import Flag, Tree
from droidsweep.screens.text import is_typed, label_key, words

_SHORTEST = 3  # letters; a shorter text is part of too many labels
_START = 24  # characters that are compared, since an app may cut a long text off


class Annotator:
    """Takes the steps of traces in order, live or stored, and gives the same result for both."""

    def __init__(self, string_names: Mapping[str, str] | None = None) -> None:
        """A stored tree has its names already."""
        self._string_names = string_names
        self._read = lru_cache(maxsize=2048)(self._named)
        self._marked = lru_cache(maxsize=2048)(Tree.with_typed)
        self._restart()

    def _restart(self) -> None:
        self._texts: set[str] = set()  # the words of each text that was typed
        self._seen: set[str] = set()  # the keys of all labels so far
        self._typed: set[str] = set()  # of those, the ones that show typed text
        self._shown = Counter[str]()  # the most times that one screen showed each of these outside a field

    def __call__(self, step: Step) -> Step:
        if isinstance(step.action, Reset):
            self._restart()
        before = step.before and self._annotated(step.before)
        if isinstance(step.action, SetText | TypeText) and len(text := words(step.action.text[:500])) >= _SHORTEST:
            self._texts.add(f" {text} ")
        after = step.after.tree and self._annotated(step.after.tree)
        shows_more = after is not None and after != before and self._shows_more(after)
        kept_input = shows_more and isinstance(step.action, Tap) and _holds_input(before)
        if before is step.before and after is step.after.tree and not kept_input:
            return step
        return replace(step, before=before, after=replace(step.after, tree=after), kept_input=kept_input)

    def _annotated(self, tree: Tree) -> Tree:
        """A label is judged when it is first seen, so what the app said before we typed it stays the app's."""
        named, keys, own = self._read(tree)
        self._typed.update(key for key in keys - self._seen - own if self._repeats_input(key))
        self._seen |= keys
        named = self._marked(named, typed) if (typed := keys & self._typed) or named.typed else named
        return tree if tree == named and tree.names == named.names else named

    def _named(self, tree: Tree) -> tuple[Tree, frozenset[str], frozenset[str]]:
        """With the keys of its labels, and of those that are string resources."""
        labels = {label for widget in tree for label in (widget.text, widget.description, widget.hint) if label}
        if known := self._string_names:
            names = {label: name for label in labels if (name := known.get(label.strip().casefold()))}
            tree = Tree(tree.widgets, tree.digest, names)
        return tree, frozenset(map(label_key, labels)), frozenset(map(label_key, tree.names))

    def _repeats_input(self, key: str) -> bool:
        """The label holds a typed text, or is a part of one."""
        label = f" {key} "
        return len(key) >= _SHORTEST and any(text[:_START] in label or label[:_START] in text for text in self._texts)

    def _shows_more(self, tree: Tree) -> bool:
        texts = (w.text for w in tree if w.text and not w.has(Flag.EDITABLE)) if tree.typed else ()
        more = Counter(text for text in texts if is_typed(tree, text)) - self._shown
        self._shown.update(more)
        return bool(more)


def _holds_input(tree: Tree | None) -> bool:
    return tree is not None and any(widget.has(Flag.EDITABLE) and is_typed(tree, widget.text) for widget in tree)
