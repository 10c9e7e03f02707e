"""A label's words, and what remains of it without the data in it."""

import hashlib
import re
from collections.abc import Callable
from functools import lru_cache

import regex

from droidsweep.gui.tree import Tree
from droidsweep.screens.mask import timeless

TYPED = "*"  # stands for any label that shows what we typed

# A script without letter case may have no spaces either, so each of its letters counts as a word.
_WORD = regex.compile(r"\p{Lu}?\p{Ll}+|\p{Lu}+(?!\p{Ll})|\p{Lo}")
_DIGITS = re.compile(r"\d+")
_KEY_LENGTH = 60


@lru_cache(maxsize=50_000)
def words(text: str) -> str:
    """In lower case, with one space between them: `saveButton2` gives "save button"."""
    return " ".join(_WORD.findall(text)).casefold()


def label_key(label: str) -> str:
    """How `Tree.typed` lists a label. Its numbers and times make no difference."""
    return words(timeless(label))[:_KEY_LENGTH]


def is_typed(tree: Tree, label: str) -> bool:
    """Whether this label of the tree shows text that the trace typed, rather than the app's own words."""
    return bool(tree.typed) and label_key(label) in tree.typed


def without_data(tree: Tree, label: str, number: str = "#") -> str:
    return TYPED if is_typed(tree, label) else _DIGITS.sub(number, label)


def without_numbers(text: str) -> str:
    return re.sub(r"[\d\W]+", " ", text).strip()


def digest(*parts: object, spell: Callable[[object], str] = repr) -> str:
    """Finding ids are made of it, so it must never change."""
    return hashlib.blake2b(spell(parts).encode(errors="replace"), digest_size=6).hexdigest()
