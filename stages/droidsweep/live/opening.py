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
from droidsweep.live.app import LiveApp
from droidsweep.pipeline.reading import Row
from droidsweep.pipeline.settings import Settings, mapping_of
from droidsweep.runner import devices
from droidsweep.runner.replay_settings import Origin, with_redacted_har
from droidsweep.runner.sessions import Builds
from droidsweep.store.store import Store


def open_apk(apk: Path, settings: Settings) -> LiveApp:
    mapping = load_mapping(Path(settings.mapping)) if settings.mapping else None
    return _started(Builds(load_app(apk), mapping), with_redacted_har(settings))


def open_finding(
    store: Store, finding: Row, trace: Trace, seq: int, given: Settings, apk: Path | None = None
) -> LiveApp:
    """The app after that step of one of the finding's traces, on the build that showed it or on `apk`."""
    origin = store.find_sweep(finding["last_seen"] or "")
    if origin is None or origin.is_import:
        raise BadInput(f"the store has no build that showed {finding['finding']}")
    settings = Origin.of_sweep(origin).settings(finding["finding"], given)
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
