"""Opens each form by each way that leads to it, fills it, leaves it in each way, and opens it again.

The user's data is made in forms, and what a build does with it depends on both the way in and the way out.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from random import Random
from typing import NamedTuple

from droidsweep.execute.executor import perform
from droidsweep.execute.scenario import Move
from droidsweep.execute.session import Session
from droidsweep.gui.actions import Action, DoubleTap, Launch, LongTap, PressKey, Rotate, Stop, Tap
from droidsweep.gui.trace import EndReason, Observation, Step, Trace
from droidsweep.screens.inputs import Inputs, Style
from droidsweep.screens.options import bind, option_taken
from droidsweep.screens.purpose import Purpose
from droidsweep.techniques.ape import forms
from droidsweep.techniques.ape.screen import Screen, Subject
from droidsweep.techniques.diff.buttons import Buttons, own_screen
from droidsweep.techniques.diff.changed_code import ChangedCode

_INTERRUPTIONS = ((Rotate("landscape"), Rotate("portrait")), (PressKey("enter"),))
_MOST_FIELDS = 4  # that one visit fills
_MOST_MISSES = 3  # in a row, of one way
_CHANGED_BONUS = 4  # a form that runs changed code gets so many times the visits


class _Ending(NamedTuple):
    interruption: tuple[Action, ...]
    button: Subject | None  # None is the Back key
    is_repeated: bool = False  # then the same texts are entered once more


@dataclass
class _Way:
    openers: set[Subject] = field(default_factory=set)
    misses: int = 0


@dataclass
class _Form:
    endings: list[_Ending]
    ways: dict[str, _Way] = field(default_factory=dict)  # by the family of the widget that opens it
    tries: Counter[tuple[str, _Ending]] = field(default_factory=Counter)
    runs_changed_code: bool = False

    def untried(self) -> list[tuple[str, _Ending]]:
        """Each way and each ending comes up once before any comes up twice."""
        uses = Counter(part for pair in self.tries for part in pair)
        ways = [name for name, way in self.ways.items() if way.misses < _MOST_MISSES]
        pairs = ((way, ending) for ending in self.endings for way in ways if not self.tries[way, ending])
        return sorted(pairs, key=lambda pair: uses[pair[0]] + uses[pair[1]])


class FormVisits:
    def __init__(self, session: Session, buttons: Buttons, code: ChangedCode, rng: Random) -> None:
        self._session, self._buttons, self._code, self._rng = session, buttons, code, rng
        self._forms: dict[forms.Form, _Form] = {}

    def observe(self, trace: Trace) -> None:
        page: forms.Form = frozenset()  # the fields of the last screen that was no dialog
        for before, step in ((earlier.after, step) for earlier, step in pairwise(trace.steps)):
            if not (source := own_screen(before)) or not (target := own_screen(step.after)):
                continue
            page, fields = page if source.is_popup else _fields(before), _fields(step.after)
            if not fields <= page | _fields(before) and (opener := _opener(source, step)):
                form = self._forms.setdefault(fields, _Form(list(_endings(target))))
                form.ways.setdefault(opener.family, _Way()).openers.add(opener)
            for touched in self._forms.keys() & {fields, _fields(before)} if self._code.entered([step]) else ():
                self._forms[touched].runs_changed_code = True

    def visit(self) -> bool:
        """Opens a trace and makes the next visit. False, with no trace open, if there is none or it went astray."""
        due = [(fields, form) for fields, form in self._forms.items() if form.untried()]
        if not due:
            return False
        fields, form = min(due, key=lambda f: (1 + f[1].tries.total()) / (_CHANGED_BONUS ** f[1].runs_changed_code))
        name, ending = form.untried()[0]
        way = form.ways[name]
        way.misses += 1
        if not self._buttons.press_nearest(way.openers):
            return False
        if fields.isdisjoint(_fields(self._session.current)):
            self._buttons.observe(self._session.finish(EndReason.DIVERGED))
            return False
        way.misses = 0
        form.tries[name, ending] += 1
        seed = self._rng.random()
        self._fill_and_leave(ending, Inputs(Random(seed)))
        if ending.is_repeated:
            if (screen := self._here) and _fields(self._session.current):  # the form that this one is a part of
                self._press(_submit_button(screen))
            if self._buttons.press_nearest(way.openers, afresh=False):
                self._fill_and_leave(ending, Inputs(Random(seed)))
            return True
        others = {opener for each in form.ways.values() if each is not way for opener in each.openers}
        # What this visit has left behind shows in the next.
        if not self._buttons.press(others) and not self._buttons.press_nearest(others, afresh=False):
            self._buttons.press(way.openers)
        if ending.button and not ending.interruption and not ending.button.does(Purpose.DISMISS):
            self._take(Stop(), Launch())
        return True

    def _fill_and_leave(self, ending: _Ending, inputs: Inputs) -> None:
        for index in range(_MOST_FIELDS):
            fields, tree = list(screen.content.fields) if (screen := self._here) else [], self._session.current.tree
            if tree and fields[index:]:
                self._take(bind(fields[index], tree, inputs, Style.VALID).action)
        self._take(*ending.interruption)
        self._press(ending.button)
        if (screen := self._here) and screen.is_popup and not screen.content.fields:  # it asks whether to go on
            self._buttons.press([screen.subject(option) for option in forms.submit_buttons(screen)])

    @property
    def _here(self) -> Screen | None:
        return own_screen(self._session.current)

    def _press(self, button: Subject | None) -> None:
        if button:
            self._buttons.press([button])
        else:
            self._take(PressKey("back"))

    def _take(self, *actions: Action) -> None:
        for action in actions:
            perform(self._session, Move(action))


def _fields(observation: Observation) -> forms.Form:
    """A field that has an id is the same whatever its hint."""
    screen, tree = own_screen(observation), observation.tree
    if not (screen and tree and forms.is_form(screen, tree)):
        return frozenset()
    fields = ((screen.subject(option), tree[option.position or 0].resource_id) for option in screen.content.fields)
    return frozenset(subject._replace(member=name or subject.member) for subject, name in fields)


def _opener(source: Screen, step: Step) -> Subject | None:
    """A step that goes back to a form does not open it."""
    subject = source.subject(option_taken(step))
    return subject if isinstance(step.action, Tap | DoubleTap | LongTap) and not subject.does(Purpose.RETREAT) else None


def _submit_button(screen: Screen) -> Subject | None:
    """A form with none saves when it is left."""
    return next(
        (b for wanted in (Purpose.SUBMIT, Purpose.CONFIRM) for b in screen.taps.values() if b.does(wanted)), None
    )


def _endings(screen: Screen) -> Iterator[_Ending]:
    buttons, submit = dict.fromkeys(screen.taps.values()), _submit_button(screen)
    yield _Ending((), submit)
    yield from (_Ending((), button) for button in buttons if button.does(Purpose.RETREAT) and button != submit)
    yield from (_Ending(interruption, submit) for interruption in _INTERRUPTIONS)
    yield _Ending((), submit, is_repeated=True)
    if submit:
        yield _Ending((), None)
