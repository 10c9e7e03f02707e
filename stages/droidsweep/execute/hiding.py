"""Puts secrets into the actions that go to the device, and hides them in the screens and pictures that come back."""

import io
from collections import Counter
from dataclasses import replace
from functools import lru_cache, partial

from droidsweep.execute.secrets import Secrets, tokens_in
from droidsweep.gui import actions as a
from droidsweep.gui.actions import Action, BoundAction
from droidsweep.gui.lookup import focused_field
from droidsweep.gui.trace import Observation
from droidsweep.gui.tree import Flag, Tree, Widget
from droidsweep.screens.inputs import field_label

_TEXT_FIELDS = {a.SetText: "text", a.TypeText: "text", a.OpenLink: "url"}

Field = tuple[str | None, str, str, int]  # its activity, id and label, and how many before it have the same


class Hider:
    def __init__(self, secrets: Secrets) -> None:
        self.secrets = secrets
        self._hidden_tree = lru_cache(maxsize=512)(self._hide_tree)
        self._revealing: tuple[Widget, ...] = ()  # the widgets of the current screen that show a secret
        self._can_picture = True
        self._is_revealing_below = False
        self._secret_fields: dict[Field, str] = {}  # with the token of what was typed there
        self._password_fields: set[Field] = set()  # ever seen as one, since a toggle may show the password
        self._seen = Observation(None, None)  # as the device showed it
        self._typing: str | None = None  # the secret of the action that is under way

    def forget_fields(self) -> None:
        """After a wipe, no field holds a secret."""
        self._secret_fields.clear()

    def reveal(self, bound: BoundAction) -> BoundAction:
        """The action with the secrets in place of their tokens."""
        if isinstance(bound.action, a.SetText | a.TypeText) and self._seen.tree:
            self._note_typing(bound.action, bound.position, self._seen.tree)
        if field := _TEXT_FIELDS.get(type(bound.action)):
            revealed = self.secrets.reveal(getattr(bound.action, field))
            return replace(bound, action=replace(bound.action, **{field: revealed}))
        return bound

    def hide_action(self, action: Action) -> Action:
        field = _TEXT_FIELDS.get(type(action))
        return replace(action, **{field: self.secrets.hide(getattr(action, field))}) if field else action

    def hide(self, observation: Observation) -> Observation:
        """The observation with tokens in place of secrets."""
        fields, self._seen = self._hidden_fields(observation), observation
        if self.secrets.literals and (shown := observation.tree) and any(w.takes_password for w in shown):
            self._password_fields.update(field for p, field in _fields(observation).items() if shown[p].takes_password)
        if not self.secrets:
            return observation
        hide, tree = self.secrets.hide, observation.tree
        tree, self._revealing = self._hidden_tree(tree, fields, len(self.secrets)) if tree else (tree, ())
        notices = tuple(map(hide, observation.notices))
        # A toast is in no tree, and neither is the window below a dialog.
        is_floating = tree is not None and tree.floating
        self._can_picture = notices == observation.notices and not (is_floating and self._is_revealing_below)
        self._is_revealing_below = self._is_revealing_below if is_floating else bool(self._revealing)
        failures = tuple(replace(failure, raw=hide(failure.raw)) for failure in observation.failures)
        return replace(observation, tree=tree, notices=notices, failures=failures)

    def hide_in_picture(self, png: bytes, screen_width: int) -> bytes | None:
        """The screenshot with the widgets that show a secret painted over; None if one may show elsewhere."""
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

    def _note_typing(self, action: a.SetText | a.TypeText, position: int | None, tree: Tree) -> None:
        position = focused_field(tree) if position is None else position
        field = _fields(self._seen).get(position) if position is not None else None
        is_password = None if position is None else tree[position].takes_password or field in self._password_fields
        self.secrets.typed(action.text, as_password=is_password)
        hidden = self.secrets.hide(action.text)
        self._typing = hidden if tokens_in(hidden) else None
        if self.secrets and position is not None and field:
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

    def _hide_tree(
        self, tree: Tree, fields: tuple[tuple[int, str], ...], _count: int
    ) -> tuple[Tree, tuple[Widget, ...]]:
        """Also returns the widgets that showed a secret. The count of secrets is part of the cache's key."""
        widgets = [self._hide_widget(widget) for widget in tree]
        for position, hidden in fields:
            if tree[position].text not in ("", tree[position].hint):
                widgets[position] = widgets[position]._replace(text=hidden)
        revealing = tuple(widget for widget, was in zip(widgets, tree, strict=True) if widget != was)
        return Tree(widgets) if revealing else tree, revealing

    def _hide_widget(self, widget: Widget) -> Widget:
        hide = partial(self.secrets.hide_label, is_button=widget.cls.endswith("Button"))
        text = self.secrets.hide(widget.text) if widget.has(Flag.EDITABLE) else hide(widget.text)
        if widget.has(Flag.PASSWORD) and text == widget.text:  # it may hold a part of one
            text = "•" * len(text)
        return widget._replace(text=text, description=hide(widget.description), hint=hide(widget.hint))


def _fields(observation: Observation) -> dict[int, Field]:
    """The text fields of the screen, by position."""
    fields, counts, tree = {}, Counter[tuple[str, str]](), observation.tree or Tree(())
    for position, widget in enumerate(tree):
        if widget.has(Flag.EDITABLE):
            name = widget.resource_id, widget.hint or field_label(tree, position)
            fields[position] = (observation.activity, *name, counts[name])
            counts[name] += 1
    return fields
