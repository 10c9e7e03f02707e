"""The JSON files of a DroidBot run. Kea is built on DroidBot, and writes the same with more fields."""

import json
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, Field, ValidationError

from droidsweep.gui.hierarchy import MAX_DEPTH, MAX_WIDGETS, Unreadable, Window, on_screen
from droidsweep.gui.tree import Flag, Widget
from droidsweep.importers.files import File

MAX_JSON_BYTES = 64 << 20

Coordinate = Annotated[float, Field(allow_inf_nan=False)]
Record = TypeVar("Record", bound=BaseModel)

_FLAGS = {
    "clickable": Flag.CLICKABLE,
    "long_clickable": Flag.LONG_CLICKABLE,
    "checkable": Flag.CHECKABLE,
    "checked": Flag.CHECKED,
    "scrollable": Flag.SCROLLABLE,
    "editable": Flag.EDITABLE,
    "enabled": Flag.ENABLED,
    "focusable": Flag.FOCUSABLE,
    "focused": Flag.FOCUSED,
    "selected": Flag.SELECTED,
    "is_password": Flag.PASSWORD,
}


class View(BaseModel):
    temp_id: int | None = None  # its index in the state's views
    parent: int = -1
    view_str: str | None = None
    package: str | None = None
    cls: str | None = Field(None, alias="class")
    resource_id: str | None = None
    text: str | None = None
    content_description: str | None = None
    bounds: tuple[tuple[Coordinate, Coordinate], tuple[Coordinate, Coordinate]]
    visible: bool = True
    enabled: bool = True
    clickable: bool = False
    long_clickable: bool = False
    checkable: bool = False
    checked: bool = False
    scrollable: bool = False
    editable: bool = False
    focusable: bool = False
    focused: bool = False
    selected: bool = False
    is_password: bool = False

    @property
    def center(self) -> tuple[int, int]:
        (left, top), (right, bottom) = self.bounds
        return int(left / 2 + right / 2), int(top / 2 + bottom / 2)

    def widget(self, parent: int) -> Widget:
        """The view as a widget. One that is out of sight gets no bounds."""
        bounds = on_screen(*(int(value) for corner in self.bounds for value in corner)) if self.visible else ()
        flags = sum(bit for name, bit in _FLAGS.items() if getattr(self, name))
        words = self.resource_id or "", self.text or "", self.content_description or ""
        return Widget(parent, self.cls or "", *words, "", 0, flags, *bounds)


class State(BaseModel):
    state_str: str
    foreground_activity: str | None = None
    views: list[View] = Field(max_length=MAX_WIDGETS)

    def windows(self) -> list[tuple[Window, list[View]]]:
        """The state's windows, each with its views in the order of its widgets."""
        children: dict[int, list[int]] = {}
        for index, view in enumerate(self.views):
            children.setdefault(view.parent, []).append(index)
        windows: list[tuple[Window, list[View]]] = []
        stack = [(root, -1, 1) for root in reversed(children.get(-1, []))]
        while stack:
            index, parent, depth = stack.pop()
            if depth > MAX_DEPTH:
                raise Unreadable(f"its views nest deeper than the limit of {MAX_DEPTH} levels")
            if parent < 0:
                windows.append((Window(self.views[index].package or "", []), []))
            window, views = windows[-1]
            stack += [(child, len(views), depth + 1) for child in reversed(children.get(index, []))]
            window.widgets.append(self.views[index].widget(parent))
            views.append(self.views[index])
        if sum(len(views) for _, views in windows) != len(self.views):
            raise Unreadable("some of its views name a parent that leads to no root")
        return windows


class Input(BaseModel):
    event_type: str | None = None
    view: View | None = None
    x: Coordinate | None = None
    y: Coordinate | None = None
    start_view: View | None = None
    start_x: Coordinate | None = None
    start_y: Coordinate | None = None
    end_view: View | None = None
    end_x: Coordinate | None = None
    end_y: Coordinate | None = None
    duration: Coordinate | None = None
    direction: str | None = None
    text: str | None = None
    name: str | None = None
    intent: str | None = None


class Event(BaseModel):
    event: Input
    event_str: str = ""
    start_state: str | None = None
    stop_state: str | None = None


class Summary(BaseModel):
    """What is used of utg.js. Its graph may cover only the last restart, so the events are read instead."""

    app_package: str = ""
    app_sha256: str = ""
    device_sdk_version: int | str | None = None


def load(file: File, kind: type[Record]) -> Record:
    text = file.text(MAX_JSON_BYTES).strip()
    if kind is Summary:
        text = text.partition("=")[2].rstrip(";")
    try:
        values: Any = json.loads(text)
    except ValueError as error:
        raise Unreadable(f"its JSON is cut short or broken ({str(error)[:100]})") from None
    except RecursionError:
        raise Unreadable("its JSON nests too deeply") from None
    try:
        return kind.model_validate(values)
    except ValidationError as error:
        first = error.errors()[0]
        where = ".".join(map(str, first["loc"])) or "the top"
        raise Unreadable(f"it is no DroidBot {kind.__name__.lower()} (at {where}: {first['msg']})") from None
