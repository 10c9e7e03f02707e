"""Joins the states and events of a DroidBot or Kea run into traces."""

import hashlib
import io
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from PIL import Image

from droidsweep.gui.actions import ClearState, Stop, Target, Wait, WidgetAction
from droidsweep.gui.hierarchy import Unreadable, Window, front_window
from droidsweep.gui.trace import Observation, Step
from droidsweep.gui.tree import Widget
from droidsweep.importers.droidbot_events import action_of
from droidsweep.importers.droidbot_files import MAX_JSON_BYTES, Event, Record, State, Summary, View, load
from droidsweep.importers.files import File
from droidsweep.importers.recording import UNKNOWN_PACKAGE, Recording, Remarks, as_traces, opening

MAX_PICTURE_BYTES = 32 << 20

_PARTS = re.compile(
    r"(?P<folder>(?:all_|every_)?states/(?:state_.*\.json|screen_.*\.(?:png|jpg))|events/event_.*\.json)"
    r"|(?P<top>[^/]*/(?:utg\.js|dumpsys_package_.*\.txt))"
    r"|[^/]*/(?:state|event)_[\d_-]+\.json"
)
_UNSEEN = Observation(None, None, settled=False)


def run_folder(file: File) -> str | None:
    """The name of the DroidBot run that the file belongs to; None if it belongs to none."""
    if (part := _PARTS.fullmatch(f"{file.path.absolute().parent.name}/{file.path.name}".lower())) is None:
        return None
    return str(Path(file.name).parent.parent if part["folder"] else Path(file.name).parent)


def _as_png(file: File) -> bytes:
    data = file.read(MAX_PICTURE_BYTES)
    try:
        with Image.open(io.BytesIO(data), formats=("PNG", "JPEG")) as picture:
            if picture.format == "PNG":
                picture.verify()
                return data
            png = io.BytesIO()
            picture.convert("RGB").save(png, "PNG")
            return png.getvalue()
    except (OSError, SyntaxError, ValueError, Image.DecompressionBombError):
        raise Unreadable("it is no whole PNG or JPEG picture") from None


@dataclass
class _Screen:
    window: Window | None
    activity: str | None
    places: dict[tuple[int | None, str | None], int]  # positions, by a view's temp_id and view_str
    picture: str | None = None
    observation: Observation = _UNSEEN

    def position_of(self, view: View) -> int | None:
        return self.places.get((view.temp_id, view.view_str), self.places.get((None, view.view_str)))


class RunReader:
    def __init__(self, name: str, files: Iterable[File], remarks: Remarks) -> None:
        self._name = name
        self._files = sorted(files, key=lambda file: re.sub(r"\d+", lambda n: n[0].zfill(12), file.path.name.lower()))
        self._remarks = remarks
        self._pictures: dict[str, Callable[[], bytes]] = {}
        self._screens: list[_Screen] = []
        self._by_state: dict[str | None, _Screen] = {}
        self._unknown_events: Counter[str] = Counter()
        self._shared: dict[Widget, Widget] = {}  # most widgets recur in many states

    def read(self) -> Recording | None:
        summary = next((summary for _, summary in self._load("utg", Summary)), Summary())
        self._read_states()
        packages = Counter(screen.window.package for screen in self._screens if screen.window)
        package = summary.app_package or next(iter(packages.most_common(1)), ("",))[0] or UNKNOWN_PACKAGE
        for screen in self._screens:
            if window := screen.window:
                screen.observation = Observation(window.tree(foreign=window.package != package), screen.activity)
        step_lists = list(self._step_lists([event for _, event in self._load("event_", Event)]))
        step_lists += self._unvisited(step_lists)
        self._note(step_lists)
        if not step_lists:
            return None
        device = "DroidBot" + (f" API {summary.device_sdk_version}" if summary.device_sdk_version else "")
        traces = as_traces(step_lists, package)
        return Recording(self._name, package, traces, device, self._version(), summary.app_sha256, self._pictures)

    def _named(self, prefix: str) -> list[File]:
        return [file for file in self._files if file.path.name.lower().startswith(prefix)]

    def _load(self, prefix: str, kind: type[Record]) -> Iterator[tuple[File, Record]]:
        for file in self._named(prefix):
            try:
                yield file, load(file, kind)
            except Unreadable as error:
                self._remarks.skip(file.name, error)

    def _read_states(self) -> None:
        pictures = {file.path.stem[len("screen_") :]: file for file in self._named("screen_")}
        for file, state in self._load("state_", State):
            try:
                screen = self._screen(state)
            except Unreadable as error:
                self._remarks.skip(file.name, error)
                continue
            if picture := pictures.get(file.path.stem[len("state_") :]):
                screen.picture = self._picture(picture)
            self._screens.append(screen)
            self._by_state.setdefault(state.state_str, screen)

    def _screen(self, state: State) -> _Screen:
        package, _, cls = (state.foreground_activity or "").rpartition("/")
        activity = package + cls if cls.startswith(".") else cls or None
        if not (windows := state.windows()):
            return _Screen(None, activity, {})
        window = front_window([window for window, _ in windows])
        views = next(views for other, views in windows if other is window)
        window.widgets[:] = [self._shared.setdefault(widget, widget) for widget in window.widgets]
        places: dict[tuple[int | None, str | None], int]
        places = {(None, view.view_str): position for position, view in reversed(list(enumerate(views)))}
        return _Screen(window, activity, places | {(v.temp_id, v.view_str): p for p, v in enumerate(views)})

    def _picture(self, file: File) -> str | None:
        try:
            digest = hashlib.blake2b(_as_png(file), digest_size=10).hexdigest()
        except Unreadable as error:
            self._remarks.skip(file.name, error)
            return None
        self._pictures[digest] = partial(_as_png, file)
        return digest

    def _step_lists(self, events: Sequence[Event]) -> Iterator[list[Step]]:
        """Splits the events into traces at each stop of the app. A screen that changed by itself becomes a wait."""
        steps: list[Step] = []
        for event, following in zip(events, [*events[1:], None], strict=False):
            before = self._by_state.get(event.start_state)
            later = following.start_state if following else None
            after = self._by_state.get(event.stop_state) or self._by_state.get(later)
            step = self._step(event, before, after)
            if steps and isinstance(step.action, Stop | ClearState):
                yield steps
                steps = []
            seen, picture = (before.observation, before.picture) if before else (_UNSEEN, None)
            if not steps:
                steps.append(opening(seen, picture))
            elif steps[-1].after != seen:  # the screen changed by itself
                steps.append(Step(Wait(0), None, steps[-1].after.tree, seen, screenshot=picture))
            steps.append(step)
        if steps:
            yield steps

    def _step(self, event: Event, before: _Screen | None, after: _Screen | None) -> Step:
        tree = before.observation.tree if before else None
        view, target, position = event.event.view, None, None
        if view and before and tree and (position := before.position_of(view)) is not None:
            target = Target.of(tree, position)
        elif view:  # the event was aimed at a screen that we do not have
            target, tree = Target(view.cls or "", view.resource_id or "", view.text or "", ()), None
        if (action := action_of(event, target)) is None:
            self._unknown_events[event.event_str.partition("(")[0][:60] or "unnamed"] += 1
            action = Wait(0)
        seen, picture = (after.observation, after.picture) if after else (_UNSEEN, None)
        return Step(action, position if isinstance(action, WidgetAction) else None, tree, seen, screenshot=picture)

    def _unvisited(self, step_lists: list[list[Step]]) -> list[list[Step]]:
        """A one-step trace for each state that no event leads to."""
        shown = {step.after for steps in step_lists for step in steps}
        left = {screen.observation: screen.picture for screen in self._screens if screen.window}
        return [[opening(seen, picture)] for seen, picture in left.items() if seen not in shown]

    def _version(self) -> str:
        for file in self._named("dumpsys_"):
            try:
                if found := re.search(r"versionName=(.{1,100})", file.text(MAX_JSON_BYTES, "replace")):
                    return found[1].strip()
            except Unreadable as error:
                self._remarks.skip(file.name, error)
        return ""

    def _note(self, step_lists: list[list[Step]]) -> None:
        if unseen := sum(step.after == _UNSEEN for steps in step_lists for step in steps):
            self._remarks.notes.append(f"{self._name}: no state file shows the screen after {unseen} of its steps")
        for name, count in self._unknown_events.items():
            self._remarks.notes.append(f"{self._name}: {count} x {name} became `wait`, as there is no such action")
