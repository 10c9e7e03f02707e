"""Steps as a person would say them."""

from droidsweep.gui import actions as a
from droidsweep.gui.actions import Action, Target
from droidsweep.gui.trace import Step
from droidsweep.gui.tree import Flag

_LONGEST_QUOTE = 48
_PLAIN: dict[type[Action], str] = {
    a.Reset: "Open the app, with no data",
    a.Launch: "Open the app again",
    a.Stop: "Force-stop the app",
    a.Kill: "Go Home, and let the system end the process",
    a.ClearState: "Clear the app's data",
    a.Upgrade: "Install the new build over the old one, and open it",
    a.HideKeyboard: "Hide the keyboard",
    a.PauseResume: "Pause the screen and resume it, as a system dialog would",
    a.StopStart: "Switch to another app, and come back",
    a.Relaunch: "Have the screen rebuilt (as a rotation would)",
    a.ProcessDeath: "Go Home, let the system end the process, and come back",
    a.OpenNotifications: "Pull down the notifications",
    a.OpenHomeScreen: "Go to the home screen, for the app's shortcuts and widgets",
    a.AwaitAlarm: "Go Home, let the system end the process, and wait for the app's next alarm or job",
    a.ReleaseAnswers: "Let the late answer arrive",
    a.LowMemory: "Let the system run low on memory",
}
_FAULTS: dict[a.Fault, str] = {
    "offline": "finds no network",
    "timeout": "times out",
    "401": "gets a 401",
    "429": "gets a 429",
    "500": "gets a 500",
    "cut-body": "gets half of its answer",
    "portal": "gets a captive portal's page",
    "empty-list": "gets an empty list{}",
    "null-field": "gets null{}",
    "missing-field": "gets no value{}",
    "swap": "is answered after the next request",
    "hold": "is answered late",
}
_TAPS: dict[type[Action], str] = {a.Tap: "Tap", a.DoubleTap: "Double-tap", a.LongTap: "Long-press"}
_POINT_TAPS = {"single": "Tap", "double": "Double-tap", "long": "Long-press"}


def sentence(step: Step) -> str:
    action = step.action
    if isinstance(action, a.SetText) and step.before and step.position is not None:
        is_password = step.before[step.position].has(Flag.PASSWORD)
        words = "a password" if is_password else _text(action.text)
        return f"Type {words} into {_name(action.target)}" if action.text else f"Empty {_name(action.target)}"
    if isinstance(action, a.TypeText) and any(w.has(Flag.PASSWORD) for w in step.before or ()):
        return "Type a password"
    words = _PLAIN.get(type(action)) or _on_screen(action) or _from_outside(action) or _by_its_fields(action)
    return words + _whereabouts(step)


def _whereabouts(step: Step) -> str:
    """For a widget that is tapped, and has neither label nor id."""
    action, tree = step.action, step.before
    if not isinstance(action, a.Tap | a.DoubleTap | a.LongTap) or not tree or step.position is None:
        return ""
    if action.target.label.strip() or action.target.resource_id:
        return ""
    window, (x, y) = tree[0], tree[step.position].center
    row = _third(y, window.top, window.bottom, ("top", "", "bottom"))
    column = _third(x, window.left, window.right, ("left", "", "right"))
    return f" at the {f'{row} {column}'.strip() or 'centre'}"


def _third(place: int, start: int, end: int, names: tuple[str, str, str]) -> str:
    return names[min(2, max(0, 3 * (place - start) // max(1, end - start)))]


def _on_screen(action: Action) -> str | None:
    match action:
        case a.Tap(target, hasty=True):
            return f"Tap {_name(target)}, and do not wait"
        case a.Tap(target) | a.DoubleTap(target) | a.LongTap(target):
            return f"{_TAPS[type(action)]} {_name(target)}"
        case a.Scroll(direction=direction):
            return f"Scroll {direction}"
        case a.SetNumber(steps=steps):
            return f"Turn the number picker by {steps:+}"
        case a.SelectItem(index=index):
            return f"Choose row {index + 1} of the list"
        case a.MoveSeekBar(percent=percent):
            return f"Move the slider to {percent}%"
        case a.TapPoint(x, y, style):
            return f"{_POINT_TAPS[style]} the screen at {x}, {y}"
        case a.Swipe(x1, y1, x2, y2):
            is_sideways = abs(x2 - x1) > abs(y2 - y1)
            return f"Swipe {('right' if x2 > x1 else 'left') if is_sideways else ('down' if y2 > y1 else 'up')}"
        case a.TypeText(text):
            return f"Type {_text(text)}"
        case a.EraseText(count):
            return f"Erase {count:,} character{'' if count == 1 else 's'}"
        case a.PressKey(key):
            return f"Press {key.replace('-', ' ').title()}"
    return None


def _from_outside(action: Action) -> str | None:
    match action:
        case a.Rotate(orientation):
            return f"Rotate to {orientation.replace('-', ' ')}"
        case a.Wait(duration_ms):
            return f"Wait {duration_ms / 1000:g} s"
        case a.OpenLink(url):
            return f"Open the link {quoted(url)}"
        case a.SendIntent(component=component, action=name, data=data):
            intent = f"the intent {short_name(name)}" if name else "an intent"
            return f"Send {intent} to {short_name(component)}" + (f", with {quoted(data)}" if data else "")
        case a.SetPermission(permission, granted):
            return f"{'Grant' if granted else 'Revoke'} the permission {short_name(permission)}"
        case a.SetNetwork(connected):
            return "Go online" if connected else "Go offline"
        case a.SetStorage(mounted):
            return f"{'Mount' if mounted else 'Remove'} the external storage"
        case a.SetDarkMode(enabled):
            return f"Turn dark mode {'on' if enabled else 'off'}"
        case a.SetFontScale(percent):
            return f"Set the font size to {percent}%"
        case a.SetLocale(locale):
            return f"Set the language to {locale}" if locale else "Set the language back"
        case a.SetTimeZone(zone):
            return f"Set the time zone to {zone}" if zone else "Set the time zone back"
        case a.BreakRequest(request):
            return f"Set up the network so that the next {request} {fault_in_words(action)}"
        case a.Hold(site):
            return (
                f"Hold back the background work in {short_name(site.removesuffix('.return'), 2)}, as a slow phone would"
            )
        case a.Release(site):
            return f"Let {short_name(site.removesuffix('.return'), 2)} finish"
    return None


def fault_in_words(action: a.BreakRequest) -> str:
    """What happens to the request, such as "gets a 500"."""
    return _FAULTS[action.fault].format(action.field and f" for {action.field}")


def _by_its_fields(action: Action) -> str:
    return " ".join([action.kind.replace("-", " ").capitalize(), *map(str, a.arguments(action).values())])


def short_name(name: str, parts: int = 1) -> str:
    return ".".join(name.split(".")[-parts:])


def _name(target: Target) -> str:
    if target.label.strip():
        return quoted(target.label)
    kind, short_id = short_name(target.cls), target.resource_id.rpartition(":id/")[2]
    return f"the {kind} #{short_id}" if short_id else f"the {kind}"


def _text(text: str) -> str:
    if not text.strip():
        return "only white space"
    return quoted(text) + (f" ({len(text):,} characters)" if len(text) > _LONGEST_QUOTE else "")


def quoted(text: str) -> str:
    short = text if len(text) <= _LONGEST_QUOTE else text[: _LONGEST_QUOTE - 1] + "…"
    return "“" + "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in short) + "”"
