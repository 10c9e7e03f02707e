"""The closed set of things that can be done to an app. Actions are data, and are stored as JSON."""

import dataclasses
import json
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, ClassVar, Literal, Self

from droidsweep.gui.tree import Tree

Direction = Literal["up", "down", "left", "right"]
Orientation = Literal["portrait", "landscape", "reverse-portrait", "reverse-landscape"]
Key = Literal["back", "home", "menu", "enter", "tab", "backspace", "search", "volume-up", "volume-down",
              "dpad-up", "dpad-down", "dpad-left", "dpad-right", "dpad-center"]  # fmt: skip
Fault = Literal["offline", "timeout", "401", "429", "500", "cut-body", "portal", "empty-list", "null-field",
                "missing-field", "swap", "hold"]  # fmt: skip


class Fidelity(StrEnum):
    """AppDoctor, section 5: real input, or a direct call of the handler that the input would reach."""

    FAITHFUL = "faithful"
    APPROXIMATE = "approximate"


@dataclass(frozen=True, slots=True)
class Target:
    """Enough about a widget to find it again, on another run or another build."""

    cls: str
    resource_id: str
    label: str
    path: tuple[int, ...]

    @classmethod
    def of(cls, tree: Tree, position: int) -> Self:
        widget = tree[position]
        return cls(widget.cls, widget.resource_id, tree.label(position), tree.path(position))


@dataclass(frozen=True)
class Action:
    kind: ClassVar[str]


@dataclass(frozen=True)
class WidgetAction(Action):
    target: Target


@dataclass(frozen=True)
class Tap(WidgetAction):
    """After a `hasty` one, the next action comes while the app is still reacting."""

    kind = "tap"
    hasty: bool = False


@dataclass(frozen=True)
class DoubleTap(WidgetAction):
    """Two taps, the second before the app has reacted to the first."""

    kind = "double-tap"


@dataclass(frozen=True)
class LongTap(WidgetAction):
    kind = "long-tap"


@dataclass(frozen=True)
class SetText(WidgetAction):
    """Faithfully: tap the field, erase what it holds, and type, so its filters apply."""

    kind = "set-text"
    text: str


@dataclass(frozen=True)
class Scroll(WidgetAction):
    """About one page, to reveal what lies in `direction`."""

    kind = "scroll"
    direction: Direction


@dataclass(frozen=True)
class SetNumber(WidgetAction):
    """Turns a number picker by this many values."""

    kind = "set-number"
    steps: int


@dataclass(frozen=True)
class SelectItem(WidgetAction):
    """Chooses a list's row by its place in the adapter, on screen or not, modulo the number of rows."""

    kind = "select-item"
    index: int


@dataclass(frozen=True)
class MoveSeekBar(WidgetAction):
    kind = "move-seek-bar"
    percent: int


@dataclass(frozen=True)
class TapPoint(Action):
    kind = "tap-point"
    x: int
    y: int
    style: Literal["single", "double", "long"] = "single"


@dataclass(frozen=True)
class Swipe(Action):
    kind = "swipe"
    x1: int
    y1: int
    x2: int
    y2: int
    duration_ms: int = 400


@dataclass(frozen=True)
class TypeText(Action):
    """Types at the cursor of the focused field."""

    kind = "type-text"
    text: str


@dataclass(frozen=True)
class EraseText(Action):
    """Backspaces in the focused field."""

    kind = "erase-text"
    count: int


@dataclass(frozen=True)
class PressKey(Action):
    """With the keyboard up, `enter` is its action key. `back` always goes to the app, never to the keyboard."""

    kind = "press-key"
    key: Key


@dataclass(frozen=True)
class HideKeyboard(Action):
    kind = "hide-keyboard"


@dataclass(frozen=True)
class Rotate(Action):
    kind = "rotate"
    orientation: Orientation


@dataclass(frozen=True)
class Wait(Action):
    kind = "wait"
    duration_ms: int


@dataclass(frozen=True)
class Reset(Action):
    """Opens every trace: the app's data is wiped and it is launched. It is `Device.reset`, and never performed."""

    kind = "reset"


@dataclass(frozen=True)
class Launch(Action):
    """The launcher icon: brings the task back if there is one, else starts the app."""

    kind = "launch"


@dataclass(frozen=True)
class Stop(Action):
    """Force stop: process and task go, the data stays."""

    kind = "stop"


@dataclass(frozen=True)
class Kill(Action):
    """Home, then the system ends the process. The task and its saved state stay for `Launch`."""

    kind = "kill"


@dataclass(frozen=True)
class ClearState(Action):
    """Stops the app and wipes its data."""

    kind = "clear-state"


@dataclass(frozen=True)
class Upgrade(Action):
    """Installs the build under test over an old one, with the data kept, and launches it.

    A run that has this action starts on the old build.
    """

    kind = "upgrade"
    old_build: str = ""  # the start of its digest; empty for the build that the sweep is compared with


@dataclass(frozen=True)
class OpenLink(Action):
    kind = "open-link"
    url: str


@dataclass(frozen=True)
class PauseResume(Action):
    """Something covers the activity in part, and goes."""

    kind = "pause-resume"


@dataclass(frozen=True)
class StopStart(Action):
    """Something covers the activity in full, and goes."""

    kind = "stop-start"


@dataclass(frozen=True)
class Relaunch(Action):
    """The activity is destroyed and made again from its saved state, in the same process."""

    kind = "relaunch"


@dataclass(frozen=True)
class ProcessDeath(Action):
    """`Kill`, then `Launch`."""

    kind = "process-death"


@dataclass(frozen=True)
class SendIntent(Action):
    """An intent from outside the app, to a component that its manifest declares.

    With a `mime_type`, no `data` and no `extras`, the device supplies a small file of that type, as the stream of a
    SEND and as the data of any other action.
    """

    kind = "send-intent"
    to: Literal["activity", "receiver", "service"]
    component: str
    action: str = ""
    categories: tuple[str, ...] = ()
    data: str = ""
    mime_type: str = ""
    extras: tuple[str, ...] = ()  # string extras, each as "name=value"


@dataclass(frozen=True)
class OpenNotifications(Action):
    """Pulls down the shade, if the app has a notification there."""

    kind = "open-notifications"


@dataclass(frozen=True)
class OpenHomeScreen(Action):
    """Home. The app's shortcuts and widgets, if it has any, then show as another app's screen."""

    kind = "open-home-screen"


@dataclass(frozen=True)
class AwaitAlarm(Action):
    """If the app has set an alarm or a job: `Kill`, and then time passes until the first is due."""

    kind = "await-alarm"


@dataclass(frozen=True)
class SetPermission(Action):
    """Revoking ends the process, as on a phone; the app is then brought back."""

    kind = "set-permission"
    permission: str
    granted: bool


@dataclass(frozen=True)
class SetNetwork(Action):
    kind = "set-network"
    connected: bool


@dataclass(frozen=True)
class SetStorage(Action):
    kind = "set-storage"
    mounted: bool


@dataclass(frozen=True)
class SetDarkMode(Action):
    kind = "set-dark-mode"
    enabled: bool


@dataclass(frozen=True)
class SetFontScale(Action):
    kind = "set-font-scale"
    percent: int


@dataclass(frozen=True)
class SetLocale(Action):
    kind = "set-locale"
    locale: str = ""  # a language tag, such as "de-DE"; empty for the phone's own


@dataclass(frozen=True)
class SetTimeZone(Action):
    kind = "set-time-zone"
    time_zone: str = ""  # such as "Asia/Tokyo"; empty for the phone's own


@dataclass(frozen=True)
class LowMemory(Action):
    kind = "low-memory"


@dataclass(frozen=True)
class Hold(Action):
    """`AsyncGate.hold`: work waits at `site`: "package.Class.method", and then ".return" for its end."""

    kind = "hold"
    site: str


@dataclass(frozen=True)
class Release(Action):
    kind = "release"
    site: str


@dataclass(frozen=True)
class BreakRequest(Action):
    """The next request of a route, such as "GET /items/*", meets the fault. `field` is a path into a JSON answer."""

    kind = "break-request"
    request: str
    fault: Fault
    field: str = ""


@dataclass(frozen=True)
class ReleaseAnswers(Action):
    """The answers that are held arrive."""

    kind = "release-answers"


KINDS: dict[str, type[Action]] = {
    cls.kind: cls for cls in (*Action.__subclasses__(), *WidgetAction.__subclasses__()) if cls is not WidgetAction
}


# What these set belongs to the phone, so it outlasts the app's process and its upgrade.
OF_THE_PHONE = (Rotate, SetDarkMode, SetFontScale, SetNetwork, SetPermission, SetStorage, SetLocale, SetTimeZone)


@dataclass(frozen=True, slots=True)
class BoundAction:
    """An action and, if it has a target, that widget's position in the tree that the device showed last."""

    action: Action
    position: int | None = None


def arguments(action: Action) -> dict[str, Any]:
    """Its fields as plain values."""
    fields = dict(vars(action))
    if isinstance(action, Tap) and not action.hasty:
        del fields["hasty"]
    if isinstance(action, WidgetAction):
        fields["target"] = {field.name: getattr(action.target, field.name) for field in dataclasses.fields(Target)}
    return fields


def to_json(action: Action) -> str:
    return json.dumps(arguments(action), separators=(",", ":"))


def from_json(kind: str, text: str) -> Action:
    fields = _frozen(json.loads(text))
    if "target" in fields:
        fields["target"] = Target(**_frozen(fields["target"]))
    return KINDS[kind](**fields)


def _frozen(fields: dict[str, Any]) -> dict[str, Any]:
    return {name: tuple(value) if isinstance(value, list) else value for name, value in fields.items()}
