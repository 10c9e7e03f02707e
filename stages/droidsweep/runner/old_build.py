"""Finds the build that a new sweep is compared with."""

from pathlib import Path
from typing import NamedTuple

from droidsweep.apk.app import App
from droidsweep.base.errors import BadInput
from droidsweep.pipeline.settings import Settings, names_a_build
from droidsweep.store.history import last_other_build, latest_build
from droidsweep.store.store import Store


class OldBuild(NamedTuple):
    app: App
    sweep: str | None  # of that build, if one is stored


def old_build(store: Store, app: App, settings: Settings) -> OldBuild | None:
    """That of `against`; else the baseline's, if that is another build."""
    sweeps = [sweep for sweep in store.sweeps() if sweep.app.package == app.package]
    name = settings.against
    if name and names_a_build(name):
        old = _from_file(Path(name), app)
        stored = [sweep.id for sweep in sweeps if sweep.app.sha256 == old.sha256 and sweep.is_finished]
        return OldBuild(old, stored[-1] if stored else None)
    channel = name or settings.base
    found = latest_build(sweeps, channel) if channel != settings.channel else None
    if found is None and (not name or name == settings.channel):
        found = last_other_build(sweeps, settings.channel, app, settings.commit)
    if found and found.app.sha256 != app.sha256:
        return OldBuild(found.build, found.id)
    if name and found:
        raise BadInput(f"the newest build of the channel {name!r} is this very build; give --against another")
    if name:
        there = ", ".join(sorted({sweep.record.channel for sweep in sweeps})) or "none"
        raise BadInput(
            f"--against {name} is no file, and no channel that has another finished build of {app.package} "
            f"(its channels: {there}); sweep a build there first, or name an APK"
        )
    return None


def _from_file(path: Path, app: App) -> App:
    from droidsweep.apk.load import load_app

    old = load_app(path)
    if old.package != app.package:
        raise BadInput(f"{path} is {old.package}, and the new build is {app.package}; compare two builds of one app")
    if old.sha256 == app.sha256:
        raise BadInput(f"{path} is the same build as the new one, so nothing can differ; give --against an older one")
    return old
