"""Tells when a sweep tested almost nothing, what stopped it, and what to do. See docs/incomplete.md."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from droidsweep.apk.app import App
from droidsweep.coverage import visited as v
from droidsweep.device.backend import backend_of
from droidsweep.pipeline.settings import Settings
from droidsweep.screens.names import Names
from droidsweep.screens.reader import Screen

_LEAST_EVENTS = 5
_LOGIN_SHARE, _WEB_SHARE = 0.2, 0.5  # of the steps outside the settings
_ERROR_PAGE_CONTROLS = 5
_MOST_CODE = 2 / 3
_FEW_ACTIVITIES = 1 / 4
_QUOTED_TEXTS, _LONGEST_QUOTE = 3, 60

_INTENDED = "If this screen is all there is to test, put one of its texts or ids in steering.require"
_LOG_IN = "add a flow that logs in, under [[steering.setup]] in the config"
_USE_ADB = "use --device adb, which runs web pages and native code"


class Wall(NamedTuple):
    """What stopped a sweep."""

    screens: Sequence[Screen]  # the first is the one to name
    cause: str  # with {} for the screen
    remedy: str


def shortfall(
    visited: v.Visited, app: App, settings: Settings, methods: Mapping[str, bool], idle_setups: Sequence[str]
) -> str | None:
    """`methods` says which of the app's methods ran, and `idle_setups` has each `when` whose flow never did."""
    if visited.events < _LEAST_EVENTS or (not visited.inputs and v.controls_of(visited.screens)):
        return (
            f"the budget was used up on starting the app, which got {'almost no' if visited.inputs else 'no'} input; "
            "raise --budget, or use fewer --workers on a busy machine"
        )
    never_set_up = bool(idle_setups) and len(idle_setups) == len(settings.steering.setup)
    if wall := _wall(visited, app, settings, methods, never_set_up):
        cause = wall.cause.format(_described(wall.screens[0]))
        if never_set_up:
            return f"{cause}, and no screen matched a setup flow's when = {idle_setups[0]!r}; correct that name"
        required = Names(settings.steering.require)
        if not any(required.has_widget(widget) for screen in wall.screens for widget in screen.tree):
            return f"{cause}; {wall.remedy}. {_INTENDED}"
    return None


def _wall(
    visited: v.Visited, app: App, settings: Settings, methods: Mapping[str, bool], never_set_up: bool
) -> Wall | None:
    own = ".".join(app.launcher.split(".")[:2]) + "."  # libraries bring activities and methods too
    activities = {name for name in app.activities if name.startswith(own)}
    has_missed_most = bool(activities) and len(activities & visited.opened) <= _FEW_ACTIVITIES * len(activities)
    # Many apps offer their settings in front of the login.
    screens = {screen: n for screen, n in visited.screens.items() if not screen.is_settings}

    def is_often(wall: Collection[Screen], share: float) -> bool:
        return bool(wall) and sum(screens[screen] for screen in wall) >= share * sum(screens.values())

    def has_more_than(wall: Collection[Screen]) -> bool:
        return v.shows_results(screens) or v.is_much(screens.keys() - wall, 2 if has_missed_most else 1)

    logins = [screen for screen in screens if v.has_password(screen)]
    if is_often(logins, _LOGIN_SHARE) and (never_set_up or not has_more_than(logins)):
        return Wall(logins, "the sweep never got past the login in {}", _LOG_IN)
    is_real = backend_of(settings).has_pool
    connect = "check that the device reaches the app's server" if is_real else "allow the app's server in network.allow"
    connect = "record the answers that it lacks" if settings.har else connect
    web_pages = [screen for screen in screens if v.has_empty_web_page(screen)]
    if is_often(web_pages, _WEB_SHARE) and not has_more_than(web_pages):
        return Wall(web_pages, "the WebView in {} stayed empty", connect if is_real else _USE_ADB)

    first = [screen for screen, _ in visited.screens.most_common() if screen.activity in visited.opened]
    if not first or v.is_much(visited.screens) or v.shows_results(visited.screens):
        return None
    controls = v.controls_of(first)
    if not controls and not any(map(v.words_of, first)):
        return Wall(first, "the window of {} stayed blank", connect if is_real else f"{_USE_ADB}, or {connect}")
    # A tiny app may have buttons that change nothing on screen. An error page has something behind it.
    ran = [reached for name, reached in methods.items() if name.startswith(own)]
    # A form may have the permission only for its ads. It is all there is if every activity opened and its code ran.
    is_whole_form = bool(ran) and activities <= visited.opened and any(map(v.is_form, first))
    is_online = "android.permission.INTERNET" in app.permissions
    hides_more = sum(ran) < _MOST_CODE * len(ran) or (is_online and not is_whole_form)
    is_error_page = hides_more and not visited.answered and len(controls) <= _ERROR_PAGE_CONTROLS
    if not controls or is_error_page or has_missed_most or never_set_up:
        remedy = f"add a setup flow that gets past it, raise --budget, or, if it shows an error, {connect}"
        return Wall(first, "the sweep never got past its first screen, {}", remedy)
    return None


def _described(screen: Screen) -> str:
    """Its activity and its first words."""
    words = [f"“{' '.join(text.split())[:_LONGEST_QUOTE].strip()}”" for text in v.words_of(screen)[:_QUOTED_TEXTS]]
    return screen.activity.rpartition(".")[2] + (f" ({', '.join(words)})" if words else "")
