"""How a config or a hints file names widgets and activities."""

import re
import unicodedata
from collections.abc import Iterable
from fnmatch import fnmatchcase

from droidsweep.gui.trace import Observation
from droidsweep.gui.tree import Flag, Widget

_MAX_TEXT = 500


class Names:
    """Each matches a whole text, in any letter case. `*` stands for any run of characters."""

    def __init__(self, names: Iterable[str] = ()) -> None:
        self._names = [re.sub(r"[?[]", r"[\g<0>]", _plain(name)) for name in names]  # only `*` is special

    def __bool__(self) -> bool:
        return bool(self._names)

    def has_widget(self, widget: Widget) -> bool:
        """By its text, description, hint or id. What was typed into it is no name."""
        text = "" if widget.has(Flag.EDITABLE) else widget.text
        return self._has(text, widget.description, widget.hint, widget.short_id, widget.resource_id)

    def has_activity(self, activity: str | None) -> bool:
        """By its full or its simple name, with or without a leading dot."""
        simple = (activity or "").rpartition(".")[2]
        return activity is not None and self._has(activity, simple, f".{simple}")

    def has_screen(self, observation: Observation) -> bool:
        tree = observation.tree
        return tree is not None and (self.has_activity(observation.activity) or any(map(self.has_widget, tree)))

    def _has(self, *texts: str) -> bool:
        return any(fnmatchcase(_plain(text[:_MAX_TEXT]), name) for name in self._names for text in texts if text)


def _plain(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).split()).casefold()
