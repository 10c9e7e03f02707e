"""One app on one device, and the recording of what was done to it."""

import base64
import contextlib
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Annotated, Literal

from pydantic import Field

from droidsweep.base.errors import BadInput, Incomplete
from droidsweep.device.port import DeviceLost
from droidsweep.execute.scenario import upgraded_build
from droidsweep.execute.secrets import token
from droidsweep.execute.session import Unrecorded
from droidsweep.flows import FlowEnding, Outcome, parse_flow, run_commands
from droidsweep.flows.geometry import OPPOSITE, screen_of, swipe_end
from droidsweep.flows.naming import pattern
from droidsweep.flows.selector import Selector
from droidsweep.gui import actions as a
from droidsweep.gui.actions import Action, BoundAction, Target
from droidsweep.gui.trace import Observation, Step
from droidsweep.gui.tree import Flag, Tree
from droidsweep.gui.wording import quoted, sentence
from droidsweep.live.aiming import shown_keys, touched_at
from droidsweep.live.recording import Assertion, Kind, Recording
from droidsweep.pipeline.settings import Settings
from droidsweep.report.pictures import sketch
from droidsweep.runner.devices import DeviceSlot, Opener
from droidsweep.runner.sessions import Builds, open_session
from droidsweep.screens.bind import bind
from droidsweep.screens.inputs import field_label

Pixel = Annotated[int, Field(ge=0, le=20_000)]
Text = Annotated[str, Field(max_length=10_000)]
Seconds = Annotated[float, Field(gt=0, le=600)]
Style = Literal["single", "double", "long"]

_TAPS = {"single": a.Tap, "double": a.DoubleTap, "long": a.LongTap}


class LiveApp:
    """`start` launches it. A widget is named by its position on screen. It is for one thread at a time."""

    def __init__(self, builds: Builds, settings: Settings, opener: Opener) -> None:
        self.builds = builds
        self.app = builds.app
        self.settings = settings
        self.is_lost = False  # the device died, and only `restart` or `redo` helps
        self._slot = DeviceSlot(opener)
        self._passwords: dict[str, str] = {}  # the name of each one that was typed, by its text
        self._password_fields: set[tuple[str | None, str, str]] = set()  # ever seen as one: a toggle may show it

    def close(self) -> None:
        self._slot.retire()

    # What it shows

    @property
    def current(self) -> Observation:
        return self.shown[-1].after

    @property
    def size(self) -> tuple[int, int]:
        return screen_of(self._session.device.profile, self.shown)[2:]

    @property
    def has_limits(self) -> bool:
        """Whether a crash may be the device's own fault."""
        return self._session.device.profile.has_limits

    def picture(self) -> tuple[bytes, str] | None:
        """The screen and its media type. It is a sketch where a screenshot could give a secret away."""
        if self.is_lost or not (tree := self.current.tree):
            return None
        with self._driving():
            png = self._session.guard.screenshot()
        return (png, "image/png") if png else (base64.b64decode(sketch(tree).uri.partition(",")[2]), "image/webp")

    def label_of_field(self, position: int) -> str:
        return (tree := self._tree(position))[position].hint or field_label(tree, position)

    def is_secret_field(self, position: int) -> bool:
        return self._field(position) in self._password_fields

    # Steps

    def restart(self) -> None:
        """Wipes the app, and begins a new recording."""
        self.start(())

    def start(self, steps: Sequence[Step]) -> None:
        """Wipes the app, and begins a new recording with these steps of an earlier run."""
        if self.is_lost:
            self._slot.close()
        self._session = open_session(self._slot, self.builds, self.settings, Unrecorded())
        self._passwords.clear()
        self._follow(steps)
        self.recording = Recording(self.app.package, list(self.shown))

    def redo(self) -> None:
        """Wipes the app, and takes the recorded steps again."""
        self._follow(self.recording.steps)

    def undo(self) -> None:
        if self.recording.drop_last():
            self.redo()

    def tap(self, position: int, style: Style = "single") -> None:
        self._perform(_TAPS[style](Target.of(self._tree(position), position)), position)

    def tap_at(self, x: Pixel, y: Pixel, style: Style = "single", exact: bool = False) -> None:
        """Taps the widget there, so that the flow can name it. With `exact`, or with no such widget, the point."""
        if exact or (position := touched_at(self._tree(), x, y)) is None:
            self._perform(a.TapPoint(x, y, style))
        else:
            self.tap(position, style)

    def type_text(self, position: int, text: Text, secret: bool = False) -> None:
        """Replaces a field's text. In a password field, or with `secret`, it becomes a variable."""
        if not (tree := self._tree(position))[position].has(Flag.EDITABLE):
            raise BadInput(f"widget {position} is no text field")
        if text.strip() and (secret or self.is_secret_field(position)):
            text = token(self._passwords.get(text) or self._add_password(text, tree, position))
        self._perform(a.SetText(Target.of(tree, position), text), position)

    def swipe(self, x1: Pixel, y1: Pixel, x2: Pixel, y2: Pixel) -> None:
        self._perform(a.Swipe(x1, y1, x2, y2))

    def scroll(self, direction: a.Direction) -> None:
        """Swipes from the middle of the window, to reveal what lies in that direction."""
        start = self._tree()[0].center
        self.swipe(*start, *swipe_end(start, OPPOSITE[direction], (0, 0, *self.size)))

    def press(self, key: a.Key) -> None:
        self._perform(a.PressKey(key))

    def rotate(self) -> None:
        turns = [step.action for step in self.shown if isinstance(step.action, a.Rotate)]
        self._perform(a.Rotate("portrait" if turns and "landscape" in turns[-1].orientation else "landscape"))

    def wait(self, seconds: Seconds = 1) -> None:
        self._perform(a.Wait(max(1, round(seconds * 1000))))

    def launch(self) -> None:
        self._perform(a.Launch())

    def end_process(self) -> None:
        self._perform(a.ProcessDeath())

    # The recording

    def expect(self, position: int) -> None:
        """Asserts that the widget shows what it does now."""
        if not (keys := shown_keys(self._tree(position), position)):
            raise BadInput("that widget has neither words nor an id, so no assertion can name it")
        self.recording.assertions.append(Assertion(len(self.recording.steps) - 1, keys, is_visible=True))

    def expect_text(self, text: Text, visible: bool = True) -> bool:
        """Asserts that a widget with this whole text is visible, or that none is. Returns whether that holds now.

        One that fails is kept too: it says what should hold once the bug is fixed.
        """
        if not text.strip():
            raise BadInput("give the text to look for")
        words = pattern(self._session.guard.secrets.hide_label(text))
        self.recording.assertions.append(Assertion(len(self.recording.steps) - 1, {"text": words}, visible))
        return (Selector(words).find(self.current.tree) is not None) == visible

    def begin_here(self) -> None:
        """Leaves the steps so far out of a login or a rule."""
        self.recording.start = len(self.recording.steps) - 1

    def try_out(self, kind: Kind) -> FlowEnding:
        """Runs the very text that would be saved, on a wiped app that was led to its first screen."""
        flow = parse_flow(self.recording.text(kind), {name: token(name) for name in self.recording.variables(kind)})
        self._follow(self.recording.steps[: self.recording.first_of(kind) + 1])
        with self._driving():
            ending = run_commands(self._session, flow)
        if ending.outcome is Outcome.PASSED:
            self._look()
        else:
            self.redo()
        return ending

    def _perform(self, action: Action, position: int | None = None) -> None:
        if self.is_lost:
            raise Incomplete("the device was lost; restart the app")
        with self._driving():
            self.recording.steps.append(self._session.perform(BoundAction(action, position)))
        self._look()

    def _follow(self, steps: Sequence[Step]) -> None:
        """Takes the steps after the first, which is a reset."""
        session = self._session
        with self._driving():
            holds = [step.action.site for step in steps if isinstance(step.action, a.Hold)]
            session.begin(holds, old_build=upgraded_build(step.action for step in steps))
            self.is_lost = False
            self._look()
            for seq, step in enumerate(steps[1:], 1):
                tree, bound = session.current.tree, BoundAction(step.action, step.position)
                if not (tree and step.before and tree.digest == step.before.digest):
                    if not (binding := bind(step.action, tree)):
                        raise Incomplete(f"the app went another way, and step {seq} is not possible: {sentence(step)}")
                    bound = binding.bound
                session.perform(bound, step.fidelity)
                self._look()

    def _look(self) -> None:
        self.shown = self._session.steps  # since the last wipe; they outlast a reset that fails
        tree = self.current.tree or Tree(())
        self._password_fields.update(self._field(p) for p, widget in enumerate(tree) if widget.takes_password)

    @contextlib.contextmanager
    def _driving(self) -> Iterator[None]:
        try:
            yield
        except DeviceLost:
            self.is_lost = True
            raise

    def _tree(self, position: int = 0) -> Tree:
        if not (tree := self.current.tree):
            raise BadInput("the app is not on screen; launch or restart it")
        if not 0 <= position < len(tree):
            raise BadInput(f"this screen has no widget {position}")
        return tree

    def _field(self, position: int) -> tuple[str | None, str, str]:
        return self.current.activity, self._tree(position)[position].resource_id, self.label_of_field(position)

    def _add_password(self, text: str, tree: Tree, position: int) -> str:
        """Names it after its field. It does not end in _2, which would mean a second worker's."""
        secrets, label = self._session.guard.secrets, self.label_of_field(position)
        words = re.findall("[A-Z]+", f"{label or tree[position].short_id}".upper()) if text not in label else []
        stem = "_".join(["APP", *(words[:4] or ["PASSWORD"])])
        name = next(name for n in range(1, 10_000) if (name := f"{stem}{n if n > 1 else ''}") not in secrets)
        secrets.labels.add(label.lower())
        secrets.literals[name], self._passwords[text] = text, name
        secrets.add(name)
        hide = self._session.guard.hider.hide_action  # it may have been typed in the open before
        self.recording.steps = [replace(step, action=hide(step.action)) for step in self.recording.steps]
        texts = [re.sub(r"\\(.)", r"\1", str(each.keys.get("text", ""))) for each in self.recording.assertions]
        pairs = zip(self.recording.assertions, texts, strict=True)
        self.recording.assertions = [each for each, words in pairs if secrets.hide_label(words) == words]
        return name


def position_of(tree: Tree | None, name: int | str) -> int:
    """The widget with that position, or else with that whole text or id."""
    if isinstance(name, int):
        return name
    for selector in Selector(text=pattern(name)), Selector(id=pattern(name)):
        if (position := selector.find(tree)) is not None:
            return position
    raise BadInput(f"no widget on this screen has the text or id {quoted(name)}")
