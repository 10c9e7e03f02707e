"""PBFDroid's abstract data model, with its update rules and postconditions (section 2.3, table 1).

Departure: the paper checks only the item that an operation was done to. Here the whole list must agree with the model.
Departure: the model follows a finished trace, and gives up at the first step that is part of no operation. So any
shortened run can be judged, and a run that lost half of an operation shows nothing.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from droidsweep.gui import actions as a
from droidsweep.gui.trace import Step
from droidsweep.gui.tree import Flag
from droidsweep.screens.mask import timeless
from droidsweep.screens.text import without_numbers, words
from droidsweep.techniques.crud import names
from droidsweep.techniques.crud.listing import Survey, fields_in, read, shows
from droidsweep.techniques.crud.operations import Collection, Done, is_idle

Symptom = Literal["missing", "extra", "tick", "altered", "tally", "refused", "unfound", "case", "other", "detail"]

_COUNT = re.compile(r"(?<![\d.,])[1-9]\d?(?![\d.,])")
_SHORTEST_VALUE = 4  # characters; a shorter one may be part of a date or a count


class Violation(NamedTuple):
    symptom: Symptom
    word: str  # of the item that is wrong
    after: Done
    source: Done  # the last operation that made, renamed or removed that item
    seq: int
    expected: str | int = ""  # the text, number or tick, or how many such items there are


class Model:
    def __init__(self, collection: Collection, steps: Sequence[Step]) -> None:
        self.items = Counter[str]()  # by word; one that must not be listed counts 0
        self.done: list[Done] = []
        self.violation: Violation | None = None
        self.is_lost = False  # nothing more can be said of this run
        self.is_in_doubt = False  # the list differs, but the app may need time, or the item may be out of sight
        self._collection, self._listing, self._steps = collection, collection.listing, steps
        self._differs = False
        self._sources: dict[str, Done] = {}
        self._ticks: dict[str, bool] = {}
        self._texts: dict[str, str] = {}
        self._rows: dict[str, str] = {}
        self._first_words: dict[str, str] = {}  # the word that an item was made with, which its details go by
        self._next = 1
        self.follow(steps)

    def follow(self, steps: Sequence[Step]) -> "Model":
        """Goes on with the same run, which has grown by whole operations or by looking."""
        self._steps, seq = steps, self._next
        while seq < len(self._steps) and not self.is_lost:
            step = self._steps[seq]
            if done := self._collection.done_at(self._steps, seq):
                self.is_lost = self._differs or not self._apply(done)
                seq = done.last
            elif self.done:
                is_looking = is_idle(step) or isinstance(step.action, a.Scroll)
                self.is_lost = not is_looking or not self._listing.is_shown(step.after)
            elif isinstance(step.action, a.SetText | a.TypeText):  # on the way to the list
                self.is_lost = names.word_in(step.action.text) is not None
            if self.done and not self.is_lost:
                self._compare(seq)
            seq += 1
        self._next = seq
        return self

    def _apply(self, done: Done) -> bool:
        """The update rule. False if the outcome is open, as when the app has refused a name."""
        kind, item, word = done.operation.kind, done.item, names.word_in(done.name)
        end = self._steps[done.last].after
        if end.failures or (item and not self.items[item]) or self._has_lost_its_input(done):
            return False
        self.done.append(done)
        if kind in ("read", "search") or not self._listing.is_shown(end):
            self.violation = next(self._away_from_the_list(done), None)
            return False
        entries = (widget.text for widget in end.tree or () if widget.has(Flag.EDITABLE))
        if kind == "cancel" and item and any(map(names.word_in, entries)):
            return False  # a form on the list's own page is still editing it
        listed = self._listing.survey([self._steps[done.last]])
        if kind in ("create", "edit"):
            if not word:
                return False
            if self.items[word]:  # a twin may be refused, or merged with the first
                self.items[word] += listed.counts[word] > self.items[word]
                self._ticks.pop(word, None)
                return kind == "create" and listed.is_in_view
            if not listed.counts[word] and self._has_complained(done):
                return False
            self._add(word, done)
        elif word and not self.items[word]:
            self.items[word], self._sources[word] = 0, done
        if kind in ("edit", "delete"):
            self.items[item], self._sources[item] = self.items[item] - 1, done
            self._ticks.pop(item, None)
        if kind == "tick" and item in self._ticks:
            self._ticks[item] = not self._ticks[item]
        return True

    def _has_lost_its_input(self, done: Done) -> bool:
        """To a rebuilt form, which is for the check for lost data to report."""
        rebuilt = (step for step in self._steps[done.first : done.last + 1] if isinstance(step.action, a.Relaunch))
        pairs = ((step.before, step.after.tree) for step in rebuilt)
        return bool(done.name) and any(not old or not new or old.entries != new.entries for old, new in pairs)

    def _add(self, word: str, done: Done) -> None:
        self.items[word], self._sources[word] = 1, done
        self._first_words[word] = self._first_words.get(done.item, word)
        self._texts.pop(word, None)
        if done.item in self._ticks:
            self._ticks[word] = self._ticks[done.item]

    def _has_complained(self, done: Done) -> bool:
        """By a toast, by keeping the text in its field or, after an unusual name, by any new words."""
        steps = self._steps[done.first : done.last + 1]
        before, after, word = steps[0].before or (), steps[-1].after.tree or (), names.word_in(done.name) or ""
        new_words = {words(widget.text) for widget in after} - {words(widget.text) for widget in before} - {""}
        is_kept = any(widget.has(Flag.EDITABLE) and names.holds(widget.text, word) for widget in after)
        has_toasts = sum(len(step.after.toasts) for step in steps) > done.operation.toasts
        return is_kept or has_toasts or (done.name != word and bool(new_words or done.operation.toasts))

    def _away_from_the_list(self, done: Done) -> Iterator[Violation]:
        kind, tree, word = done.operation.kind, self._steps[done.last].after.tree, names.word_in(done.name)

        def violation(symptom: Symptom, about: str, expected: str = "") -> Violation:
            return Violation(symptom, about, done, self._sources[about], done.last, expected)

        if kind == "create" and word == done.name and word in self._sources and not self.items[word]:
            was_deleted = self._sources[word].operation.kind == "delete"
            if was_deleted and any(widget.has(Flag.EDITABLE) and widget.text == word for widget in tree or ()):
                yield violation("refused", word)
        for wanted in +self.items if kind == "search" and tree else ():
            if done.name.casefold() == names.query(wanted).casefold() and not shows(tree, wanted):
                yield violation("unfound" if done.name == names.query(wanted) else "case", wanted)
        if kind == "read" and tree and not shows(tree, done.item):
            if fields_in(tree) and not self._listing.is_shown(self._steps[done.last].after):
                yield violation("other", done.item)
        elif kind == "read" and tree and not any(widget.has(Flag.SCROLLABLE) for widget in tree):
            details = (names.detail(self._first_words[done.item], number) for number in done.operation.details)
            yield from (violation("detail", done.item, text) for text in details if not shows(tree, text))

    def _values(self, word: str) -> list[str]:
        """What was typed into the item's other fields when it was made."""
        made = next(
            done
            for done in self.done
            if done.operation.kind == "create" and names.holds(done.name, self._first_words[word])
        )
        actions = (step.action for step in self._steps[made.first : made.last + 1])
        return [
            act.text
            for act in actions
            if isinstance(act, a.SetText) and len(act.text) >= _SHORTEST_VALUE and not names.word_in(act.text)
        ]

    def _compare(self, seq: int) -> None:
        """The postcondition."""
        listed = self._listing.survey(self._steps[self.done[-1].last : seq + 1])
        found = next(self._differences(listed, seq), None)
        self._differs = found is not None
        self.is_in_doubt = self._differs or any(not listed.counts[word] for word in +self.items)
        if found and listed.is_final:
            self.is_lost = True
            self.violation = None if found.symptom == "missing" and self._has_folded(seq) else found
        elif not found:
            self._texts |= listed.texts
            self._rows |= listed.rows
            single = {word: tick for word, tick in listed.ticks.items() if self.items[word] == 1}
            self._ticks |= single if self._collection.all("tick") else {}

    def _has_folded(self, seq: int) -> bool:
        """The list may hold some items back. It then has new words: "Show all" beside it, or "+2 more" in it."""
        screen, earlier = read(self._steps[seq].after), (step.after.tree for step in self._steps[: self.done[-1].first])
        known = {without_numbers(timeless(widget.text)) for tree in earlier for widget in tree or ()}
        texts = (fact.text for at, fact in screen.facts.items() if not screen.is_data(at) or _COUNT.search(fact.text))
        return any(without_numbers(text) not in known and not names.word_in(text) for text in texts if text)

    def _differences(self, listed: Survey, seq: int) -> Iterator[Violation]:
        done = self.done[-1]

        def violation(symptom: Symptom, word: str, expected: str | int) -> Violation:
            return Violation(symptom, word, done, self._sources.get(word, done), seq, expected)

        tree = self._steps[seq].after.tree
        assert tree is not None
        for word, count in self.items.items():
            if len(self._listing.positions(tree, word)) > count:
                yield violation("extra", word, count)
        for word, count in self.items.items():
            if listed.counts[word] < count and (listed.is_in_view or (listed.is_whole and not listed.counts[word])):
                yield violation("missing", word, count)
        here = self._listing.survey(self._steps[seq : seq + 1])
        for word, tick in here.ticks.items():
            if self._ticks.get(word, tick) != tick:
                yield violation("tick", word, not tick)
        for word, text in here.texts.items() if done.operation.kind == "restart" else ():
            is_awkward = word in self._sources and self._sources[word].name != word
            if is_awkward and self.items[word] == 1 and self._texts.get(word, text).split() != text.split():
                yield violation("altered", word, self._texts[word])
        renamed = names.word_in(done.name) if done.operation.kind == "edit" and listed.is_in_view else None
        if renamed and renamed in here.rows:
            kept = (text for text in self._values(renamed) if text in self._rows.get(done.item, ""))
            yield from (violation("detail", renamed, text) for text in kept if text not in here.rows[renamed])
        is_all_there = all(listed.counts[word] for word in +self.items)
        if is_all_there and (tally := self._listing.tally) and (shown := tally.read(tree)):
            is_plain = all(earlier.operation.kind != "tick" for earlier in self.done)  # it may count only open items
            if is_plain and shown[1] != (expected := tally.base + self.items.total()):
                yield violation("tally", "", expected)
