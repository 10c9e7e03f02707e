"""Opens each form by each way that leads to it, fills it, leaves it in each way, and opens it again.

The user's data is made in forms, and what a build does with it depends on both the way in and the way out.
"""

from collections import Counter, deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import NamedTuple

from droidsweep.execute import slicing
from droidsweep.execute.executor import perform
from droidsweep.execute.scenario import Move
from droidsweep.execute.session import Session
from droidsweep.gui.actions import Action, Launch, PressKey, Rotate, SetText, Stop, WidgetAction
from droidsweep.gui.trace import Observation, Step, Trace
from droidsweep.screens.inputs import Inputs, Style
from droidsweep.screens.options import BACK, Option, bind, option_taken
from droidsweep.screens.purpose import Purpose
from droidsweep.screens.text import is_typed
from droidsweep.techniques.ape import forms
from droidsweep.techniques.ape.screen import Screen, Subject, screen_of
from droidsweep.techniques.diff.changed_code import ChangedCode

_INTERRUPTIONS = ((Rotate("landscape"), Rotate("portrait")), (PressKey("enter"),))
_MOST_FIELDS = 4  # that one visit fills
_LONGEST_ROUTE = 40
_RECENT = 3  # a form that was on one of so many screens is not opened: a picker closes over it
_CHANGED_BONUS = 4  # a form that runs changed code gets so many times the visits


class _Ending(NamedTuple):
    interruption: tuple[Action, ...]
    button: Subject | None  # None is the Back key


@dataclass
class _Way:
    seen: Trace  # the shortest run that ends with it
    routes: list[list[Move]] | None = None  # those that have not failed, the shortest first


@dataclass
class _Form:
    endings: list[_Ending]
    ways: dict[str, _Way] = field(default_factory=dict)  # by the family of the widget that opens it
    tries: Counter[tuple[str, _Ending]] = field(default_factory=Counter)
    runs_changed_code: bool = False

    @property
    def open_ways(self) -> list[str]:
        return [name for name, way in self.ways.items() if way.routes != []]

    def untried(self) -> list[tuple[str, _Ending]]:
        """Each way and each ending comes up once before any comes up twice."""
        uses = Counter(part for pair in self.tries for part in pair)
        pairs = ((way, ending) for ending in self.endings for way in self.open_ways if not self.tries[way, ending])
        return sorted(pairs, key=lambda pair: uses[pair[0]] + uses[pair[1]])


class FormVisits:
    def __init__(self, session: Session, code: ChangedCode, rng: Random) -> None:
        self._session, self._code, self._rng = session, code, rng
        self._inputs = Inputs(rng)
        self._forms: dict[forms.Form, _Form] = {}

    def observe(self, trace: Trace) -> None:
        recent: deque[Screen] = deque(maxlen=_RECENT)
        for seq, step in enumerate(trace.steps):
            source = recent[-1] if recent and step.before else None
            if (target := _screen(step.after)) is None:
                continue
            is_opened = forms.is_form(target, step.after.tree) and all(forms.has_new_field(s, target) for s in recent)
            if source and is_opened and step.position is not None:
                form = self._forms.setdefault(forms.form_of(target), _Form(list(_endings(target))))
                way = form.ways.setdefault(source.subject(option_taken(step)).family, _Way(trace.until(seq)))
                if seq < (len(way.routes[0]) if way.routes else len(way.seen.steps) - 1):
                    way.seen, way.routes = trace.until(seq), None
            for screen in (source, target) if source and self._code.entered([step]) else ():
                if known := self._forms.get(forms.form_of(screen)):
                    known.runs_changed_code = True
            recent.append(target)

    def visit(self) -> bool:
        """Opens a trace and makes the next visit. False, with no trace opened, if all have been made."""
        due = [(fields, form) for fields, form in self._forms.items() if form.untried()]
        if not due:
            return False
        fields, form = min(due, key=lambda f: (1 + f[1].tries.total()) / (_CHANGED_BONUS ** f[1].runs_changed_code))
        name, ending = form.untried()[0]
        if self._open(form.ways[name], fields):
            form.tries[name, ending] += 1
            self._fill_and_leave(ending)
            self._reopen(form)
            if ending.button and not ending.interruption and not ending.button.does(Purpose.DISMISS):
                self._take(Stop(), Launch())
        return True

    def _open(self, way: _Way, fields: forms.Form) -> bool:
        if way.routes is None:
            found = [*slicing.shortest_paths([way.seen]), way.seen.steps[1:]]
            routes = [list(map(Move.of, steps)) for steps in found if len(steps) <= _LONGEST_ROUTE and _adds_up(steps)]
            way.routes = sorted(routes, key=len)
        self._session.begin()
        tried: list[Move] = []
        for move in way.routes[0] if way.routes else ():
            tried.append(move)
            if not perform(self._session, move):
                break
        if (screen := self._here) and not fields.isdisjoint(forms.form_of(screen)):
            return True
        way.routes = [route for route in way.routes if route[: len(tried)] != tried]
        return False

    def _fill_and_leave(self, ending: _Ending) -> None:
        for index in range(_MOST_FIELDS):
            if (screen := self._here) and index < len(screen.content.fields):
                self._choose(list(screen.content.fields)[index])
        self._take(*ending.interruption)
        if screen := self._here:
            self._choose(screen.option_for(ending.button) if ending.button else BACK)
        if (screen := self._here) and screen.is_popup and not screen.content.fields:  # it asks whether to go on
            self._choose(next(iter(forms.submit_buttons(screen)), None))

    def _reopen(self, form: _Form) -> None:
        """What the last visit has left behind shows in the next."""
        if screen := self._here:
            openers = [option for option, subject in screen.content.subjects.items() if subject.family in form.ways]
            self._choose(self._rng.choice(openers) if openers else None)

    @property
    def _here(self) -> Screen | None:
        return _screen(self._session.current)

    def _choose(self, option: Option | None) -> None:
        if option and (tree := self._session.current.tree):
            self._take(bind(option, tree, self._inputs, Style.VALID).action)

    def _take(self, *actions: Action) -> None:
        for action in actions:
            perform(self._session, Move(action))


def _screen(observation: Observation) -> Screen | None:
    is_there = observation.tree and not observation.failures
    return screen_of(observation.activity, observation.tree) if is_there and observation.tree else None


def _adds_up(route: Sequence[Step]) -> bool:
    """It has typed the text of each row that it acts on."""
    typed: set[str] = set()
    for step in route:
        label = step.action.target.label if isinstance(step.action, WidgetAction) else ""
        if isinstance(step.action, SetText):
            typed.update(step.action.text.split())
        elif step.before and is_typed(step.before, label) and typed.isdisjoint(label.split()):
            return False
    return True


def _endings(screen: Screen) -> Iterator[_Ending]:
    """A form with no button to submit it saves when it is left."""
    buttons = list(dict.fromkeys(screen.taps.values()))
    submit = next((b for purpose in (Purpose.SUBMIT, Purpose.CONFIRM) for b in buttons if b.does(purpose)), None)
    yield _Ending((), submit)
    yield from (_Ending((), button) for button in buttons if button.does(Purpose.RETREAT) and button != submit)
    yield from (_Ending(interruption, submit) for interruption in _INTERRUPTIONS)
    if submit:
        yield _Ending((), None)
