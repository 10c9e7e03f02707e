"""The screens that are known, how to get to each, and what has been tried on it."""

import math
from collections import Counter
from dataclasses import dataclass

from droidsweep.execute.scenario import Move
from droidsweep.gui import actions as a
from droidsweep.gui.trace import Step
from droidsweep.gui.tree import Flag, Tree
from droidsweep.screens import places
from droidsweep.screens.routes import Routes
from droidsweep.screens.text import without_numbers
from droidsweep.techniques.appdoctor.repertoire import LIFECYCLE, SETTINGS

_LONGEST_WAY = 40
_FRUITLESS = 20  # an action that changed nothing counts as tried so many times
_DISTURBING = (a.Rotate, *SETTINGS, *map(type, LIFECYCLE))


@dataclass
class KnownScreen:
    id: str
    family: object  # screens of one family probably share their code
    delay: float  # in visits: how long it waits for screens that promise more
    first_way: tuple[Move, ...] | None = None  # the shortest start of a trace that reached it
    visits: int = 0
    misses: int = 0  # times that a route did not lead there
    leaves_on_tick: bool = False  # ticking a box on it leads somewhere else


class KnownScreens:
    def __init__(self) -> None:
        self.routes = Routes(places.screen)
        self.screens: dict[str, KnownScreen] = {}
        self.is_altered = False  # the device is turned, or a setting is changed
        self._tries: Counter[tuple[str, object]] = Counter()
        self._families: Counter[object] = Counter()
        self._activities: Counter[str | None] = Counter()
        self._way: list[Move] = []
        self._is_turned = self._is_set = False

    def observe(self, step: Step) -> None:
        action = step.action
        if isinstance(action, a.Reset):
            self._way, self._is_turned, self._is_set = [], False, False
        else:
            self._tries[self.routes.here, _gist(action)] += _FRUITLESS if step.before == step.after.tree else 1
            self._way.append(Move.of(step))
        self._is_turned = action.orientation != "portrait" if isinstance(action, a.Rotate) else self._is_turned
        self._is_set = self._is_set or isinstance(action, SETTINGS)
        self.is_altered = self._is_turned or self._is_set
        if step.after.failures and isinstance(action, _DISTURBING):
            self._postpone(self.routes.here)
        usable = not self.is_altered and not isinstance(action, _DISTURBING)
        usable = usable and not (isinstance(action, a.Tap) and action.hasty)
        self.routes.observe(step, usable=usable)
        if usable and (tree := step.after.tree) and not step.after.failures:
            screen = self.screens.get(self.routes.here) or self._add(step, tree)
            if len(self._way) < (_LONGEST_WAY if screen.first_way is None else len(screen.first_way)):
                screen.first_way = tuple(self._way)

    def tries(self, move: Move) -> int:
        """On the current screen."""
        return self._tries[self.routes.here, _gist(move.action)]

    def _postpone(self, screen_id: str) -> None:
        """Its look-alikes would only crash in the same way, and each crash costs a reset."""
        if crashed := self.screens.get(screen_id):
            for screen in self.screens.values():
                screen.delay += 0.5 * (screen.family == crashed.family)

    def _add(self, step: Step, tree: Tree) -> KnownScreen:
        """Forms and dialogs have the most to lose, menus the least, and look-alikes mostly share their code."""
        activity = step.after.activity
        fields = frozenset((widget.resource_id, widget.hint) for widget in tree if widget.has(Flag.EDITABLE))
        family = (fields, tree.floating or activity) if fields else places.shape(step.after)
        is_menu = tree.floating and not fields and not any(widget.cls.endswith("Button") for widget in tree)
        delay = 0.7 if is_menu else -0.3 if fields or tree.floating else 0
        delay += 0.45 * math.log2(1 + self._families[family]) + 0.1 * math.log2(1 + self._activities[activity])
        self._families[family] += 1
        self._activities[activity] += 1
        screen = self.screens[self.routes.here] = KnownScreen(self.routes.here, family, delay)
        return screen


def _gist(action: a.Action) -> object:
    """Without the text or amount."""
    if isinstance(action, a.WidgetAction):
        return action.kind, action.target.resource_id, without_numbers(action.target.label[:40])
    return action
