"""Turns the path that the user named into an `App`."""

from pathlib import Path

from droidsweep.apk.app import App, Component
from droidsweep.apk.manifest import Manifest
from droidsweep.base import cache
from droidsweep.base.errors import BadInput


def load_app(path: Path) -> App:
    base = Manifest(path)
    components = tuple(base.components)
    return App(
        apks=(path.resolve(),),
        sha256=cache.file_sha256(path),
        package=base.package,
        version=base.version,
        label=base.label,
        min_sdk=base.min_sdk,
        target_sdk=base.target_sdk,
        launcher=_launcher(path, components),
        components=components,
        permissions=tuple(base.permissions),
    )


def _launcher(path: Path, components: tuple[Component, ...]) -> str:
    for component in components:
        if component.enabled and any("android.intent.category.LAUNCHER" in f.categories for f in component.filters):
            return component.name
    raise BadInput(f"{path} has no launchable activity")
