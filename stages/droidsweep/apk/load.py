"""Turns the path that the user named into an `App`."""

from pathlib import Path

from droidsweep.apk.app import App, Component, sha256_of
from droidsweep.apk.contents import read_contents
from droidsweep.apk.manifest import Manifest
from droidsweep.apk.splits import find_apks
from droidsweep.base.errors import BadInput

_MAIN = "android.intent.action.MAIN"
_LAUNCHERS = ("android.intent.category.LAUNCHER", "android.intent.category.LEANBACK_LAUNCHER")


def load_app(path: Path) -> App:
    """Reads an APK, a folder of splits, an .apks or .xapk set, or an .aab bundle."""
    manifests = find_apks(path)
    base = manifests[0]
    # The base's manifest repeats the components of the feature splits.
    components = tuple({(c.kind, c.name): c for manifest in manifests for c in manifest.components}.values())
    activities = {c.alias_of or c.name for c in components if c.kind == "activity"}
    contents = read_contents(path, manifests, {name for name in activities if not name.startswith("android.")})
    launcher = _launcher(path, base, components)
    apks = tuple(manifest.apk.resolve() for manifest in manifests)
    return App(
        apks=apks,
        sha256=sha256_of(apks),
        package=base.package,
        version=base.version,
        label=base.label,
        min_sdk=base.min_sdk,
        target_sdk=base.target_sdk,
        launcher=launcher.name,
        components=components,
        permissions=tuple(dict.fromkeys(name for manifest in manifests for name in manifest.permissions)),
        space_manager=base.space_manager,
        version_code=int(base.version_code),
        engine=contents.engine,
        libraries=contents.libraries,
        shows_pages=contents.shows_pages,
        uses_play_services=contents.uses_play_services,
        # Only an application class can load the rest in time. Without one, a missing class is the app's own crash.
        is_packed=base.has_application_class
        and (launcher.alias_of or launcher.name) in contents.undefined
        and 2 * len(contents.undefined) > len(activities),
    )


def _launcher(path: Path, base: Manifest, components: tuple[Component, ...]) -> Component:
    icons = [
        component
        for category in _LAUNCHERS
        for component in components
        if component.kind == "activity"
        and any(_MAIN in f.actions and category in f.categories for f in component.filters)
    ]
    if enabled := [icon for icon in icons if icon.enabled]:
        return min(enabled, key=lambda icon: _foreignness(icon, base))
    if icons:
        raise BadInput(f"{path} has no launchable activity, as {icons[0].name} is disabled; enable it in the manifest")
    raise BadInput(
        f"{path} has no launchable activity (action MAIN, category LAUNCHER); "
        "name the app's own APK, not that of its tests, a plug-in or a library"
    )


def _foreignness(icon: Component, base: Manifest) -> tuple[int, bool]:
    """Ranks launcher icons, the app's own first. A library's is in another package, and mostly another task.

    The class may be the only sign, or say nothing: an application id need not be the package of the code.
    """
    activity = icon.alias_of or icon.name
    own = base.package.removesuffix(".debug").split(".")[:3]
    shared = max((count for count in (2, 3) if activity.split(".")[:count] == own[:count]), default=0)
    return -shared, activity in base.in_other_tasks or "leakcanary." in activity
