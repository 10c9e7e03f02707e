"""Checks that an app has sound code, and says what it needs that only a real device has."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from droidsweep.apk.archive import open_zip, read_member
from droidsweep.apk.dex import DEX_NAME, MAX_CODE_BYTES, Dex
from droidsweep.apk.manifest import Manifest
from droidsweep.base.errors import BadInput

# An app runs without these, or reaches them only through a feature that the embedded device lacks anyway.
_ANDROIDX = re.compile(
    r"lib(androidx\..+|datastore_shared_counter|graphics-core|image_processing_util_jni|surface_util_jni"
    r"|tracing_perfetto)\.so"
)
_ENGINES = {
    "Flutter": r"lib/[^/]+/libflutter\.so|assets/flutter_assets/.+",
    "React Native": r"lib/[^/]+/libreactnative\w*\.so|assets/index\.android\.bundle",
    "Unity": r"lib/[^/]+/libunity\.so",
}
# Merely naming WebView means nothing: the support libraries do, to find addresses in text.
_SHOWS_PAGES = {
    "Landroid/webkit/WebView;": ("loadUrl", "loadData", "loadDataWithBaseURL"),
    "Landroid/webkit/WebSettings;": ("setJavaScriptEnabled",),
}
_NAMED_LIBRARIES = 3


def adb_only(source: Path, manifests: Sequence[Manifest]) -> tuple[str, ...]:
    """One phrase for each need. Raises BadInput if the code is missing or damaged."""
    shows_pages = list(_scan_code(source, manifests))
    if not shows_pages:
        raise BadInput(f"{source} holds no classes.dex, so there is no code to run; name the app's full APK")
    names = []
    for manifest in manifests:
        with open_zip(manifest.apk) as archive:
            names += archive.namelist()
    needs = [engine for engine, pattern in _ENGINES.items() if any(re.fullmatch(pattern, name) for name in names)]
    needs += _native_libraries(names)
    if any(shows_pages):
        needs.append("WebView content")
    if any("com.google.android.gms.version" in manifest.meta_data for manifest in manifests):
        needs.append("Google Play services")
    return tuple(needs)


def _native_libraries(names: list[str]) -> list[str]:
    found = {match[1] for name in names if (match := re.fullmatch(r"lib/[^/]+/([^/]+\.so)", name))}
    own = sorted(name for name in found if not _ANDROIDX.fullmatch(name))
    more = f" and {len(own) - _NAMED_LIBRARIES} more" if len(own) > _NAMED_LIBRARIES else ""
    return [f"its own native code ({', '.join(own[:_NAMED_LIBRARIES])}{more})"] if own else []


def _scan_code(source: Path, manifests: Sequence[Manifest]) -> Iterator[bool]:
    """For each dex file, whether it shows web pages."""
    for manifest in manifests:
        with open_zip(manifest.apk) as archive:
            members = [member for member in archive.infolist() if DEX_NAME.fullmatch(member.filename)]
            if sum(member.file_size for member in members) > MAX_CODE_BYTES:
                raise BadInput(f"{source} has over {MAX_CODE_BYTES >> 20} MB of code; name a smaller build")
            for member in members:
                dex = Dex(f"{member.filename} in {source}", read_member(archive, member.filename, MAX_CODE_BYTES))
                yield any(dex.refers_to(owner, methods) for owner, methods in _SHOWS_PAGES.items())
