"""Section 3.4: turns the events of a path into actions on the screen that the device shows."""

from collections.abc import Sequence
from random import Random

from droidsweep.execute.session import Session
from droidsweep.gui import actions as a
from droidsweep.gui.actions import Action, BoundAction, Target
from droidsweep.gui.tree import Flag, Tree
from droidsweep.screens import options
from droidsweep.screens.inputs import Inputs, Style
from droidsweep.screens.options import Option, all_options
from droidsweep.screens.purpose import Purpose, purpose_of
from droidsweep.techniques.apechecker.suspect import Event, Gesture

_MENUS: tuple[Gesture, ...] = ("menu", "context-menu")
_WITHOUT_WIDGET: dict[Gesture, Action] = {"back": a.PressKey("back"), "restart": a.StopStart()}
_KINDS = {"long-tap": a.LongTap.kind, "long-row": a.LongTap.kind, "type": a.SetText.kind, "enter": a.SetText.kind}
_MAX_FIELDS, _MAX_SCROLLS = 8, 3


class Driver:
    """For one run of the app. Where several widgets fit an event, `turn` chooses among them."""

    def __init__(self, session: Session, texts: Sequence[str], turn: int, *, fills: bool) -> None:
        self._session, self._texts, self._turn = session, texts, turn
        self._fills = fills
        self._inputs = Inputs(Random(turn))
        self.choices = 1  # the most widgets that fitted one event
        self.met_fields = False

    def prepare(self, event: Event) -> BoundAction | None:
        """Does what must come first, and returns the event's own action. None if no widget fits."""
        if event.gesture == "rotate":
            return BoundAction(rotation(self._session))
        if event.gesture in _WITHOUT_WIDGET:
            return BoundAction(_WITHOUT_WIDGET[event.gesture])
        if event.gesture == "refresh":
            return BoundAction(options.pull_down(self._tree)) if self._tree else None
        if event.gesture in ("select", "result"):
            return self._one_of(self._other_entries(event) if event.gesture == "select" else self._answers())
        submits = event.gesture in ("tap", "enter", "menu")
        if submits:  # first, since a form's button may be disabled until then
            self._fill_fields()
        if not self._fitting(event):
            if not self._bring_into_view(event):
                return None
            if submits:
                self._fill_fields()
        bound = self._one_of(self._fitting(event))
        return BoundAction(a.PressKey("enter")) if bound and event.gesture == "enter" else bound

    def _one_of(self, fitting: Sequence[Option]) -> BoundAction | None:
        if not (tree := self._tree) or not fitting:
            return None
        self.choices = max(self.choices, len(fitting))
        return options.bind(fitting[self._turn % len(fitting)], tree, self._inputs, Style.VALID)

    def _other_entries(self, event: Event) -> list[Option]:
        """Opens the drop-down list. Only an entry that is not yet chosen calls its listener."""
        if not (self._fitting(event) or self._bring_into_view(event)) or not (tree := self._tree):
            return []
        spinner = self._fitting(event)[0]
        chosen = tree.label(spinner.position or 0)
        if not self._do(spinner) or not (entries := self._tree):
            return []
        return [row for row in self._fitting(Event(gesture="row")) if entries.label(row.position or 0) != chosen]

    def _answers(self) -> list[Option]:
        """The taps that may end the screen with a result. One that submits comes first."""
        self._fill_fields()
        if not (tree := self._tree):
            return []
        purposes = {tap: purpose_of(tree, tap.position or 0) for tap in self._fitting(Event(gesture="tap"))}
        answers = [tap for tap, purpose in purposes.items() if not purpose & Purpose.DISMISS]
        return sorted(answers, key=lambda tap: not purposes[tap] & Purpose.SUBMIT)

    @property
    def _tree(self) -> Tree | None:
        return None if self._session.current.failures else self._session.current.tree

    def _bring_into_view(self, event: Event) -> bool:
        """Past a dialog that greets a new user, then into a menu or drawer, down the page, or into a row."""
        if not self._fitting(event) and (tree := self._tree) and tree.floating:
            agree = [option for option in all_options(tree) if _short_id(tree, option) == "button1"]
            self._do([*agree, options.BACK][0])
        if self._fitting(event) or not (tree := self._tree):
            return bool(self._tree)
        if event.gesture == "context-menu":
            return any(map(self._do, self._fitting(Event(gesture="long-row"))[:1]))
        if event.gesture == "menu":
            self._do(options.MENU)
            if self._fitting(event):
                return True
            if (tree := self._tree) and tree.floating:
                self._do(options.BACK)
        for _ in range(_MAX_SCROLLS):
            if not (tree := self._tree) or self._fitting(event):
                break
            ways = [way for way in all_options(tree) if way.argument == "down" or way == options.OPEN_DRAWER]
            if not ways or not self._do(ways[-1]) or self._tree == tree:
                break
        if not self._fitting(event) and (rows := self._fitting(Event(gesture="row"))):
            self._do(rows[self._turn % len(rows)])
        return bool(self._fitting(event))

    def _fitting(self, event: Event) -> list[Option]:
        if not (tree := self._tree):
            return []
        able = [option for option in all_options(tree) if option.kind == _KINDS.get(event.gesture, a.Tap.kind)]
        if event.gesture == "select":
            spinners = [option for option in able if tree[option.position or 0].cls.endswith("Spinner")]
            return [option for option in spinners if _short_id(tree, option) in event.ids] or spinners
        if event.gesture in ("row", "long-row"):
            rows = [(option, parent) for option in able if (parent := _list_of(tree, option)) is not None]
            return [row for row, parent in rows if tree[parent].short_id in event.ids] or [row for row, _ in rows]
        if not event.ids and not event.labels:
            return able if tree.floating or event.gesture not in _MENUS else []
        labels = {label.casefold() for label in event.labels}
        by_id = [option for option in able if _short_id(tree, option) in event.ids]
        return by_id or [option for option in able if tree.label(option.position or 0).casefold() in labels]

    def _fill_fields(self) -> None:
        """With a constant that the code compares text with, or else with text in the field's own format."""
        for number in range(_MAX_FIELDS):
            tree = self._tree
            fields = [option.position or 0 for option in self._fitting(Event(gesture="type"))]
            self.met_fields |= bool(fields)
            if not tree or number >= len(fields) or not self._fills:
                return
            position = fields[number]
            if self._texts:
                text = self._texts[(number + self._turn) % len(self._texts)]
            else:
                text = tree[position].text or self._inputs.text(tree, position, Style.VALID)
            if text != tree[position].text and tree[position].has(Flag.FOCUSABLE):
                self._session.perform(BoundAction(a.SetText(Target.of(tree, position), text), position))

    def _do(self, option: Option) -> bool:
        if tree := self._tree:
            self._session.perform(options.bind(option, tree, self._inputs))
        return self._tree is not None


def rotation(session: Session) -> a.Rotate:
    """To the other way than the device is held."""
    turns = [step.action.orientation for step in session.steps if isinstance(step.action, a.Rotate)]
    return a.Rotate("portrait" if turns and "landscape" in turns[-1] else "landscape")


def _short_id(tree: Tree, option: Option) -> str:
    return "" if option.position is None else tree[option.position].short_id


def _list_of(tree: Tree, option: Option) -> int | None:
    parent = tree[option.position or 0].parent
    return parent if parent >= 0 and tree[parent].is_list else None
