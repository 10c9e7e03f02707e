"""Turns the path that the user named into an `App`."""

from pathlib import Path

from droidsweep.apk.app import App, Component, sha256_of
from droidsweep.apk.contents import adb_only
from droidsweep.apk.manifest import Manifest
from droidsweep.apk.splits import find_apks
from droidsweep.base.errors import BadInput

_MAIN = "android.intent.action.MAIN"
_LAUNCHERS = ("android.intent.category.LAUNCHER", "android.intent.category.LEANBACK_LAUNCHER")


def load_app(path: Path) -> App:
    """Reads an APK, a folder of splits, an .apks or .xapk set, or an .aab bundle."""
    manifests = find_apks(path)
    base = manifests[0]
    needs = adb_only(path, manifests)
    # The base's manifest repeats the components of the feature splits.
    components = tuple({(c.kind, c.name): c for manifest in manifests for c in manifest.components}.values())
    apks = tuple(manifest.apk.resolve() for manifest in manifests)
    return App(
        apks=apks,
        sha256=sha256_of(apks),
        package=base.package,
        version=base.version,
        label=base.label,
        min_sdk=base.min_sdk,
        target_sdk=base.target_sdk,
        launcher=_launcher(path, base, components),
        components=components,
        permissions=tuple(dict.fromkeys(name for manifest in manifests for name in manifest.permissions)),
        adb_only=needs,
        space_manager=base.space_manager,
        version_code=int(base.version_code),
    )


def _launcher(path: Path, base: Manifest, components: tuple[Component, ...]) -> str:
    icons = [
        component
        for category in _LAUNCHERS
        for component in components
        if component.kind == "activity"
        and any(_MAIN in f.actions and category in f.categories for f in component.filters)
    ]
    if enabled := [icon for icon in icons if icon.enabled]:
        return min(enabled, key=lambda icon: _foreignness(icon, base)).name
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
