"""A loaded flow. Included files are already read, and variables replaced, but for those that need a script."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from droidsweep.device.settings import Phone
from droidsweep.flows.document import Node
from droidsweep.flows.geometry import Point
from droidsweep.flows.permissions import Policy
from droidsweep.flows.scripts import Chance, Scripts
from droidsweep.flows.selector import Selector
from droidsweep.gui.actions import (
    Action,
    Direction,
    Fidelity,
    Key,
    Orientation,
    SetDarkMode,
    SetNetwork,
    Target,
    WidgetAction,
)

MAX_REPEATS = 1_000
MAX_STEPS = 100_000  # commands, with repeats written out

KEYS: dict[str, Key] = {
    "Enter": "enter",
    "Backspace": "backspace",
    "Back": "back",
    "Home": "home",
    "Tab": "tab",
    "Volume Up": "volume-up",
    "Volume Down": "volume-down",
    "Remote Menu": "menu",
    "Remote Dpad Up": "dpad-up",
    "Remote Dpad Down": "dpad-down",
    "Remote Dpad Left": "dpad-left",
    "Remote Dpad Right": "dpad-right",
    "Remote Dpad Center": "dpad-center",
}
ORIENTATIONS: dict[str, Orientation] = {
    "PORTRAIT": "portrait",
    "LANDSCAPE_LEFT": "landscape",
    "UPSIDE_DOWN": "reverse-portrait",
    "LANDSCAPE_RIGHT": "reverse-landscape",
}
NO_TARGET = Target("", "", "", ())


@dataclass(frozen=True, slots=True)
class Sent:
    """The last action made the app send such a request, or did not."""

    route: str
    parameter: str | None  # as NAME=VALUE
    is_wanted: bool


@dataclass(frozen=True, slots=True)
class Condition:
    visible: Selector | None = None
    not_visible: Selector | None = None
    possible: bool = True  # what `platform` and `true` came to
    sent_once: str = ""  # a route that the app has sent at most once since a fault was last set
    sent: Sent | None = None
    no_spinner: bool = False  # of those with no id, which no selector can name
    dark_mode: bool | None = None


@dataclass(frozen=True, slots=True)
class Do:
    """An action with no target."""

    action: Action
    fidelity: Fidelity = Fidelity.FAITHFUL
    is_exact: bool = False  # a `droidsweep` command or a reproducer's: it has none of Maestro's side effects


@dataclass(frozen=True, slots=True)
class Touch:
    """An action on a widget, or at a point of the screen or of that widget."""

    action: WidgetAction  # its target is `NO_TARGET`, unless an exported flow recorded one
    selector: Selector | None
    point: Point | None = None
    fidelity: Fidelity = Fidelity.FAITHFUL
    times: int = 1
    delay_ms: int = 0
    retry: bool = False  # once more if the screen stays as it was
    settle: bool = True  # if not, the next command comes while the app is still reacting


@dataclass(frozen=True, slots=True)
class LaunchApp:
    clear_state: bool
    stop: bool
    permissions: Mapping[str, Policy] | None
    is_exact: bool = False  # a reproducer's
    extras: tuple[str, ...] = ()  # each as NAME=VALUE


@dataclass(frozen=True, slots=True)
class SetPermissions:
    permissions: Mapping[str, Policy]


@dataclass(frozen=True, slots=True)
class Toggle:
    setting: type[SetNetwork | SetDarkMode]


@dataclass(frozen=True, slots=True)
class TypeRandom:
    command: str
    length: int


@dataclass(frozen=True, slots=True)
class Copy:
    source: Selector | str


@dataclass(frozen=True, slots=True)
class Paste:
    pass


@dataclass(frozen=True, slots=True)
class TakeScreenshot:
    name: str  # a relative path
    crop: Selector | None


@dataclass(frozen=True, slots=True)
class MatchScreenshot:
    name: str  # of one that the flow took, or of a file beside the flow
    crop: Selector | None
    percent: float  # of the pixels, which must be alike


@dataclass(frozen=True, slots=True)
class Define:
    """Gives values to the `env` entries that need a script, until the end of the block. With none, it does nothing."""

    values: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Drag:
    start: Point  # within the widget, if there is a selector
    end: Point | Direction
    duration_ms: int
    selector: Selector | None = None


@dataclass(frozen=True, slots=True)
class ScrollUntil:
    selector: Selector
    direction: Direction
    timeout_ms: int
    swipe_ms: int
    center: bool


@dataclass(frozen=True, slots=True)
class Expect:
    condition: Condition
    timeout_ms: int | None = None


@dataclass(frozen=True, slots=True)
class AwaitStill:
    timeout_ms: int


@dataclass(frozen=True, slots=True)
class Block:
    """`repeat`; or `runFlow`, `runScript` or `retry`, which are one round."""

    commands: tuple["Command", ...]
    condition: Condition
    times: int | None  # None: for as long as the condition holds
    retries: int = 0
    afterwards: tuple["Command", ...] = ()  # they run even if a command fails


@dataclass(frozen=True, slots=True)
class RunRule:
    """A rule with all that it includes. See `flows.rules`."""

    commands: tuple["Command", ...]
    chance: Chance
    timeout_ms: int | None = None  # of its last command, if not the usual one


@dataclass(frozen=True, slots=True)
class Impossible:
    """Valid in a flow, but no device of ours can do it."""

    reason: str


Operation = (
    Do | Touch | LaunchApp | SetPermissions | Toggle | TypeRandom | Copy | Paste | Drag | ScrollUntil | AwaitStill
    | TakeScreenshot | MatchScreenshot | Expect | Define | Block | RunRule | Impossible
)  # fmt: skip


@dataclass(frozen=True, slots=True)
class Command:
    operation: Operation = field(repr=False)  # it may hold a secret
    text: str  # its label, or the command as written
    name: str
    node: Node = field(repr=False)  # what is under its name
    optional: bool = False
    app_id: str | None = None  # of a command that starts, stops or wipes an app
    # Reads it again, with its scripts run. If it has any, `operation` has stand-ins for their values.
    evaluated: Callable[[Scripts], Operation] | None = field(default=None, repr=False, compare=False)
    joined: tuple["Command", ...] = field(default=(), repr=False, compare=False)  # as written, if it stands for several

    @property
    def path(self) -> Path:
        return self.node.path

    @property
    def line(self) -> int:
        return self.node.line

    def __str__(self) -> str:
        return f"{self.path}:{self.line}: {self.text}"


@dataclass(frozen=True, slots=True)
class Flow:
    path: Path
    app_id: str
    name: str
    commands: tuple[Command, ...]
    secrets: Mapping[str, str] = field(repr=False)  # by name: each value that came from outside the flow's files
    seed: int | None = None  # of the app's randomness, in an exported flow
    files: tuple[Path, ...] = ()  # absolute: its own, then each that it includes
    parts: Mapping[str, list[str]] = field(default_factory=dict, repr=False)  # of each text that variables make up
    has_scripts: bool = False
    quoted: tuple[str, ...] = field(default=(), repr=False)  # texts that it may type by way of a script or by pasting
    afterwards: tuple[Command, ...] = ()  # its `onFlowComplete`
    env: Node | None = field(default=None, repr=False)  # of its header
    tags: tuple[str, ...] = ()
    properties: Mapping[str, str] = field(default_factory=dict)
    phone: Phone | None = None  # if its header names one

    @property
    def all_commands(self) -> Iterator[Command]:
        return reachable((*self.commands, *self.afterwards))

    @property
    def last_assertions(self) -> list[Command]:
        """Those whose failure shows a reproducer's bug: its last command, or what a rule at its end ends with."""
        last = self.commands[-1]
        rules = (each.operation for each in reachable((last,)) if isinstance(each.operation, RunRule))
        ending = next((reachable(rule.commands[-1:]) for rule in rules), iter([last]))
        return [command for command in ending if isinstance(command.operation, Expect)]


def reachable(commands: tuple[Command, ...]) -> Iterator[Command]:
    """Every command that might run, nested ones too."""
    for command in commands:
        yield command
        match command.operation:
            case Block(inner, condition, afterwards=afterwards) if condition.possible:
                yield from reachable((*inner, *afterwards))
            case RunRule(inner):
                yield from reachable(inner)
