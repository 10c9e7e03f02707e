"""Which changed methods a run of the new build entered, and where to look for the others."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from random import Random

from droidsweep.gui.trace import Step, Trace
from droidsweep.techniques.diff.code import CodeChange

_MOST_PLACES = 8  # of one method
_UNREACHED_BONUS = 2
_SHARE_OF_FORMS = 0.5  # of the visits; the user's data is made there


class ChangedCode:
    def __init__(self, changes: Sequence[CodeChange], method_names: Sequence[str]) -> None:
        """`method_names` is what `Observation.methods` indexes; empty if the device does not tell."""
        numbers = {name: number for number, name in enumerate(method_names)}
        present = (change for change in changes if change.unit == "method" and change.change != "removed")
        self.methods = {numbers[change.name]: change for change in present if change.name in numbers}
        # Then a run that entered none of the changed methods can hardly differ.
        self.only_methods_changed = bool(self.methods) and all(
            c.unit == "method" and c.change != "removed" for c in changes
        )
        self._near = {n: [numbers[name] for name in c.near if name in numbers] for n, c in self.methods.items()}
        self._wanted = {*self.methods, *(number for near in self._near.values() for number in near)}
        self._places: defaultdict[int, list[Trace]] = defaultdict(list)  # each ends with the step that entered it
        self._tries = Counter[int]()

    def entered(self, steps: Iterable[Step]) -> list[CodeChange]:
        return [self.methods[number] for step in steps for number in step.after.methods if number in self.methods]

    def may_differ(self, trace: Trace) -> bool:
        return not self.only_methods_changed or bool(self.entered(trace.steps))

    def observe(self, trace: Trace) -> None:
        for seq, step in enumerate(trace.steps):
            for number in self._wanted.intersection(step.after.methods) if not step.after.failures else ():
                self._places[number].append(trace.until(seq))
                del self._places[number][:-_MOST_PLACES]

    def next_place(self, rng: Random) -> Trace | None:
        """A run that ends in the changed method that was tried least, or in the closest method that leads to it."""
        known = {n: places for n in self.methods if (places := next(filter(None, self._places_for(n)), None))}
        if not known:
            return None
        # What runs at launch, every run has tried.
        due = [n for n, places in known.items() if all(len(place.steps) > 1 for place in places)] or list(known)
        if rng.random() < _SHARE_OF_FORMS:
            due = [n for n in due if (tree := known[n][-1].steps[-1].after.tree) and tree.has_field] or due
        number = min(due, key=lambda n: (self._tries[n] / (1 if self._places[n] else _UNREACHED_BONUS), rng.random()))
        place = rng.choice(known[number])
        self._tries.update({number, *(n for n in place.steps[-1].after.methods if n in self.methods)})
        return place

    def _places_for(self, number: int) -> Iterable[list[Trace]]:
        return (self._places[other] for other in (number, *self._near[number]))
