"""An in-memory `Device` that runs a scripted app (`fake_app`), and a `Recorder` that keeps lists.

`fake_session()` is the quick way in. `trees` has the helpers that screens are built from.
"""

import io
from functools import partial

from PIL import Image

from droidsweep.apk.app import App, Component
from droidsweep.device.port import Environment, Profile
from droidsweep.execute.session import Session
from droidsweep.gui import actions as a
from droidsweep.gui.actions import KINDS, BoundAction, Fidelity, Target
from droidsweep.gui.trace import Failure, Observation
from droidsweep.gui.tree import Flag, Tree
from tests.support.fake_app import Crash, NotesApp
from tests.support.trees import HEIGHT, PACKAGE, WIDTH, find, lay_out

_ACTIVITIES = tuple(Component("activity", f"{PACKAGE}.{name}Activity") for name in ("Main", "Edit", "Settings"))
APP = App((), "0" * 64, PACKAGE, "1.0", "Notes", 21, 35, _ACTIVITIES[0].name, _ACTIVITIES)
_APPROXIMATE = ("long-tap", "set-text", "set-number", "select-item", "pause-resume", "stop-start", "relaunch")
SUPPORTED = frozenset(
    [(kind, Fidelity.FAITHFUL) for kind in KINDS if kind != "reset"]
    + [(kind, Fidelity.APPROXIMATE) for kind in _APPROXIMATE]
)


class FakeDevice:
    """`script(data)` makes a `ScriptedApp`. Actions that the app cannot notice do nothing."""

    def __init__(self, script=NotesApp):
        self.profile = Profile("fake", 35, WIDTH, HEIGHT, SUPPORTED)
        self.script = script
        self.resets = 0
        self.performed = []  # every action since the device was made
        self.held = set()
        self.closed = False

    def reset(self, app, env):
        self.resets += 1
        self.data, self.task, self.in_front, self.focus = {}, None, False, None
        self.orientation = "portrait"
        self.held.clear()
        return self._observe(self._launch)

    def perform(self, action, fidelity, *, settle=True):
        self.performed.append(action.action)
        return self._observe(partial(self._apply, action.action, action.position))

    def hold(self, site):
        self.held.add(site)

    def release(self, site):
        return self._observe(partial(self.held.discard, site))

    def screenshot(self):
        png = io.BytesIO()
        Image.new("RGB", (27, 48), f"#{self.tree.digest[:6]}" if self.tree else "black").save(png, "PNG")
        return png.getvalue()

    def close(self):
        self.closed = True

    def _observe(self, act):
        failures, self.tree, tree = (), getattr(self, "tree", None), None
        try:
            act()
            if self.task and not self.task.stack:
                self.task = None
            if self.task and self.in_front:
                tree = self._render()
        except Crash as crash:
            failures, self.task = (Failure("crash", str(crash)),), None
        self.tree = tree
        return Observation(tree, f"{PACKAGE}.{self.task.stack[-1]}" if tree else None, failures=failures)

    def _render(self):
        tree, self.nodes = lay_out(self.task.render(), HEIGHT if "landscape" in self.orientation else WIDTH)
        if self.focus is None or self.focus[0] != self.task.stack or self.focus[1] >= len(tree):
            self.focus = None
            return tree
        return Tree(w._replace(flags=w.flags | Flag.FOCUSED) if i == self.focus[1] else w for i, w in enumerate(tree))

    def _launch(self):
        self.task, self.in_front = self.task or self.script(self.data), True

    def _apply(self, action, position):
        match action:
            case a.Launch():
                self._launch()
            case a.OpenLink(url):
                self._launch()
                self.task.open_link(url)
            case a.Stop() | a.ClearState():
                self.task, self.focus = None, None
                self.data = {} if isinstance(action, a.ClearState) else self.data
            case a.Kill() | a.ProcessDeath() if self.task:
                self.task.recreate()
                self.in_front = isinstance(action, a.ProcessDeath)
            case a.PressKey("home"):
                self.in_front = False
            case _ if self.tree is not None:
                self._input(action, position)

    def _input(self, action, position):
        match action:
            case a.Tap():
                self._touch(*self.tree[position].center)
            case a.LongTap():
                self._touch(*self.tree[position].center, "long")
            case a.DoubleTap():
                self._touch(*self.tree[position].center, "double")
            case a.TapPoint(x, y, style):
                self._touch(x, y, style)
            case a.SetText(text=text):
                self._touch(*self.tree[position].center)
                self._edit(lambda _: text)
            case a.TypeText(text):
                self._edit(lambda old: old + text)
            case a.EraseText(count):
                self._edit(lambda old: old[: max(0, len(old) - count)])
            case a.PressKey("backspace"):
                self._edit(lambda old: old[:-1])
            case a.Scroll(direction=direction) if self.nodes[position].on_scroll:
                self.nodes[position].on_scroll(direction)
            case a.Swipe(_, y1, _, y2) if y1 != y2:
                for scroll in [node.on_scroll for node in self.nodes if node.on_scroll][:1]:
                    scroll("down" if y2 < y1 else "up")
            case a.SelectItem(index=index) if rows := self.tree.children[position]:
                self._touch(*self.tree[rows[index % len(rows)]].center)
            case a.PressKey("back"):
                self.task.back()
            case a.PressKey("menu"):
                self.task.menu()
            case a.Rotate(orientation) if orientation != self.orientation:
                self.orientation = orientation
                self.task.recreate()
            case a.Relaunch() | a.SetDarkMode() | a.SetFontScale():
                self.task.recreate()
            case a.Wait(duration_ms):
                self.task.tick(duration_ms)

    def _touch(self, x, y, style="single"):
        """As on a phone, the innermost widget under the finger that takes touches gets it."""
        for position, widget in reversed(list(enumerate(self.tree))):
            inside = widget.left <= x < widget.right and widget.top <= y < widget.bottom
            if inside and widget.has(Flag.CLICKABLE | Flag.LONG_CLICKABLE):
                if widget.has(Flag.ENABLED):
                    self._press(position, style)
                return

    def _press(self, position, style):
        node, screen = self.nodes[position], list(self.task.stack)
        if self.tree[position].has(Flag.EDITABLE):
            self.focus = screen, position
        handler = (style == "long" and node.on_long_tap) or node.on_tap
        for _ in range(2 if style == "double" else 1):
            if handler and self.task.stack == screen:
                handler()

    def _edit(self, change):
        if self.focus and (node := self.nodes[self.focus[1]]).on_text:
            node.on_text(change(node.text))


class ListRecorder:
    def __init__(self):
        self.traces = []
        self.steps = []
        self.screenshots = {}
        self.setups = []

    def new_trace_id(self):
        return f"trace-{len(self.traces)}"

    def trace(self, trace):
        self.traces.append(trace)

    def screenshot(self, digest, png):
        self.screenshots[digest] = png

    def exchanges(self, trace, exchanges):
        pass

    def set_up(self, when):
        self.setups.append(when)

    def stepped(self, step):
        self.steps.append(step)


def fake_session(script=NotesApp, *, recorder=None, meter=None, **options):
    """A session on a new fake device; `options` go to the script."""
    return Session(FakeDevice(partial(script, **options)), APP, Environment(), recorder or ListRecorder(), meter)


def act(session, kind, words, *arguments):
    """Performs a widget action on the first widget with this short id, text, description or hint."""
    tree = session.current.tree
    position = find(tree, words)
    return session.perform(BoundAction(kind(Target.of(tree, position), *arguments), position))
