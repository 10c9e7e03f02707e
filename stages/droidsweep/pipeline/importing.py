"""The `import` stage. It is in no pipeline: its input is files from elsewhere, and it makes a sweep for each app."""

from collections.abc import Iterable, Sequence
from datetime import UTC, datetime

from droidsweep.apk.app import App
from droidsweep.importers.recording import Recording
from droidsweep.pipeline.recording import LogRecorder
from droidsweep.pipeline.settings import Settings
from droidsweep.store import locks
from droidsweep.store.log import Log
from droidsweep.store.records import Attempt, Commit, Output
from droidsweep.store.schema import FACTS, IMPORTS
from droidsweep.store.store import Store
from droidsweep.store.sweep import Sweep

NAME = "import"
CHANNEL = "imported"  # of its own, so that an import never counts as a night on which a bug was absent


def add_recordings(store: Store, recordings: Sequence[Recording]) -> tuple[list[Sweep], int]:
    """The new sweeps, and how many of the recordings the store already had."""
    store.make()
    with locks.held(store.root / "import.lock"):
        imports = Log(run for sweep in store.sweeps() if sweep.is_import and (run := sweep.current().get(NAME)))
        known = set(imports.column("SELECT trace FROM imports"))
        new: dict[str, Recording] = {}
        for recording in recordings:
            if recording.traces[0].id not in known:
                new.setdefault(recording.traces[0].id, recording)
        # The default sweep of later commands is the newest, so the largest is made last.
        builds = sorted(_by_build(new.values()), key=lambda build: sum(len(t.steps) for r in build for t in r.traces))
        return [_add_sweep(store, build) for build in builds], len(recordings) - len(new)


def _by_build(recordings: Iterable[Recording]) -> list[list[Recording]]:
    """Groups recordings by build. A dump or a log names none, and joins the first run of its package."""
    builds: dict[tuple[str, str], list[Recording]] = {}
    first: dict[str, str] = {}
    for recording in sorted(recordings, key=lambda recording: not recording.apk_sha256):
        default = first.setdefault(recording.package, recording.apk_sha256)
        builds.setdefault((recording.package, recording.apk_sha256 or default), []).append(recording)
    return list(builds.values())


def _add_sweep(store: Store, recordings: Sequence[Recording]) -> Sweep:
    first = recordings[0]
    app = App((), first.apk_sha256, first.package, first.version, first.package, 0, 0, "")
    sweep = store.add_sweep(app, CHANNEL, [NAME], Settings(channel=CHANNEL).model_dump(mode="json"))
    with sweep.driven():
        run = sweep.open_run(NAME, 1, {}, ())
        run.plan_wave(0, [{}], Output(), ())
        unit, started = run.waves()[0].units[0].name, datetime.now(UTC)
        writer = run.writer(unit, (*FACTS, IMPORTS))
        recorder = LogRecorder(writer, app.package, NAME, run.id, unit, lambda _: None)
        for recording in recordings:
            recorder.ran_on(recording.device)
            for digest, read_png in recording.pictures.items():
                recorder.screenshot(digest, read_png())
            for trace in recording.traces:
                recorder.trace(trace)
                writer.add(IMPORTS, trace=trace.id, source=recording.source)
        run.commit(Commit(attempt=Attempt(unit=unit, started=started), **dict(writer.finish())))
        run.close()
    return sweep
