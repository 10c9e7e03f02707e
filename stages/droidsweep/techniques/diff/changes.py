"""A difference in what a user sees or can do, and whether that is likely a regression."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from droidsweep.apk.app import App
from droidsweep.gui.wording import short_name
from droidsweep.screens.layout import popup_title
from droidsweep.techniques.diff.matching import Shown, matching

_WINDOWS = {"popup": "a dialog or menu", "drawer": "the drawer", "foreign": "another app", "gone": "the home screen"}


class Kind(StrEnum):
    """The likeliest regression first. From `WORDING` on, a change is likely intended."""

    DEAD = "dead"  # an action now does nothing
    LOST = "lost"  # data is not shown
    VALUE = "value"
    STATE = "state"
    EXTRA = "extra"  # data is shown that was not
    SCREEN = "screen"
    SORTING = "sorting"  # of data
    ACTION_GONE = "action-gone"  # a button or field
    WORDING = "wording"
    NEW_SCREEN = "new-screen"  # at launch, as a dialog, or where nothing happened before
    GONE = "gone"
    ADDED = "added"
    ORDER = "order"
    LAYOUT = "layout"
    SCROLLED = "scrolled"
    REQUEST = "request"  # to the server

    @property
    def rank(self) -> int:
        return list(Kind).index(self)

    @property
    def is_major(self) -> bool:
        return self.rank < Kind.WORDING.rank

    @property
    def is_of_data(self) -> bool:
        return self in (Kind.LOST, Kind.VALUE, Kind.STATE, Kind.EXTRA, Kind.SORTING)

    @property
    def is_order(self) -> bool:
        return self in (Kind.SORTING, Kind.ORDER)

    @property
    def is_page(self) -> bool:
        return self in (Kind.DEAD, Kind.SCREEN, Kind.NEW_SCREEN)


class Change(NamedTuple):
    what: Kind
    key: str  # the same for each sighting, whatever the data
    activity: str
    widget: str  # its id, or else its class
    old: str
    new: str
    old_position: int | None = None
    new_position: int | None = None
    state: int = 0  # the flag that differs
    is_of_input: bool = False  # one build shows typed text there
    alters_data: bool = False  # and it is in a field, or a row has lost it

    @property
    def is_telling(self) -> bool:
        """Hardly anyone means the user's own text to differ, or an action to do nothing."""
        return self.is_of_input or self.what is Kind.DEAD

    @property
    def subject(self) -> str:
        """The key, whatever happened to the widget."""
        return self.key.partition(" ")[2]


@dataclass(frozen=True)
class Builds:
    old: App
    new: App

    def is_same_page(self, old: Shown, new: Shown) -> bool:
        if old.window != new.window:
            return False
        is_renamed = old.activity not in self.new.activities or new.activity not in self.old.activities
        return old is new or ((old.activity == new.activity or is_renamed) and matching(old, new).looks_alike)


def page_name(screen: Shown) -> str:
    title = popup_title(screen.tree) if screen.window == "popup" else "" if screen.window else screen.screen.title
    name = _WINDOWS.get(screen.window, short_name(screen.activity))
    return f"{name} “{title[:40]}”" if title.strip() else name
