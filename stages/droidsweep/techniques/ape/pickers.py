"""Opens the known menus and pickers again, to see whether they now offer the text that this trace typed."""

from collections import Counter

from droidsweep.gui.actions import Reset, SetText, Stop, Tap
from droidsweep.gui.graph import Edge
from droidsweep.gui.trace import Step
from droidsweep.screens.options import Option
from droidsweep.screens.text import TYPED
from droidsweep.techniques.ape import heuristics
from droidsweep.techniques.ape.model import Model, State
from droidsweep.techniques.ape.navigator import Navigator
from droidsweep.techniques.ape.refinement import GuiTransition
from droidsweep.techniques.ape.screen import Screen, Subject

ROUND_STEPS = 60
MAX_REOPENINGS = 3  # of one picker
MAX_BACKS = 6  # in a round


class PickerRound:
    def __init__(self, model: Model, navigator: Navigator) -> None:
        self._model = model
        self._navigator = navigator
        self._reopenings: Counter[Subject] = Counter()
        self._has_typed = False
        self._has_run = False
        self._pending: set[Subject] = set()
        self._backs = self._steps = 0
        self.is_active = False

    @property
    def has_steps_left(self) -> bool:
        return self._steps < ROUND_STEPS

    def observe(self, step: Step, tapped: Subject | None) -> None:
        self._steps += 1
        if isinstance(step.action, Reset):
            self._has_typed = self._has_run = self.is_active = False
        elif step.after.tree is None and not isinstance(step.action, Stop):
            self._backs = MAX_BACKS
        elif isinstance(step.action, SetText) and step.after.tree and step.after.tree.typed:
            self._has_typed = True
        elif self.is_active and tapped in self._pending:
            self._pending.remove(tapped)
            self._reopenings[tapped] += 1

    def begin(self, *, reopen_all: bool = False) -> bool:
        """Once a trace. Unless `reopen_all`, it skips pickers that were often reopened or did offer typed text."""
        if self._has_run or not self._has_typed:
            return False
        openings = [edge.samples[-1].step for edge in self._model.graph if _opens_picker(edge)]
        self._pending = {opening.subject for opening in openings}
        if not reopen_all:
            self._pending -= {it.subject for it in openings if it.target and typed_entries(it.target)}
            self._pending -= {opener for opener, count in self._reopenings.items() if count >= MAX_REOPENINGS}
        self._has_run = True
        self.is_active = bool(self._pending and heuristics.REOPEN_PICKERS)
        self._backs = self._steps = 0
        self._navigator.start(())
        return self.is_active

    def end(self) -> None:
        self.is_active = False
        self._navigator.start(())

    def may_go_back(self) -> bool:
        """Counts a Back, which may lead to a known screen when no path leads to a pending picker."""
        self._backs += 1
        return bool(self._pending) and self._backs <= MAX_BACKS

    def plan_path(self, state: State) -> None:
        """Plans a path that opens the nearest pending picker, if there is one."""
        for near, path in [(state, ()), *self._navigator.reachable(state, back=True)]:
            for edge in self._model.graph.leaving(near.id):
                is_pending = _opens_picker(edge) and edge.samples[-1].step.subject in self._pending
                if is_pending and self._navigator.is_usable(edge, back=False):
                    self._navigator.start((*path, edge))
                    return


def typed_entries(screen: Screen) -> list[Option]:
    """The taps of a menu or picker that show what we typed."""
    return [tap for tap, subject in screen.taps.items() if subject.member == TYPED] if screen.is_popup else []


def _opens_picker(edge: Edge[GuiTransition]) -> bool:
    """Whether it is a tap that opens a popup with a list of entries, not a form or a message."""
    source, option, target = edge.samples[-1].step
    if option.kind != Tap.kind or target is None or source.is_popup or not target.is_popup:
        return False
    return not target.content.fields and any("Button#button" not in subject.family for subject in target.taps.values())
