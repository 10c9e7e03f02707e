"""Section 5.1, Intent: what the manifest declares, as a phone or another app would send it.

An intent without the extras that always come with it crashes almost any app and proves nothing. So only actions whose
contents Android documents are sent, and only to components that are open to everyone.
"""

from collections.abc import Iterator
from typing import Literal

from droidsweep.apk.app import App, Component, IntentFilter
from droidsweep.gui.actions import SendIntent

_ACTION, _CATEGORY, _EXTRA = "android.intent.action.", "android.intent.category.", "android.intent.extra."
_TEXT = "Quokka https://example.invalid/quokka"
_MAX_PER_FILTER = 4

_WITH_DATA = {_ACTION + name for name in ("VIEW", "EDIT", "SENDTO", "DIAL")}
_SHARES = {_ACTION + "SEND", _ACTION + "SEND_MULTIPLE"}
_TO_ACTIVITIES: dict[str, tuple[str, ...]] = {  # with their extras
    _ACTION + "SEARCH": ("query=Quokka",),
    _ACTION + "WEB_SEARCH": ("query=Quokka",),
    _ACTION + "PROCESS_TEXT": (f"{_EXTRA}PROCESS_TEXT=Quokka",),
    _ACTION + "CREATE_SHORTCUT": (),
    _ACTION + "APPLICATION_PREFERENCES": (),
    _ACTION + "MANAGE_NETWORK_USAGE": (),
    _ACTION + "SHOW_ALARMS": (),
    _ACTION + "MUSIC_PLAYER": (),
    "android.media.action.STILL_IMAGE_CAMERA": (),
    "android.media.action.MEDIA_PLAY_FROM_SEARCH": ("query=Quokka", f"{_EXTRA}focus=vnd.android.cursor.item/*"),
}
_BOOT = _ACTION + "BOOT_COMPLETED"
_BROADCASTS: dict[str, tuple[str, ...]] = {
    _BOOT: (),
    _ACTION + "MY_PACKAGE_REPLACED": (),
    _ACTION + "TIME_SET": (),
    _ACTION + "TIMEZONE_CHANGED": ("time-zone=UTC",),
    _ACTION + "LOCALE_CHANGED": (),
    "android.appwidget.action.APPWIDGET_ENABLED": (),
    "android.appwidget.action.APPWIDGET_DISABLED": (),
}
# A receiver in the manifest gets these only if the app targets an API level below 26.
_OLD_BROADCASTS = {
    "android.media.AUDIO_BECOMING_NOISY",
    *(_ACTION + name for name in ("DATE_CHANGED", "USER_PRESENT", "BATTERY_LOW", "BATTERY_OKAY")),
    *(_ACTION + name for name in ("ACTION_POWER_CONNECTED", "ACTION_POWER_DISCONNECTED", "DEVICE_STORAGE_LOW")),
}
_SUBTYPES = {"*": "text/plain", "text": "text/plain", "image": "image/png", "audio": "audio/mpeg", "video": "video/mp4"}
_OPAQUE = {"mailto": "quokka@example.invalid", "tel": "2025550100", "sms": "2025550100", "smsto": "2025550100"}
_OPAQUE |= {"geo": "47.37,8.54"}


def intents(app: App) -> tuple[list[SendIntent], list[str]]:
    """The intents to send, and the actions of exported components for which no realistic intent is known."""
    found: list[SendIntent] = []
    left_out: set[str] = set()
    for component in app.components:
        if component.name == app.space_manager and component.enabled:  # Settings may open it even if not exported
            found.append(SendIntent("activity", component.name, _ACTION + "VIEW"))
        if not component.exported or not component.enabled or component.permission:
            continue
        for declared in component.filters:
            for action in declared.actions:
                made = list(_made(app, component, declared, action))[:_MAX_PER_FILTER]
                found += made
                if not made and action != _ACTION + "MAIN":
                    left_out.add(action)
    return list(dict.fromkeys(found)), sorted(left_out - {intent.action for intent in found})


def _made(app: App, component: Component, declared: IntentFilter, action: str) -> Iterator[SendIntent]:
    def intent(to: Literal["activity", "receiver"], data: str = "", mime: str = "", *extras: str) -> SendIntent:
        categories = tuple(name for name in declared.categories if name in (_CATEGORY + "BROWSABLE", menu))
        return SendIntent(to, component.name, action, categories, data, mime, extras)

    menu = _menu_of(declared) if action == _ACTION + "MAIN" else None
    if component.kind == "receiver" and _is_delivered(app, action) and not declared.schemes:
        yield intent("receiver", "", "", *_BROADCASTS.get(action, ()))
    if component.kind != "activity":
        return
    if menu and component.name != app.launcher:
        yield intent("activity")
    elif action in _TO_ACTIVITIES:
        yield intent("activity", "", "text/plain" if declared.mime_types else "", *_TO_ACTIVITIES[action])
    elif _CATEGORY + "DEFAULT" not in declared.categories:  # without it, no implicit intent matches
        return
    elif action in _SHARES:
        for mime in _file_types(declared):
            is_text = mime == "text/plain" and action == _ACTION + "SEND"
            yield intent("activity", "", mime, *([f"{_EXTRA}TEXT={_TEXT}", f"{_EXTRA}SUBJECT=Quokka"] * is_text))
    elif action in _WITH_DATA:
        if not declared.mime_types:
            yield from (intent("activity", link) for link in _links(declared))
        elif not declared.schemes or "content" in declared.schemes:
            yield from (intent("activity", "", mime) for mime in _file_types(declared))


def _menu_of(declared: IntentFilter) -> str | None:
    """The category under which a launcher, Settings or the app lists an entry point; None for MAIN alone."""
    named = (name for name in declared.categories if name not in (_CATEGORY + "DEFAULT", _CATEGORY + "BROWSABLE"))
    return min(named, key=lambda name: name != _CATEGORY + "LAUNCHER", default=None)


def _is_delivered(app: App, action: str) -> bool:
    if action == _BOOT:
        return "android.permission.RECEIVE_BOOT_COMPLETED" in app.permissions
    return action in _BROADCASTS or (action in _OLD_BROADCASTS and app.target_sdk < 26)


def _file_types(declared: IntentFilter) -> list[str]:
    """Concrete MIME types for the filter. Cursor types are left out, as they need a real row of a provider."""
    kinds = (mime for mime in declared.mime_types if not mime.startswith("vnd.android.cursor"))
    concrete = (_SUBTYPES.get(mime.partition("/")[0], "") if mime.endswith("*") else mime for mime in kinds)
    return list(dict.fromkeys(filter(None, concrete)))


def _links(declared: IntentFilter) -> list[str]:
    """URLs that the filter accepts, each with and without an id."""
    links = []
    for path in declared.paths or ("/",):
        for scheme in (scheme for scheme in declared.schemes if scheme not in ("file", "content")):
            host = next(iter(declared.hosts), "*")
            host = "example.invalid" if host == "*" else host.replace("*", "www")
            link = f"{scheme}://{host}{path}"
            with_id = f"{link}{'' if declared.paths else 1}?id=1"
            links += [f"{scheme}:{_OPAQUE[scheme]}"] if scheme in _OPAQUE else [link, with_id]
    return list(dict.fromkeys(links))
