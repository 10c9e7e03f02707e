"""Events from outside the app's screens: intents, notifications, shortcuts, home widgets, alarms and the network."""

from collections import Counter
from collections.abc import Callable, Container, Sequence
from random import Random

from droidsweep.gui.actions import Action, AwaitAlarm, OpenHomeScreen, OpenNotifications, Reset, SendIntent, SetNetwork
from droidsweep.gui.trace import Step
from droidsweep.gui.tree import Tree
from droidsweep.techniques.ape.screen import Screen, generic

BUILT_IN: tuple[Action, ...] = (OpenHomeScreen(), AwaitAlarm(), OpenNotifications())
CONNECT = SetNetwork(True)  # for a device that starts offline
CONNECT_STEP = 64  # of every second trace; the functional models read only the steps before it
FIRST_STEP = 20  # of a trace: until then the app has no data to show, share or remind of
UNSEEN_RATE = 0.5  # while an intent leads to an activity that was never on screen
UNTRIED_RATE = 0.1
RATE = 0.025
MAX_RETURNS = 12  # to the home screen in a trace, or to the shade for one notification

_NOTIFICATION = "notification: "


class EntryPoints:
    def __init__(
        self, actions: Sequence[Action], seen: Container[str], has_unvisited: Callable[[Screen], bool], rng: Random
    ) -> None:
        self._seen_activities = seen
        self._has_unvisited = has_unvisited
        self._rng = rng
        self._has_shade = OpenNotifications() in actions
        self._can_connect = CONNECT in actions
        self._actions = [action for action in actions if action not in (OpenNotifications(), CONNECT)]
        self._traces = 0
        self._tries: Counter[Action] = Counter()
        self._fruitless: dict[Action, float] = dict.fromkeys(actions, 0)  # tries in a row that led to nothing unvisited
        self._shades: dict[str, Screen] = {}  # by the words of the notification that it was opened for
        self._shade_openings: Counter[str] = Counter()
        self._begin_trace()

    def _begin_trace(self) -> None:
        self._steps = 0
        self._notified: str | None = None  # the words of the latest notification
        self._home: Screen | None = None
        self._returns = 0
        self._will_connect = self._can_connect and self._traces % 2 == 1

    def observe(self, step: Step, target: Screen | None) -> None:
        self._steps += 1
        action = step.action
        foreign = target if step.after.tree and step.after.tree.foreign else None
        if isinstance(action, Reset):
            self._traces += 1
            self._begin_trace()
        elif isinstance(action, OpenNotifications) and self._notified is not None:
            self._shade_openings[self._notified] += 1
            if foreign:
                self._shades[self._notified] = foreign
            else:
                self._notified = None
        elif action in self._actions:
            self._tries[action] += 1
            ran_in_background = isinstance(action, AwaitAlarm) and target is None and not step.after.failures
            if target and step.after.tree != step.before and self._has_unvisited(target):
                self._fruitless[action] = 0
            else:
                self._fruitless[action] += 0.25 if ran_in_background or foreign else 1
        if foreign and (isinstance(action, OpenHomeScreen) or (self._home and self._home.activity == foreign.activity)):
            self._home = foreign
        for notice in step.after.notices:
            if notice.startswith(_NOTIFICATION):
                self._notified = generic(step.after.tree or Tree(()), notice.removeprefix(_NOTIFICATION))

    def go_online(self) -> Action | None:
        if not self._will_connect or self._steps < CONNECT_STEP:
            return None
        self._will_connect = False
        return CONNECT

    def open_notification(self, screen: Screen) -> Action | None:
        words = self._notified
        if words is None or screen.is_popup or not self._has_shade or self._shade_openings[words] >= MAX_RETURNS:
            return None
        return OpenNotifications() if words not in self._shades or self._has_unvisited(self._shades[words]) else None

    def next(self, screen: Screen) -> Action | None:
        """Now and then an entry point: an untried one first, else one that has led to unvisited actions."""
        if screen.is_popup:
            return None
        if self._home and self._returns < MAX_RETURNS and self._has_unvisited(self._home):
            self._returns += 1
            return OpenHomeScreen()
        untried = [action for action in self._actions if not self._tries[action]]
        starts = [action for action in untried if isinstance(action, SendIntent) and action.to == "activity"]
        unseen: list[Action] = [intent for intent in starts if intent.component not in self._seen_activities]
        rate = UNSEEN_RATE if unseen else UNTRIED_RATE if untried else RATE
        if not self._actions or self._steps < FIRST_STEP or self._rng.random() >= rate:
            return None
        if untried:
            return self._rng.choice(unseen or untried)
        weights = [1 / (1 + self._fruitless[action]) ** 2 for action in self._actions]
        return self._rng.choices(self._actions, weights)[0]
