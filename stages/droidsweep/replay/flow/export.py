"""Writes a trace as a flow. Maestro runs it too, unless a step needs the `droidsweep` command."""

from collections.abc import Mapping

from droidsweep.apk.app import App
from droidsweep.device.port import Environment
from droidsweep.gui import actions as a
from droidsweep.gui.actions import Action, Fidelity, Target, WidgetAction
from droidsweep.gui.trace import Step, Trace
from droidsweep.gui.tree import Tree
from droidsweep.replay.flow.commands import KEYS, ORIENTATIONS
from droidsweep.replay.flow.load import SEED_PROPERTY
from droidsweep.replay.flow.naming import Keys, name_widget
from droidsweep.replay.flow.permissions import POLICIES
from droidsweep.replay.flow.recorded import FOR_MAESTRO, write_comment
from droidsweep.replay.flow.variables import literal, mask
from droidsweep.replay.flow.writing import command, comment_lines, scalar

_TAPS = {"single": "tapOn", "double": "doubleTapOn", "long": "longPressOn"}
_WIDGET_TAPS: dict[type[Action], str] = {a.Tap: "tapOn", a.DoubleTap: "doubleTapOn", a.LongTap: "longPressOn"}
_KEY_NAMES = {key: name for name, key in KEYS.items()}
_ORIENTATION_NAMES = {orientation: name for name, orientation in ORIENTATIONS.items()}
_POLICY_NAMES = {policy: name for name, policy in POLICIES.items()}
_RESUME = command("launchApp", {"stopApp": False})
_KILL = [command("pressKey", "Home", FOR_MAESTRO), command("killApp")]  # Android kills only an app in the background


def export_flow(
    trace: Trace,
    app: App,
    comment: str = "",
    *,
    env: Environment | None = None,
    secrets: Mapping[str, str] | None = None,
) -> str:
    """`env` is what the trace ran under. Each of the `secrets` is written as `${NAME}`."""
    env, secrets = env or Environment(), secrets or {}
    lines = [*comment_lines(mask(comment, secrets)), f"appId: {scalar(literal(app.package, {}))}"]
    if env.seed:
        lines += ["properties:", f'  {SEED_PROPERTY}: "{env.seed}"']
    launch: dict[str, object] = {"clearState": True}
    if env.permissions != "grant":
        launch["permissions"] = {"all": _POLICY_NAMES[env.permissions]}
    lines += ["---", command("launchApp", launch)]
    for previous, step in zip(trace.steps, trace.steps[1:], strict=False):
        if step.action == a.PressKey("back") and isinstance(previous.action, a.SetText | a.TypeText):
            lines.append(command("hideKeyboard", comment=FOR_MAESTRO))  # or the keyboard would take the key
        lines += _commands(step, secrets)
    return "\n".join(lines) + "\n"


def _commands(step: Step, secrets: Mapping[str, str]) -> list[str]:
    if isinstance(step.action, WidgetAction):
        assert step.before is not None and step.position is not None
        return _on_widget(step, step.before, step.position, secrets)
    in_maestro = _in_maestro(step.action, secrets) if step.fidelity is Fidelity.FAITHFUL else None
    if in_maestro:
        return in_maestro
    keys = _extension_keys(step, secrets)
    return [command("droidsweep", keys if len(keys) > 1 else step.action.kind)]


def _on_widget(step: Step, tree: Tree, position: int, secrets: Mapping[str, str]) -> list[str]:
    action, target = step.action, Target.of(tree, position)
    keys = name_widget(tree, position, secrets, by_content=type(action) in _WIDGET_TAPS)
    if isinstance(action, a.Tap) and action.hasty:
        return [command("tapOn", {**keys, "waitToSettleTimeoutMs": 0}, write_comment(target, secrets))]
    if step.fidelity is Fidelity.FAITHFUL and type(action) in _WIDGET_TAPS:
        return [command(_WIDGET_TAPS[type(action)], _short(keys), write_comment(target, secrets))]
    if step.fidelity is Fidelity.FAITHFUL and isinstance(action, a.SetText):
        erase = [command("eraseText", len(tree[position].text))] if tree[position].text else []
        tap = command("tapOn", _short(keys), write_comment(target, secrets, is_field=True))
        return [tap, *erase, command("inputText", literal(action.text, secrets))]
    extension = _extension_keys(step, secrets) | {"target": _short(keys)}
    return [command("droidsweep", extension, write_comment(target, secrets))]


def _in_maestro(action: Action, secrets: Mapping[str, str]) -> list[str] | None:
    match action:
        case a.TapPoint(x, y, style):
            return [command(_TAPS[style], {"point": f"{x},{y}"})]
        case a.Swipe(x1, y1, x2, y2, duration_ms):
            return [command("swipe", {"start": f"{x1},{y1}", "end": f"{x2},{y2}", "duration": duration_ms})]
        case a.TypeText(text):
            return [command("inputText", literal(text, secrets))]
        case a.EraseText(count):
            return [command("eraseText", count)]
        case a.PressKey("back"):
            return [command("back")]
        case a.PressKey(key) if key in _KEY_NAMES:
            return [command("pressKey", _KEY_NAMES[key])]
        case a.HideKeyboard():
            return [command("hideKeyboard")]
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


def _short(keys: Keys) -> object:
    return keys["text"] if list(keys) == ["text"] else keys
