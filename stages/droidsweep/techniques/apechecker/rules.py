"""Section 3.1: the three fault patterns. The third fails in four ways, and each needs its own lifecycle event."""

import re
from dataclasses import dataclass
from typing import Literal

from droidsweep.failures.signature import Signature

Disturbance = Literal["rotate", "back", "home"]

_ANY = ("java.lang.Throwable", "java.lang.Exception", "java.lang.RuntimeException")


@dataclass(frozen=True, slots=True)
class Rule:
    name: str
    pattern: int
    summary: str
    remedy: str
    throws: tuple[tuple[str, str], ...]  # an exception, and a pattern for its message
    disturbances: tuple[Disturbance, ...] = ()  # the likeliest first

    def is_caught_by(self, exceptions: frozenset[str]) -> bool:
        return not exceptions.isdisjoint((*_ANY, *(exception for exception, _ in self.throws)))

    def explains(self, signature: Signature) -> bool:
        return any(signature.exception == cls and re.search(words, signature.message) for cls, words in self.throws)


_STATE, _ARGUMENT = "java.lang.IllegalStateException", "java.lang.IllegalArgumentException"

RULES = {
    rule.name: rule
    for rule in (
        Rule(
            "no-looper",
            2,
            "A background thread with no looper creates a GUI component",
            "Create and show it on the main thread, with runOnUiThread or Handler.post.",
            (("java.lang.RuntimeException", "Looper.prepare"), ("java.lang.NullPointerException", "Looper.prepare")),
        ),
        Rule(
            "gui-update",
            1,
            "A background thread updates the GUI",
            "Make the change on the main thread, with runOnUiThread, View.post or onPostExecute.",
            (
                ("android.view.ViewRootImpl$CalledFromWrongThreadException", ""),
                ("android.util.AndroidRuntimeException", "Looper threads"),
                (_STATE, "content of the adapter has changed|main thread|computing a layout"),
                ("java.lang.Throwable", "WebView method was called on thread"),
            ),
        ),
        Rule(
            "lost-state",
            3,
            "A fragment transaction may run after the activity has saved its state",
            "Check FragmentManager.isStateSaved first and put it off until onResume, or allow state loss.",
            ((_STATE, "Can not perform this action|has been destroyed|not associated with|not been attached"),),
            ("home", "rotate"),
        ),
        Rule(
            "leaked-dialog",
            3,
            "A dialog may be dismissed after its activity is gone",
            "Dismiss it in onDestroy and check isDestroyed here, or use a DialogFragment.",
            ((_ARGUMENT, "not attached to window manager|no dialog with id"),),
            ("rotate", "back"),
        ),
        Rule(
            "dead-window",
            3,
            "A window may be shown after its activity is gone",
            "Check isFinishing and isDestroyed first, or cancel the work in onDestroy.",
            (("android.view.WindowManager$BadTokenException", ""),),
            ("back", "rotate"),
        ),
        Rule(
            "detached-fragment",
            3,
            "A fragment may be used after it has left its activity",
            "Check isAdded first, or cancel the work in onDestroyView.",
            (
                (_STATE, "not attached to|Content view not yet created|did not return a View"),
                ("java.lang.NullPointerException", ""),
            ),
            ("rotate", "back"),
        ),
    )
}
