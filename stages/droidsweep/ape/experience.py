"""What has come of each thing that was tried, kept apart from the abstraction so that rebuilding cannot blur it.

Section III-D matches unvisited actions across states by their attribute paths. Departure: here they are matched by a
`Subject`, which always has the text, and a family of look-alikes is given up once its members show nothing new.
"""

from collections import Counter
from dataclasses import asdict, astuple, dataclass, field
from random import Random
from typing import Any, Self

from droidsweep.ape.covers import Covers
from droidsweep.ape.refinement import Move
from droidsweep.ape.screen import Screen, Subject
from droidsweep.gui.actions import DoubleTap, Reset, SetText, Stop, Tap
from droidsweep.gui.trace import Step
from droidsweep.replay.inputs import Style, style_of
from droidsweep.replay.options import Option, option_taken

DULL_AFTER = 5  # members in a row that showed nothing new
LEAST_OMENS = 4
MAX_FAMILIES = 20_000
MAX_MEMBERS = 120  # of a family; later ones share a tally
MAX_TITLES = 24  # of a page; later ones are no news


@dataclass(slots=True)
class Tally:
    tries: int = 0
    crashes: int = 0
    exits: int = 0  # it left the app
    idle: int = 0  # it changed nothing
    opens: int = 0  # it led to another page, and not merely to a menu
    omens: int = 0  # it was the last tap before a crash that no widget set off


@dataclass(slots=True)
class Family:
    total: Tally = field(default_factory=Tally)
    members: dict[str, Tally] = field(default_factory=dict)
    streak: int = 0  # first tries since the last news

    def key(self, member: str) -> str:
        return member if member in self.members or len(self.members) < MAX_MEMBERS else ""


_UNTRIED = Family()


class Experience:
    def __init__(self) -> None:
        self.families: dict[str, Family] = {}
        self.visits: Counter[str] = Counter()  # by activity
        self.covers = Covers()
        self._titles: dict[str, list[str]] = {}  # by page
        self._methods: set[int] = set()
        self._last_tap: Subject | None = None

    def observe(self, step: Step, move: Move | None, target: Screen | None) -> None:
        news = self._is_news(step, target)
        self._blame_last_tap(step, move)
        if move is None:
            return
        self.visits[move.source.activity] += 1
        if self.covers.has_swallowed(move):
            return
        subject = move.source.subject(move.option)
        if isinstance(step.action, DoubleTap):
            self._count(_doubled(move.source.subject(option_taken(step))), step, move, news=True)
            return
        if isinstance(step.action, SetText):
            # What a text does shows only on submitting, so its lack of news says nothing.
            self._count(styled(subject, style_of(step.action.text)), step, move, news=True)
            return
        self._count(subject, step, move, news=news)
        if move.source.content.fields:
            self._count(_submission(subject, sound=is_sound(move.source)), step, move, news=True)

    def tally(self, subject: Subject) -> Tally:
        family = self.families.get(subject.family, _UNTRIED)
        return family.members.get(family.key(subject.member), _UNTRIED.total)

    def family_tally(self, subject: Subject) -> Tally:
        return self.families.get(subject.family, _UNTRIED).total

    def is_dull(self, subject: Subject) -> bool:
        return self.families.get(subject.family, _UNTRIED).streak >= DULL_AFTER

    def is_inert(self, subject: Subject) -> bool:
        """Whether its family has been tried, and has never done anything."""
        total = self.family_tally(subject)
        return total.idle == total.tries >= 2

    def awaits_double(self, tap: Subject) -> bool:
        """Whether such taps mostly open a screen, and none of them has yet been made twice."""
        total = self.family_tally(tap)
        return total.opens * 2 > total.tries and not self.tally(_doubled(tap)).tries

    def is_fatal(self, screen: Screen, option: Option, *, sound: bool = True) -> bool:
        """Whether it is known to crash. On a form that depends on whether all fields are `sound`."""
        subject = screen.subject(option)
        if (plain := self.tally(subject)).omens >= LEAST_OMENS and plain.omens * 2 >= plain.tries:
            return True
        if screen.content.fields:
            subject = _submission(subject, sound=sound)
        own, all_of = self.tally(subject), self.family_tally(subject)
        if own.tries:
            return own.crashes * 3 >= own.tries
        return all_of.crashes >= 3 and all_of.crashes * 4 >= all_of.tries * 3

    def doubt(self, rng: Random) -> None:
        """For a new build: forgets what crashed, which may be mended, and half of the rest, which may be broken."""
        self._methods.clear()  # their numbers have changed
        self.covers = Covers()
        harmless = (item for item in self.families.items() if not item[1].total.crashes + item[1].total.omens)
        self.families = {name: family for name, family in harmless if rng.random() < 0.5}

    def _blame_last_tap(self, step: Step, move: Move | None) -> None:
        """Work that a tap began may crash some steps later, on whatever key or launch comes then."""
        if move and isinstance(step.action, Tap):
            self._last_tap = move.source.subject(move.option)
        elif step.after.failures and step.position is None and (tap := self._last_tap) and self.tally(tap).tries:
            self.tally(tap).omens += 1
            self.families[tap.family].total.omens += 1
        if isinstance(step.action, Reset | Stop) or step.after.failures:
            self._last_tap = None

    def _is_news(self, step: Step, target: Screen | None) -> bool:
        news = not self._methods.issuperset(step.after.methods)
        self._methods.update(step.after.methods)
        if target:
            titles = self._titles.setdefault(target.page, [])
            if target.content.title not in titles and len(titles) < MAX_TITLES:
                titles.append(target.content.title)
                return True
        return news

    def _count(self, subject: Subject, step: Step, move: Move, *, news: bool) -> None:
        if subject.family not in self.families and len(self.families) >= MAX_FAMILIES:
            del self.families[next(iter(self.families))]
        family = self.families.setdefault(subject.family, Family())
        own = family.members.setdefault(family.key(subject.member), Tally())
        family.streak = 0 if news else family.streak + (own.tries == 0)
        for tally in (own, family.total):
            tally.tries += 1
            tally.crashes += bool(step.after.failures)
            tally.exits += move.target is None and not step.after.failures
            tally.idle += move.target == move.source and not step.after.notices
            tally.opens += move.target is not None and move.target.page != move.source.page and _is_solid(step)

    def dump(self) -> dict[str, Any]:
        families = [
            [name, family.streak, astuple(family.total), {key: astuple(own) for key, own in family.members.items()}]
            for name, family in self.families.items()
        ]
        seen = {"visits": self.visits, "titles": self._titles, "methods": sorted(self._methods)}
        return {"families": families, **seen, "last_tap": self._last_tap, "covers": asdict(self.covers)}

    @classmethod
    def load(cls, data: dict[str, Any]) -> Self:
        experience = cls()
        for name, streak, total, members in data["families"]:
            experience.families[name] = Family(Tally(*total), {k: Tally(*own) for k, own in members.items()}, streak)
        experience.visits.update(data["visits"])
        experience.covers = Covers(**data.get("covers", {}))
        experience._titles = data["titles"]
        experience._methods = set(data["methods"])
        experience._last_tap = Subject(*data["last_tap"]) if data.get("last_tap") else None
        return experience


def is_sound(screen: Screen) -> bool:
    """Whether every field holds something valid."""
    return all(style is Style.VALID for style in screen.content.fields.values())


def styled(field: Subject, style: Style) -> Subject:
    return Subject(field.family, f"{field.member}|{style}")


def _is_solid(step: Step) -> bool:
    """A second tap never reaches a menu's item, and only closes a menu that the first one opened."""
    trees = (step.before, step.after.tree)
    return not any(tree and tree.floating and not any(w.cls.endswith("Button") for w in tree) for tree in trees)


def _doubled(tap: Subject) -> Subject:
    return Subject(f"{tap.family}|twice", "")


def _submission(subject: Subject, *, sound: bool) -> Subject:
    return Subject(f"{subject.family}|{'sound' if sound else 'flawed'}", subject.member)
