"""Opens a session outside any sweep, for a replay or for the live app."""

from collections.abc import Callable
from typing import NamedTuple

from droidsweep.apk.app import App
from droidsweep.execute.session import Recorder, Session
from droidsweep.failures.mapping import Mapping
from droidsweep.pipeline.settings import Settings
from droidsweep.pipeline.stage import environment
from droidsweep.pipeline.steering import steer
from droidsweep.runner.devices import DeviceSlot


class Builds(NamedTuple):
    app: App
    mapping: Mapping | None = None
    old: Callable[[str], App] | None = None  # finds the build that an upgrade starts on


def open_session(slot: DeviceSlot, builds: Builds, settings: Settings, recorder: Recorder) -> Session:
    session = Session(slot.get(settings), builds.app, environment(settings), recorder)
    session.mapping = builds.mapping
    session.old_build = builds.old or session.old_build
    steer(session, settings, slot.number)
    return session
