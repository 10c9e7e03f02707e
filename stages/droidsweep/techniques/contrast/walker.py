"""Drives an app as an ordinary user does: with text that fits, and along the ways that the page graph knows."""

import dataclasses
from collections.abc import Iterable
from random import Random

from droidsweep.execute.executor import perform
from droidsweep.execute.explore import bring_to_front
from droidsweep.execute.guard import Refused
from droidsweep.execute.scenario import Move
from droidsweep.execute.session import Session
from droidsweep.gui import actions as a
from droidsweep.gui.actions import BoundAction
from droidsweep.screens.inputs import Inputs, Style
from droidsweep.screens.options import Option, bind, supports
from droidsweep.screens.reader import Reader, Screen
from droidsweep.techniques.contrast.moves import adapt, in_same_row
from droidsweep.techniques.contrast.onboarding import Onboarding
from droidsweep.techniques.contrast.page_graph import Link, PageGraph, Path
from droidsweep.techniques.contrast.survey import state_of


class Walker:
    def __init__(
        self, session: Session, graph: PageGraph, read: Reader, rng: Random, onboarding: Onboarding | None = None
    ) -> None:
        self._onboarding = onboarding or Onboarding()
        self._start = 0  # the steps of the open trace that went through the onboarding
        self.session, self.graph, self.read, self.rng = session, graph, read, rng
        self._inputs = Inputs(rng)
        self._openings: dict[tuple[str, frozenset[str]], tuple[list[Link], dict[str, Path]]] = {}

    @property
    def screen(self) -> Screen:
        return self.read(self.session.current)

    @property
    def length(self) -> int:
        return len(self.session.steps) - 1 - self._start

    def begin(self) -> None:
        """Opens a trace, and goes through the onboarding."""
        self.session.begin()
        self._onboarding.go_through(self.session, self.read)
        self._start = len(self.session.steps) - 1

    def is_alive(self) -> bool:
        """An app that was left is brought back."""
        return bring_to_front(self.session, lambda _: None)

    def events(self) -> list[str]:
        profile = self.session.device.profile
        return [event for event, options in self.screen.options.items() if supports(profile, options[0].kind)]

    def do(self, event: str, style: Style = Style.VALID) -> bool:
        """On any of its widgets. False, with nothing done, if it has none."""
        options = self.screen.options.get(event)
        if not options or not supports(self.session.device.profile, options[0].kind):
            return False
        return self.take(self.rng.choice(options), style)

    def take(self, option: Option, style: Style = Style.VALID) -> bool:
        tree = self.screen.tree
        if self.session.current.failures:
            return False
        try:
            self.session.perform(self.session.hints.applied(bind(option, tree, self._inputs, style), tree))
        except Refused:
            return False
        return True

    def fill(self) -> None:
        """The first fields that are empty."""
        for event in [event for event in self.events() if event.startswith(a.SetText.kind)][:3]:
            option = next(iter(self.screen.options.get(event, ())), None)
            if option and option.position is not None and not self.screen.tree[option.position].text:
                self.take(option)

    def routes(self) -> tuple[list[Link], dict[str, Path]]:
        """The edges that leave this screen, and the way to each state."""
        screen = self.screen
        key = state_of(screen), frozenset(screen.options)
        if key not in self._openings:
            openings = self.graph.openings(screen, key[0])
            self._openings[key] = openings, self.graph.ways_from(openings)
        return self._openings[key]

    def travel(self, path: Iterable[Link], longest: int, rows: Iterable[str] = ()) -> bool:
        """Whether it could follow all of it. Where there is a choice, it takes one of the `rows`."""
        wanted = list(rows)
        for link in path:
            for move in link.moves:
                if self.length >= longest or not self._repeat(move, wanted):
                    return False
            if self.screen.page != self.graph.screens[link.target].page:
                return False
        return True

    def _repeat(self, move: Move, rows: list[str]) -> bool:
        screen = self.screen
        row = next((row for row in reversed(rows) if row in screen.rows), "")
        if (found := adapt(move._replace(row=row), screen, self.rng)) is None:
            return False
        if isinstance(found.action, a.SetText):  # other words, or the app may refuse a second item of that name
            position = screen.options[found.event][0].position
            assert position is not None
            action = dataclasses.replace(found.action, text=self._inputs.text(screen.tree, position, Style.VALID))
            found = found._replace(action=self.session.hints.applied(BoundAction(action, position), screen.tree).action)
        return perform(self.session, found, in_same_row(self.read)) is not None
