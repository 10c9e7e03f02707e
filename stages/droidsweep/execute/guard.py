"""Stands between a session and its device: secrets stay hidden, and what the user avoids is never touched."""

import io
from collections import Counter
from dataclasses import replace
from functools import lru_cache, partial

from droidsweep.base.errors import Incomplete
from droidsweep.execute.secrets import Secrets, tokens_in
from droidsweep.gui import actions as a
from droidsweep.gui.actions import Action, BoundAction
from droidsweep.gui.trace import Observation
from droidsweep.gui.tree import Flag, Tree, Widget
from droidsweep.screens.inputs import field_label
from droidsweep.screens.names import Names

_PRESSABLE = Flag.CLICKABLE | Flag.LONG_CLICKABLE | Flag.CHECKABLE
_LISTS = ("ListView", "GridView", "Gallery")
_HOLDER_DEPTH = 4  # how far above a label the button or row that it names may be
_TEXT_FIELDS = {a.SetText: "text", a.TypeText: "text", a.OpenLink: "url"}

Field = tuple[str | None, str, str, int]  # its activity, id and label, and how many before it have the same


class Refused(Incomplete):
    """The action would reach something that the user wants avoided. Nothing was done."""


class Guard:
    def __init__(
        self, secrets: Secrets | None = None, widgets: Names | None = None, activities: Names | None = None
    ) -> None:
        self.secrets = Secrets() if secrets is None else secrets
        self.activities = activities or Names()
        self._widgets = widgets or Names()
        self._filtered = lru_cache(maxsize=512)(self._filter)
        self._avoided: tuple[Widget, ...] = ()  # on the current screen
        self._revealing: tuple[Widget, ...] = ()
        self._can_picture = True
        self._is_revealing_below = False
        self._secret_fields: dict[Field, str] = {}  # with the token of what was typed there
        self._seen = Observation(None, None)  # as the device showed it
        self._typing: str | None = None  # the secret of the action that is under way

    def wiped(self) -> None:
        self._secret_fields.clear()

    def allows(self, action: Action) -> bool:
        """Whatever is on screen. A row that is out of sight could be an avoided one."""
        if isinstance(action, a.SendIntent):
            return not self.activities.has_activity(action.component)
        return not (isinstance(action, a.SelectItem) and self._widgets)

    def outgoing(self, bound: BoundAction, tree: Tree | None) -> BoundAction:
        """The action as the device gets it."""
        if not self.allows(bound.action) or any(_reaches(bound, tree, widget) for widget in self._avoided):
            raise Refused(f"a {bound.action.kind} would reach what [steering] avoids; change the flow or the config")
        if isinstance(bound.action, a.SetText | a.TypeText) and tree:
            self._note_typing(bound.action, bound.position, tree)
        if field := _TEXT_FIELDS.get(type(bound.action)):
            revealed = self.secrets.reveal(getattr(bound.action, field))
            return replace(bound, action=replace(bound.action, **{field: revealed}))
        return bound

    def _note_typing(self, action: a.SetText | a.TypeText, position: int | None, tree: Tree) -> None:
        position = _focused_field(tree) if position is None else position
        self.secrets.typed(action.text, as_password=position is None or tree[position].has(Flag.PASSWORD))
        hidden = self.secrets.hide(action.text)
        self._typing = hidden if tokens_in(hidden) else None
        if self.secrets and position is not None and (field := _fields(self._seen).get(position)):
            if self._typing:
                self._secret_fields[field] = self._typing
            elif isinstance(action, a.SetText) or not tree[position].text:
                self._secret_fields.pop(field, None)

    def _hidden_fields(self, observation: Observation) -> tuple[tuple[int, str], ...]:
        """The position and token of each field that holds a secret. One may be spread over several, as a code is."""
        tree, before = observation.tree, self._seen.tree
        fields = _fields(observation) if self._secret_fields or self._typing else {}
        if self._typing and tree and before:
            was = {field: before[position].text for position, field in _fields(self._seen).items()}
            for position, field in fields.items():
                is_relabelled = field not in was and len(fields) == len(was) and tree[position].has(Flag.FOCUSED)
                if is_relabelled or was.get(field, tree[position].text) != tree[position].text:
                    self._secret_fields[field] = self._typing
        self._typing = None
        return tuple((p, self._secret_fields[field]) for p, field in fields.items() if field in self._secret_fields)

    def recorded(self, action: Action) -> Action:
        field = _TEXT_FIELDS.get(type(action))
        return replace(action, **{field: self.secrets.hide(getattr(action, field))}) if field else action

    def incoming(self, observation: Observation) -> Observation:
        """With tokens for secrets, and with avoided widgets disabled so that no technique chooses one."""
        fields, self._seen = self._hidden_fields(observation), observation
        if not self.secrets and not self._widgets:
            return observation
        hide, tree = self.secrets.hide, observation.tree
        tree, self._avoided, self._revealing = (
            self._filtered(tree, fields, len(self.secrets)) if tree else (tree, (), ())
        )
        notices = tuple(map(hide, observation.notices))
        # A toast is in no tree, and neither is the window below a dialog.
        is_floating = tree is not None and tree.floating
        self._can_picture = notices == observation.notices and not (is_floating and self._is_revealing_below)
        self._is_revealing_below = self._is_revealing_below if is_floating else bool(self._revealing)
        failures = tuple(replace(failure, raw=hide(failure.raw)) for failure in observation.failures)
        return replace(observation, tree=tree, notices=notices, failures=failures)

    def picture(self, png: bytes, screen_width: int) -> bytes | None:
        """With the widgets that show a secret painted over; None if one may show elsewhere."""
        if not self._can_picture or not self._revealing:
            return png if self._can_picture else None
        from PIL import Image, ImageDraw

        image, painted = Image.open(io.BytesIO(png)).convert("RGB"), io.BytesIO()
        scale = min(image.size) / screen_width
        for widget in self._revealing:
            box = (widget.left, widget.top, max(widget.left, widget.right), max(widget.top, widget.bottom))
            ImageDraw.Draw(image).rectangle([edge * scale for edge in box], fill="black")
        image.save(painted, "PNG")
        return painted.getvalue()

    def _filter(
        self, tree: Tree, fields: tuple[tuple[int, str], ...], _secrets: int
    ) -> tuple[Tree, tuple[Widget, ...], tuple[Widget, ...]]:
        """The count of secrets is part of the cache's key."""
        widgets = [self._hidden(widget) for widget in tree] if self.secrets else list(tree)
        for position, hidden in fields:
            if tree[position].text not in ("", tree[position].hint):
                widgets[position] = widgets[position]._replace(text=hidden)
        revealing = tuple(widget for widget, was in zip(widgets, tree, strict=True) if widget != was)
        holders = {_holder(tree, p) for p, widget in enumerate(tree) if self._widgets.has_widget(widget)}
        avoided = tuple(tree[holder] for holder in holders)
        inside = {position for holder in holders for position in tree.subtree(holder)}
        for position, widget in enumerate(widgets):
            is_button = widget.has(_PRESSABLE) and not widget.has(Flag.SCROLLABLE) and not widget.cls.endswith(_LISTS)
            if position in inside or (is_button and any(_holds(box, *widget.center) for box in avoided)):
                widgets[position] = widget._replace(flags=widget.flags & ~Flag.ENABLED)
        return Tree(widgets) if revealing or avoided else tree, avoided, revealing

    def _hidden(self, widget: Widget) -> Widget:
        hide = partial(self.secrets.hide_label, is_button=widget.cls.endswith("Button"))
        text = self.secrets.hide(widget.text) if widget.has(Flag.EDITABLE) else hide(widget.text)
        if widget.has(Flag.PASSWORD) and text == widget.text:  # it may hold a part of one
            text = "•" * len(text)
        return widget._replace(text=text, description=hide(widget.description), hint=hide(widget.hint))


def _fields(observation: Observation) -> dict[int, Field]:
    """By position."""
    fields, counts, tree = {}, Counter[tuple[str, str]](), observation.tree or Tree(())
    for position, widget in enumerate(tree):
        if widget.has(Flag.EDITABLE):
            name = widget.resource_id, widget.hint or field_label(tree, position)
            fields[position] = (observation.activity, *name, counts[name])
            counts[name] += 1
    return fields


def _holder(tree: Tree, position: int) -> int:
    """The button or row that a touch on this widget reaches."""
    for candidate in [position, *tree.ancestors(position)][:-1][:_HOLDER_DEPTH]:
        if tree[candidate].has(_PRESSABLE | Flag.EDITABLE) or tree[tree[candidate].parent].cls.endswith(_LISTS):
            return candidate
    return position


def _reaches(bound: BoundAction, tree: Tree | None, avoided: Widget) -> bool:
    match bound.action:
        case a.Scroll():
            return False
        case a.WidgetAction() if tree and bound.position is not None:
            return _holds(avoided, *tree[bound.position].center)
        case a.TapPoint(x, y):
            return _holds(avoided, x, y)
        case a.Swipe(x1, y1, x2, y2):  # a short one is a tap, and a sideways one flips a switch
            return _holds(avoided, x1, y1) and (_holds(avoided, x2, y2) or abs(x2 - x1) > abs(y2 - y1))
        case a.PressKey("enter") if tree and (button := _submits(tree)) and _holds(avoided, *button.center):
            return True
        case a.PressKey("enter" | "dpad-center") | a.TypeText() | a.EraseText() if tree:
            return any(widget.has(Flag.FOCUSED) and _holds(avoided, *widget.center) for widget in tree)
    return False


def _submits(tree: Tree) -> Widget | None:
    """The first button after the focused field: Enter in a form usually does what that does."""
    field = _focused_field(tree)
    after = [] if field is None else list(tree)[tree.subtree(field)[-1] + 1 :]
    return next((w for w in after if w.has(Flag.CLICKABLE) and not w.has(Flag.EDITABLE | Flag.CHECKABLE)), None)


def _focused_field(tree: Tree) -> int | None:
    return next((p for p, widget in enumerate(tree) if widget.has(Flag.FOCUSED) and widget.has(Flag.EDITABLE)), None)


def _holds(widget: Widget, x: int, y: int) -> bool:
    return widget.left <= x < widget.right and widget.top <= y < widget.bottom
