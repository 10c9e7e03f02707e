"""What a button is for, in any language. Every technique asks here.

The best evidence decides: what a press did, then the framework's role for the button, then the name of its id, then
the name of the string resource that it shows, and last its visible text, which helps only if it is English.
"""

import re
from functools import lru_cache
from typing import Final

from droidsweep.gui.trace import Step
from droidsweep.gui.tree import Tree
from droidsweep.screens.text import is_typed, words


class Purpose:
    """Bits, since a dialog's Delete both submits and deletes."""

    SUBMIT: Final = 1 << 0  # OK, Save
    CONTINUE: Final = 1 << 1  # it may submit a form: Next, Search
    ADD: Final = 1 << 2
    DELETE: Final = 1 << 3
    CHANGE: Final = 1 << 4  # another command that changes data: Archive, Sort
    CANCEL: Final = 1 << 5  # it gives up what was entered
    LEAVE: Final = 1 << 6  # Back, Up, Close
    OVERFLOW: Final = 1 << 7  # it opens the options menu
    NAVIGATION: Final = 1 << 8  # the button at the start of the app bar

    CONFIRM: Final = SUBMIT | CONTINUE | ADD
    DISMISS: Final = CANCEL | LEAVE
    RETREAT: Final = DISMISS | DELETE


_FRAMEWORK = {
    "button1": Purpose.SUBMIT,
    "button2": Purpose.CANCEL,
    "touch_outside": Purpose.CANCEL,
    "action_mode_close_button": Purpose.LEAVE,
}

# Words that count at the start of a label or name, and words that also count at its end. `$` means alone.
_VERBS = {
    Purpose.SUBMIT: ("set$|yes|allow|shutter|sign ?up|register$",
                     "ok|save|done|submit|confirm|apply|accept|finish|positive|send|(log|sign) ?in$"),
    Purpose.CANCEL: ("no$|no thanks|not now|revert", "cancel|discard|negative|abort"),
    Purpose.LEAVE | Purpose.NAVIGATION: ("(navigate |home as )?up$", "navigate up"),
    Purpose.NAVIGATION: ("navigate home|drawer$|open navigation", "drawer open|open (navigation )?drawer"),
    Purpose.OVERFLOW: ("more options$", "overflow"),
    Purpose.CHANGE: ("back ?up|undo|start|stop|toggle|complete|cut|move|sort|skip",
                     "archive|restore|import|paste|copy|duplicate|previous"),
    Purpose.LEAVE: ("back$|go back|collapse", "back|close|dismiss|exit|quit"),
    Purpose.DELETE: ("(log|sign) ?out", "delete|remove|clear|reset|erase|logout"),
    Purpose.ADD: ("new|plus", "add|create|insert"),
    Purpose.CONTINUE | Purpose.CHANGE: ("next", "next|continue"),
    Purpose.CONTINUE: ("set|go$|(log|sign) ?in with", "search|rename|update|connect"),
}  # fmt: skip
_AT_START = {purpose: re.compile(rf"(?:{first}|{either})\b") for purpose, (first, either) in _VERBS.items()}
_AT_END = {purpose: re.compile(rf"\b(?:{either})$") for purpose, (_, either) in _VERBS.items()}
# What names hold besides their meaning, and the object of a verb: `add_to_list`, `back_to_login`.
_FILLER = re.compile(
    r"\b(abc|action|bar|bt|btn|button|cd|content|desc|description|dialog|fab|ic|icon|image|img|item|iv|label|lbl|menu|"
    r"str|string|text|title|tv|txt|view)\b| to .*"
)
_LONGEST_COMMAND = 4  # words; the end of a sentence is not its verb
_SETTINGS = re.compile(r"settings?\b|preferences?\b|\b(prefs?|config|configuration|configure|options?)\b")
_LANGUAGE = re.compile(r"\b(language|locale)s?\b")


def purpose_of(tree: Tree, position: int, *, is_data: bool = False) -> int:
    """Before it is pressed. The label of one of the user's items says nothing of what a tap on it does."""
    widget_id, label = tree[position].short_id, tree.label(position)
    if is_data or is_typed(tree, label):
        label = ""
    is_frameworks = tree.floating or tree[position].resource_id.startswith("android:")
    if widget_id in ("button1", "button2") and not is_frameworks:  # as a layout editor names any button
        widget_id = ""
    return _declared(widget_id, tree.names.get(label, ""), label[:80])


def purpose_said(tree: Tree, label: str) -> int:
    """By a label alone, and the name of its string resource."""
    return 0 if is_typed(tree, label) else _declared("", tree.names.get(label, ""), label[:80])


def purpose_shown(step: Step, expected: int) -> int:
    """Corrects what `purpose_of` expected by what the press did.

    A Cancel that keeps the input stays a Cancel: that is a bug for the oracles to find.
    """
    before, after = step.before, step.after.tree
    if before is None or step.after.failures:
        return expected
    if after is None:  # the task ended
        return expected or Purpose.LEAVE
    if step.kept_input and not expected & Purpose.CANCEL:
        return _overruled(expected, Purpose.ADD if after.has_field else Purpose.SUBMIT)
    return expected & ~Purpose.DISMISS if step.opens_popup else expected


def is_called(tree: Tree, position: int, *verbs: str) -> bool:
    """By its id, the name of its string resource, or its label."""
    label = tree.label(position)
    return not set(verbs).isdisjoint(words(f"{tree[position].short_id} {tree.names.get(label, '')} {label}").split())


def is_settings(tree: Tree, activity: str, title: str) -> bool:
    """By the ids of the framework's preference rows, the activity's name, or the title."""
    has_preferences = {"android:id/title", "android:id/summary"} <= {widget.resource_id for widget in tree}
    return has_preferences or any(_mentions(tree, name, _SETTINGS) for name in (activity.rpartition(".")[2], title))


def is_about_language(tree: Tree, title: str) -> bool:
    return _mentions(tree, title, _LANGUAGE)


def _mentions(tree: Tree, label: str, topic: re.Pattern[str]) -> bool:
    return not is_typed(tree, label) and bool(topic.search(words(f"{tree.names.get(label, '')} {label}")))


@lru_cache(maxsize=10_000)
def _declared(widget_id: str, string_name: str, label: str) -> int:
    named = _meaning(widget_id) or _meaning(string_name) or _meaning(label)
    if widget_id in _FRAMEWORK:
        return _overruled(named, _FRAMEWORK[widget_id])
    return named or (Purpose.ADD if "fab" in words(widget_id).split() else 0)


def _overruled(weaker: int, stronger: int) -> int:
    """Keeps those bits of the weaker evidence that do not contradict the stronger."""
    return stronger | weaker & ~(Purpose.CONFIRM if stronger & Purpose.DISMISS else Purpose.DISMISS)


def _meaning(name: str) -> int:
    """The last word decides before the first, since a name may start with its screen's: `add_note_cancel`."""
    parts = _FILLER.sub("", words(name)).split()
    phrase = " ".join(parts)
    at_end = (purpose for purpose, verbs in _AT_END.items() if verbs.search(phrase))
    at_start = (purpose for purpose, verbs in _AT_START.items() if verbs.match(phrase))
    return (next(at_end, 0) if 1 < len(parts) <= _LONGEST_COMMAND else 0) or next(at_start, 0)
