"""Counts the outcomes of each action, independently of the abstraction, so that a refinement keeps the counts.

Section III-D matches actions across states by their attribute paths. Departure: here they are matched by `Subject`.
"""

from collections import Counter
from dataclasses import asdict, astuple, dataclass, field
from random import Random
from typing import Any, Self

from droidsweep.gui.actions import DoubleTap, Reset, SetText, Stop, Tap
from droidsweep.gui.trace import Step
from droidsweep.screens.inputs import Style, style_of
from droidsweep.screens.options import Option, option_taken
from droidsweep.techniques.ape import heuristics
from droidsweep.techniques.ape.overlays import Overlays
from droidsweep.techniques.ape.refinement import GuiTransition
from droidsweep.techniques.ape.screen import Screen, Subject

EXHAUSTED_AFTER = 5  # members in a row that showed nothing new
LEAST_LATE_CRASHES = 4
MAX_FAMILIES = 20_000
MAX_MEMBERS = 120  # of a family; later ones share their counts
MAX_TITLES = 24  # of a page; later ones do not count as new


@dataclass(slots=True)
class Counts:
    tries: int = 0
    crashes: int = 0
    exits: int = 0  # it left the app
    no_effect: int = 0
    opens: int = 0  # it led to another page, and not merely to a menu
    late_crashes: int = 0  # it was the last tap before a crash that no widget set off
    kept_input: int = 0  # afterwards the app showed the form's text outside its fields


@dataclass(slots=True)
class Family:
    total: Counts = field(default_factory=Counts)
    members: dict[str, Counts] = field(default_factory=dict)
    streak: int = 0  # members tried for the first time since one showed something new

    def key(self, member: str) -> str:
        return member if member in self.members or len(self.members) < MAX_MEMBERS else ""


_UNTRIED = Family()


class ActionStats:
    def __init__(self) -> None:
        self.families: dict[str, Family] = {}
        self.visits: Counter[str] = Counter()  # by activity
        self.overlays = Overlays()
        self._titles: dict[str, list[str]] = {}  # by page
        self._methods: set[int] = set()
        self._last_tap: Subject | None = None

    def observe(self, step: Step, transition: GuiTransition | None, target: Screen | None) -> None:
        is_new = self._shows_something_new(step, target)
        self._blame_last_tap(step, transition)
        if transition is None:
            return
        self.visits[transition.source.activity] += 1
        if self.overlays.observe(transition):
            return
        source, subject = transition.source, transition.subject
        if isinstance(step.action, DoubleTap):
            self._count(_as_double_tap(source.subject(option_taken(step))), step, transition, is_new=True)
        elif isinstance(step.action, SetText):  # it has its effect only when submitted, so it always counts as new
            self._count(styled(subject, style_of(step.action.text)), step, transition, is_new=True)
        else:
            self._count(subject, step, transition, is_new=is_new)
            if source.content.fields:
                self._count(_as_submission(subject, valid=source.has_valid_fields), step, transition, is_new=True)

    def counts(self, subject: Subject) -> Counts:
        family = self.families.get(subject.family, _UNTRIED)
        return family.members.get(family.key(subject.member), _UNTRIED.total)

    def family_counts(self, subject: Subject) -> Counts:
        return self.families.get(subject.family, _UNTRIED).total

    def is_exhausted(self, subject: Subject) -> bool:
        """Whether the last members of its family that were tried showed no new page, dialog or method."""
        streak = self.families.get(subject.family, _UNTRIED).streak
        return streak >= EXHAUSTED_AFTER and bool(heuristics.SKIP_LOOK_ALIKES)

    def never_has_effect(self, subject: Subject) -> bool:
        total = self.family_counts(subject)
        return total.no_effect == total.tries >= 2

    def needs_double_tap(self, tap: Subject) -> bool:
        """Whether such taps mostly open a screen, and none of them has yet been made twice."""
        total = self.family_counts(tap)
        return total.opens * 2 > total.tries and not self.counts(_as_double_tap(tap)).tries

    def is_known_to_crash(self, screen: Screen, option: Option, *, valid: bool = True) -> bool:
        """On a form, the answer depends on whether all fields are `valid`."""
        return self._has_crashed_often(screen, screen.subject(option), valid) and bool(heuristics.AVOID_CRASHES)

    def _has_crashed_often(self, screen: Screen, subject: Subject, valid: bool) -> bool:
        if (plain := self.counts(subject)).late_crashes >= LEAST_LATE_CRASHES and plain.late_crashes * 2 >= plain.tries:
            return True
        if screen.content.fields:
            subject = _as_submission(subject, valid=valid)
        own, family = self.counts(subject), self.family_counts(subject)
        if own.tries:
            return own.crashes * 3 >= own.tries
        return family.crashes >= 3 and family.crashes * 4 >= family.tries * 3

    def forget_for_new_build(self, rng: Random) -> None:
        """Forgets the actions that crashed, which may be fixed, and half of the others, which may be broken."""
        self._methods.clear()  # their numbers have changed
        self.overlays = Overlays()
        harmless = (item for item in self.families.items() if not item[1].total.crashes + item[1].total.late_crashes)
        self.families = {name: family for name, family in harmless if rng.random() < 0.5}

    def _blame_last_tap(self, step: Step, transition: GuiTransition | None) -> None:
        """Work that a tap began may crash some steps later, on whatever key or launch comes then."""
        tap, is_late_crash = self._last_tap, step.after.failures and step.position is None
        if transition and isinstance(step.action, Tap):
            self._last_tap = transition.subject
        elif is_late_crash and tap and self.counts(tap).tries and heuristics.BLAME_LAST_TAP:
            self.counts(tap).late_crashes += 1
            self.family_counts(tap).late_crashes += 1
        if isinstance(step.action, Reset | Stop) or step.after.failures:
            self._last_tap = None

    def _shows_something_new(self, step: Step, target: Screen | None) -> bool:
        is_new = not self._methods.issuperset(step.after.methods)
        self._methods.update(step.after.methods)
        if target:
            titles = self._titles.setdefault(target.page, [])
            if target.content.title not in titles and len(titles) < MAX_TITLES:
                titles.append(target.content.title)
                return True
        return is_new

    def _count(self, subject: Subject, step: Step, transition: GuiTransition, *, is_new: bool) -> None:
        if subject.family not in self.families and len(self.families) >= MAX_FAMILIES:
            del self.families[next(iter(self.families))]
        family = self.families.setdefault(subject.family, Family())
        own = family.members.setdefault(family.key(subject.member), Counts())
        family.streak = 0 if is_new else family.streak + (own.tries == 0)
        source, _, target = transition
        for counts in (own, family.total):
            counts.tries += 1
            counts.crashes += bool(step.after.failures)
            counts.exits += target is None and not step.after.failures
            counts.kept_input += step.kept_input
            counts.no_effect += target == source and not step.after.notices
            counts.opens += target is not None and target.page != source.page and _has_no_menu(step)

    def dump(self) -> dict[str, Any]:
        families = [
            [name, family.streak, astuple(family.total), {key: astuple(own) for key, own in family.members.items()}]
            for name, family in self.families.items()
        ]
        seen = {"visits": self.visits, "titles": self._titles, "methods": sorted(self._methods)}
        return {"families": families, **seen, "last_tap": self._last_tap, "covers": asdict(self.overlays)}

    @classmethod
    def load(cls, data: dict[str, Any]) -> Self:
        stats = cls()
        for name, streak, total, members in data["families"]:
            stats.families[name] = Family(Counts(*total), {k: Counts(*own) for k, own in members.items()}, streak)
        stats.visits.update(data["visits"])
        stats.overlays = Overlays(**data["covers"])
        stats._titles = data["titles"]
        stats._methods = set(data["methods"])
        stats._last_tap = Subject(*data["last_tap"]) if data["last_tap"] else None
        return stats


def styled(field: Subject, style: Style) -> Subject:
    return Subject(field.family, f"{field.member}|{style}")


def _has_no_menu(step: Step) -> bool:
    """Whether no menu is open before or after it. A second tap would miss a menu's item, or only close the menu."""
    trees = (step.before, step.after.tree)
    return not any(tree and tree.floating and not any(w.cls.endswith("Button") for w in tree) for tree in trees)


def _as_double_tap(tap: Subject) -> Subject:
    return Subject(f"{tap.family}|twice", "")


def _as_submission(subject: Subject, *, valid: bool) -> Subject:
    return Subject(f"{subject.family}|{'sound' if valid else 'flawed'}", subject.member)  # as in stored models
