"""Writes a trace as a flow. Maestro runs it too, unless a step needs the `droidsweep` command."""

from collections.abc import Mapping

from droidsweep.apk.app import App
from droidsweep.device.port import Environment
from droidsweep.flows.commands import KEYS, ORIENTATIONS
from droidsweep.flows.geometry import Size, full_window, in_percent
from droidsweep.flows.keyboard import TYPING, is_up, taps_a_field, typed_by_maestro
from droidsweep.flows.load import SEED_PROPERTY
from droidsweep.flows.naming import Keys, name_widget
from droidsweep.flows.permissions import POLICIES
from droidsweep.flows.phone import write_phone
from droidsweep.flows.recorded import FOR_MAESTRO, RECORDED, write_comment, write_pixels
from droidsweep.flows.variables import literal, mask
from droidsweep.flows.writing import command, comment_lines, scalar, short
from droidsweep.gui import actions as a
from droidsweep.gui.actions import Action, Fidelity, Target, WidgetAction
from droidsweep.gui.lookup import focused_field
from droidsweep.gui.trace import Step, Trace

_TAPS = {"single": "tapOn", "double": "doubleTapOn", "long": "longPressOn"}
_WIDGET_TAPS: dict[type[Action], str] = {a.Tap: "tapOn", a.DoubleTap: "doubleTapOn", a.LongTap: "longPressOn"}
_KEY_NAMES = {key: name for name, key in KEYS.items()}
_ORIENTATION_NAMES = {orientation: name for name, orientation in ORIENTATIONS.items()}
_POLICY_NAMES = {policy: name for name, policy in POLICIES.items()}
_RESUME = "- launchApp: {stopApp: false, permissions: {}}"  # with no `permissions`, Maestro would grant them all
_KILL = [command("pressKey", "Home", FOR_MAESTRO), command("killApp")]  # Android kills only an app in the background
_GRANT_ALL = f"- setPermissions: {{permissions: {{all: allow}}}}  {FOR_MAESTRO}"
_DENY = '{id: "permission_deny.*"}'
_REFUSE_PROMPTS = f"- repeat: {{while: {{visible: {_DENY}}}, commands: [tapOn: {_DENY}]}}  {FOR_MAESTRO}"
_HIDE_KEYBOARD = command("hideKeyboard", comment=FOR_MAESTRO)
# Maestro's `hideKeyboard` is a Back, which reaches the app if the keyboard is down.
_HIDE_IF_UP = f'- runFlow: {{when: {{visible: {{id: ".*inputmethod.*"}}}}, commands: [hideKeyboard]}}  {FOR_MAESTRO}'
_LETTERS_ACROSS = 40  # a portrait screen
_MOST_ERASURES = 20


def export_flow(
    trace: Trace,
    app: App,
    comment: str = "",
    *,
    env: Environment | None = None,
    secrets: Mapping[str, str] | None = None,
) -> str:
    """The trace as a flow. `env` is what it ran under. Each of the `secrets` is written as `${NAME}`."""
    env, secrets = env or Environment(), secrets or {}
    lines = [*comment_lines(mask(comment, secrets)), f"appId: {scalar(literal(app.package, {}))}"]
    if properties := [f'  {SEED_PROPERTY}: "{env.seed}"'] * bool(env.seed) + write_phone(env.phone):
        lines += ["properties:", *properties]
    launch: dict[str, object] = {"clearState": True}
    if env.permissions != "grant":
        launch["permissions"] = {"all": _POLICY_NAMES[env.permissions]}
    lines += ["---", command("launchApp", launch, RECORDED)]
    exporter = Exporter(trace, secrets)
    for index, step in enumerate(trace.steps):
        lines += exporter.commands(index) if index else []
        if isinstance(step.action, a.ClearState) and env.permissions == "grant":
            lines.append(_GRANT_ALL)
        if env.permissions == "deny":  # Maestro's `deny` only revokes
            lines.append(_REFUSE_PROMPTS)
    return "\n".join(lines) + "\n"


class Exporter:
    """Writes the steps of one trace, each given by its index."""

    def __init__(self, trace: Trace, secrets: Mapping[str, str]) -> None:
        self.steps = trace.steps
        self._secrets = secrets

    def commands(self, index: int) -> list[str]:
        step = self.steps[index]
        lines = self._in_maestro(index) if step.fidelity is Fidelity.FAITHFUL else None
        if lines is None:
            keys, comment = _extension_keys(step, self._secrets), ""
            if isinstance(step.action, WidgetAction):
                target, comment = self.target(index)
                keys["target"] = short(target)
            lines = [command("droidsweep", keys if len(keys) > 1 else step.action.kind, comment)]
        return lines + self._close_keyboard(index)

    def target(self, index: int, *, is_field: bool = False) -> tuple[Keys, str]:
        """The keys that name the step's widget, and the comment that records it."""
        step = self.steps[index]
        tree, position = step.before, step.position
        assert tree is not None and position is not None
        keys = name_widget(tree, position, self._secrets, by_content=type(step.action) in _WIDGET_TAPS)
        keys = keys or {"point": in_percent(*tree[position].center, self._size(index))}
        return keys, write_comment(Target.of(tree, position), self._secrets, is_field=is_field)

    def _in_maestro(self, index: int) -> list[str] | None:
        match action := self.steps[index].action:
            case a.Tap() | a.DoubleTap() | a.LongTap():
                keys, comment = self.target(index)
                if isinstance(action, a.Tap) and action.hasty:
                    keys["waitToSettleTimeoutMs"] = 0
                return [command(_WIDGET_TAPS[type(action)], short(keys), comment)]
            case a.SetText(text=text) if typed_by_maestro(text) == text:
                keys, comment = self.target(index, is_field=True)
                typing = command("inputText", literal(text, self._secrets))
                return [command("tapOn", short(keys), comment), *self._erase(index), typing]
            case a.TypeText(text) if typed_by_maestro(text) == text:
                return [command("inputText", literal(text, self._secrets))]
            case a.TapPoint(x, y, style):
                size = self._size(index)
                return [command(_TAPS[style], {"point": in_percent(x, y, size)}, write_pixels(size, x, y))]
            case a.Swipe(x1, y1, x2, y2, duration_ms):
                size = self._size(index)
                keys = {"start": in_percent(x1, y1, size), "end": in_percent(x2, y2, size), "duration": duration_ms}
                return [command("swipe", keys, write_pixels(size, x1, y1, x2, y2))]
            case a.HideKeyboard() if is_up(self.steps[:index]):
                return [command("hideKeyboard")]
        return _plain(action, self._secrets)

    def _erase(self, index: int) -> list[str]:
        """Commands that empty the field. Maestro erases backwards from its middle, so a long text takes rounds."""
        step = self.steps[index]
        assert step.before is not None and step.position is not None
        field = step.before[step.position]
        per_round = max(1, (field.right - field.left) * _LETTERS_ACROSS // (2 * min(self._size(index))))
        rounds = min(len(field.text) // per_round, _MOST_ERASURES)
        again = f"- repeat: {{times: {rounds}, commands: [tapOn: {{focused: true}}, eraseText: {len(field.text)}]}}"
        return [command("eraseText", len(field.text))] * bool(field.text) + [f"{again}  {FOR_MAESTRO}"] * bool(rounds)

    def _close_keyboard(self, index: int) -> list[str]:
        """Commands that close the keyboard after this step, or it would cover widgets and take the next Back."""
        step = self.steps[index]
        following = next((later.action for later in self.steps[index + 1 : index + 2]), None)
        goes_on = isinstance(following, a.TypeText | a.EraseText | a.HideKeyboard | a.PressKey)
        before_back = following == a.PressKey("back")
        if (field := focused_field(step.after.tree)) is None or (goes_on and not before_back):
            return []
        if isinstance(step.action, a.SetText) and step.action.text.isascii() and field == step.position:
            return [_HIDE_KEYBOARD]
        may_open = isinstance(step.action, (*TYPING, a.PressKey)) or taps_a_field(step)
        return [_HIDE_IF_UP] if may_open or before_back or field != focused_field(step.before) else []

    def _size(self, index: int) -> Size:
        """The screen's size, from the last full window. A dialog with none behind it is taken to be centred."""
        if root := full_window(self.steps[:index]):
            return max(1, root.right), max(1, root.bottom)
        roots = [step.after.tree[0] for step in self.steps if step.after.tree]
        return max([1, *(root.left + root.right for root in roots)]), max([1, *(r.top + r.bottom for r in roots)])


def _plain(action: Action, secrets: Mapping[str, str]) -> list[str] | None:
    match action:
        case a.EraseText(count):
            return [command("eraseText", count)]
        case a.PressKey("back"):
            return [command("back")]
        case a.PressKey(key) if key in _KEY_NAMES and key != "tab":  # Maestro's Tab is a space
            return [command("pressKey", _KEY_NAMES[key])]
        case a.Rotate(orientation):
            return [command("setOrientation", _ORIENTATION_NAMES[orientation])]
        case a.OpenLink(url):
            return [command("openLink", literal(url, secrets))]
        case a.Launch():
            return [_RESUME]
        case a.Stop():
            return [command("stopApp")]
        case a.ClearState():
            return [command("clearState")]
        case a.Kill():
            return _KILL
        case a.ProcessDeath():
            return [*_KILL, _RESUME]
    return None


def _extension_keys(step: Step, secrets: Mapping[str, str]) -> dict[str, object]:
    keys: dict[str, object] = {"do": step.action.kind}
    for name, value in a.arguments(step.action).items():
        if isinstance(value, tuple):
            value = tuple(literal(item, secrets) for item in value)
        if value != getattr(type(step.action), name, None):  # a default goes without saying
            keys[name] = literal(value, secrets) if isinstance(value, str) else value
    if step.fidelity is Fidelity.APPROXIMATE:
        keys["approximate"] = True
    return keys
