"""The tools. An agent reads their docstrings."""

from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

from droidsweep.agent.texts import Content, of_finding, of_screen
from droidsweep.base.errors import BadInput
from droidsweep.gui.actions import Direction, Key
from droidsweep.history import outcome as o
from droidsweep.history.lookup import choose_sweep, look_up
from droidsweep.history.query import ask
from droidsweep.live.app import LiveApp, Seconds, Style, Text, position_of
from droidsweep.live.opening import open_apk, open_finding
from droidsweep.live.recording import Kind
from droidsweep.live.saving import Folder
from droidsweep.pipeline.settings import Settings
from droidsweep.report.page import Entry, entry_of
from droidsweep.report.replays import Replays
from droidsweep.report.story import Story, stories_of
from droidsweep.runner.replay_outcomes import exit_status, summary_of
from droidsweep.runner.replay_plans import plan_replay
from droidsweep.runner.replays import replay_flows
from droidsweep.store.catalogue import catalogue
from droidsweep.store.store import Store

Finding = Annotated[str, Field(description="A finding's id, or the start of it")]
Apk = Annotated[str, Field(min_length=1, pattern=r"^[^\x00]*$", description="The path of an APK")]
Widget = Annotated[int | str, Field(description="A widget's number on the current screen, or its whole text or id")]

_COLUMNS = ("finding", "kind", "verdict", "novelty", "severity", "title", "top_app_frame", "steps", "triage")
_RESULTS = {0: "passed", 1: "failed", 3: "inconclusive"}


class Tools:
    """`given` is what the flags and the config grant. No tool can widen that."""

    def __init__(self, open_store: Callable[[], Store], given: Settings, folder: Folder) -> None:
        self._store = open_store
        self._given = given
        self._folder = folder
        self._live: LiveApp | None = None

    def close(self) -> None:
        live, self._live = self._live, None
        if live:
            live.close()

    def list_findings(
        self, sweep: str | None = None, channel: str | None = None, package: str | None = None, everything: bool = False
    ) -> dict[str, Any]:
        """The findings of the newest sweep, most urgent first. `everything` adds silenced, doubtful and old ones."""
        chosen = choose_sweep(self._store(), sweep, channel, package)
        log = o.views_of(chosen)
        outcome = o.outcome_of(chosen, log)
        rows = outcome.findings if everything else [row for row in outcome.shown if not o.is_past(row)]
        stories = stories_of(rows, Replays(chosen, log))
        return {
            "sweep": chosen.id,
            "package": chosen.app.package,
            "version": chosen.app.version,
            "incomplete": outcome.problems,
            "findings": [
                {"headline": stories[row["finding"]].headline} | {name: row[name] for name in _COLUMNS} for row in rows
            ],
        }

    def read_finding(self, finding: Finding) -> Content:
        """One finding in full: its steps with pictures, the app's log and requests, its stack trace and reproducer."""
        return of_finding(*self._entry(finding))

    def sql(self, query: str = "") -> dict[str, Any]:
        """Runs one DuckDB SELECT on all sweeps, for at most 500 rows. With no query, it lists the views."""
        if not query.strip():
            return {v.name: [v.about, [column.column for column in v.columns]] for v in catalogue(self._store())}
        return asdict(ask(self._store(), query))

    def replay(
        self,
        finding: Annotated[str, Field(pattern=r"^[^\x00]*$", description="A finding's id, or a flow file's path")],
        apk: Apk | None = None,
        times: Annotated[int, Field(ge=1, le=20)] = 1,
    ) -> dict[str, Any]:
        """Checks a fix: runs a finding's reproducer on a wiped `apk`, by default the build that showed the bug.

        `result` is "failed" if the app crashed or an assertion failed, "passed" if every step ran cleanly, and
        "inconclusive" if the steps could not be followed. Only "passed" shows a fix.
        """
        plan = plan_replay(self._store(), finding, Path(apk) if apk else None, self._given)
        app, settings = plan.app, plan.settings
        if settings.backend != "embedded":  # it needs the phone that the open app holds
            self.close()
        replays = replay_flows(plan, times)
        is_doubtful = settings.lacking or (replays.gap and replays.gap.is_total)
        result = _RESULTS[exit_status(replays) or (3 if is_doubtful else 0)]
        about = {"result": result, "build": f"{app.package} {app.version}", "ran_without": settings.lacking}
        return about | summary_of(replays)

    def open_app(self, apk: Apk) -> Content:
        """Starts an APK with no data, in place of the open app, and begins a recording. Returns its first screen."""
        return self._open(lambda: open_apk(Path(apk), self._given))

    def open_finding(
        self, finding: Finding, before_step: Annotated[int, Field(ge=1)] | None = None, apk: Apk | None = None
    ) -> Content:
        """Starts the app, and takes a finding's steps up to the one given; by default all but the last."""
        entry, _ = self._entry(finding)
        if entry.sides is None:
            raise BadInput(f"the store has no steps of {finding}")
        strip = entry.sides.wrong
        stops = [frame.seq for frame in strip.early + strip.frames] or [0]
        if before_step and before_step > len(stops):
            raise BadInput(f"{finding} has {len(stops)} steps")
        seq, build = stops[(before_step or 0) - 1], Path(apk) if apk else None
        return self._open(lambda: open_finding(self._store(), entry.row, strip.trace, seq, self._given, build))

    def look(self) -> Content:
        """The open app's screen, as widgets and as a picture. The steps return the widgets alone."""
        return of_screen(self._app, with_picture=True)

    def tap(self, widget: Widget, style: Style = "single") -> Content:
        """Taps a widget."""
        self._app.tap(position_of(self._app.current.tree, widget), style)
        return self._screen()

    def type_text(self, widget: Widget, text: Text, secret: bool = False) -> Content:
        """Replaces a field's text. In a password field, or with `secret`, it is saved as a variable."""
        self._app.type_text(position_of(self._app.current.tree, widget), text, secret)
        return self._screen()

    def scroll(self, direction: Direction) -> Content:
        """Swipes, to reveal what lies in that direction."""
        self._app.scroll(direction)
        return self._screen()

    def press(self, key: Key) -> Content:
        """Presses a key, such as back."""
        self._app.press(key)
        return self._screen()

    def rotate(self) -> Content:
        """Turns the device to landscape, or back."""
        self._app.rotate()
        return self._screen()

    def wait(self, seconds: Seconds = 1) -> Content:
        """Lets the app's time pass, as for a splash screen."""
        self._app.wait(seconds)
        return self._screen()

    def relaunch(self, end_process: bool = False) -> Content:
        """Opens the app again, with its data. With `end_process`, the system first ends it in the background."""
        self._app.end_process() if end_process else self._app.launch()
        return self._screen()

    def undo(self) -> Content:
        """Takes back the last step or assertion, also one that crashed the app."""
        self._app.undo()
        return self._screen()

    def begin_here(self) -> str:
        """Makes this screen the start of the rule or login to save. The steps so far only lead to it."""
        self._app.begin_here()
        return "A rule or login now begins on this screen."

    def expect(self, text: Text, visible: bool = True) -> str:
        """Records an assertion: a widget with this whole text is visible, or none is."""
        return (
            "It holds now." if self._app.expect_text(text, visible) else "It fails now, and is recorded all the same."
        )

    def save(self, kind: Kind, name: Annotated[str, Field(description="Such as rules/add-note")]) -> dict[str, Any]:
        """Writes the recording as a Maestro flow, and replays that text. It replaces no file of somebody else's.

        A rule is steps and then assertions, which must hold wherever its first screen shows. A login gets a sweep
        past the sign-in screen. A flow is a test that runs from the app's launch.
        """
        saved = self._folder.save(self._app, kind, name)
        ending = self._app.try_out(kind)
        return asdict(saved) | {
            "paths": [str(path.absolute()) for path in saved.paths],
            "text": self._app.recording.text(kind),
            "replay": str(ending),
        }

    @property
    def _app(self) -> LiveApp:
        if self._live is None:
            raise BadInput("no app is open; call open_app or open_finding")
        return self._live

    def _open(self, start: Callable[[], LiveApp]) -> Content:
        self.close()
        self._live = start()
        return self.look()

    def _screen(self) -> Content:
        return of_screen(self._app, with_picture=False)

    def _entry(self, finding: str) -> tuple[Entry, Story]:
        row = look_up(store := self._store(), finding)
        log = o.views_of(sweep := store.sweep(row["sweep"]))
        replays = Replays(sweep, log)
        entry = entry_of(row, replays, log, o.outcome_of(sweep, log), "", with_strip=True, full=True)
        return entry, stories_of([row], replays)[row["finding"]]
