"""Starts the live app, from an APK or at a step of a finding."""

import contextlib
from collections.abc import Sequence
from functools import cache, partial
from pathlib import Path

from droidsweep.apk.load import load_app
from droidsweep.base.errors import BadInput
from droidsweep.execute.scenario import upgraded_build
from droidsweep.failures.mapping import load_mapping
from droidsweep.gui.trace import Step, Trace
from droidsweep.live.app import Builds, LiveApp
from droidsweep.pipeline.reading import Row
from droidsweep.pipeline.settings import Settings, mapping_of, read_stored
from droidsweep.runner import devices, grants
from droidsweep.runner.replays import with_own_recording, with_redacted_har
from droidsweep.store.store import Store


def open_apk(apk: Path, settings: Settings) -> LiveApp:
    mapping = load_mapping(Path(settings.mapping)) if settings.mapping else None
    return _started(Builds(load_app(apk), mapping), with_redacted_har(settings, {}) if settings.har else settings)


def open_finding(
    store: Store, finding: Row, trace: Trace, seq: int, given: Settings, apk: Path | None = None
) -> LiveApp:
    """The app after that step of one of the finding's traces, on the build that showed it or on `apk`."""
    origin = store.find_sweep(finding["last_seen"] or "")
    if origin is None or origin.is_import:
        raise BadInput(f"the store has no build that showed {finding['finding']}")
    stored = read_stored(origin.record.settings, origin.folder)
    given = with_own_recording(given, stored, origin, origin.folder, finding["finding"])
    settings = grants.to_replay(stored, origin.folder, given)
    if given.har:
        settings = with_redacted_har(settings, {})
    steps, old = trace.steps[: seq + 1], cache(partial(store.old_build, origin))
    coming = upgraded_build(step.action for step in trace.steps[seq + 1 :])
    if trace.is_old or coming is not None:  # that step ran on the old build
        return _started(Builds(old(coming or "")), settings, steps)
    builds = Builds(load_app(apk), None, old) if apk else Builds(origin.build, mapping_of(origin), old)
    return _started(builds, settings, steps)


def _started(builds: Builds, settings: Settings, steps: Sequence[Step] = ()) -> LiveApp:
    live = LiveApp(builds, devices.prepare(settings, builds.app), devices.open_device)
    with contextlib.ExitStack() as stack:
        stack.callback(live.close)
        live.start(steps)
        stack.pop_all()
    return live
