"""Checks that an app has sound code, and says what it is built with."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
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
    ".NET": r"lib/[^/]+/libmonodroid\.so",
    "NativeScript": r"lib/[^/]+/libNativeScript\.so",
    "Unity": r"lib/[^/]+/libunity\.so",
    "Unreal Engine": r"lib/[^/]+/lib(UE4|Unreal)\.so",
    "Godot": r"lib/[^/]+/libgodot_android\.so",
    "libGDX": r"lib/[^/]+/libgdx\.so",
    "SDL": r"lib/[^/]+/libSDL[23]\.so",
}
# Merely naming WebView means nothing: the support libraries do, to find addresses in text.
_SHOWS_PAGES = {
    "Landroid/webkit/WebView;": ("loadUrl", "loadData", "loadDataWithBaseURL"),
    "Landroid/webkit/WebSettings;": ("setJavaScriptEnabled",),
}


@dataclass(frozen=True, slots=True)
class Contents:
    engine: str
    libraries: tuple[tuple[str, str], ...]
    shows_pages: bool
    uses_play_services: bool
    undefined: frozenset[str]  # those of the classes that were asked for which no dex file defines


def read_contents(source: Path, manifests: Sequence[Manifest], classes: set[str]) -> Contents:
    """Raises BadInput if the code is missing or damaged."""
    shows_pages, undefined = [], frozenset(classes)
    for dex in _dex_files(source, manifests):
        shows_pages.append(any(dex.refers_to(owner, methods) for owner, methods in _SHOWS_PAGES.items()))
        undefined -= dex.defined(undefined)
    if not shows_pages:
        raise BadInput(f"{source} holds no classes.dex, so there is no code to run; name the app's full APK")
    names = []
    for manifest in manifests:
        with open_zip(manifest.apk) as archive:
            names += [name for name in archive.namelist() if name.startswith(("lib/", "assets/"))]
    engines = (engine for engine, pattern in _ENGINES.items() if any(re.fullmatch(pattern, name) for name in names))
    found = {(match[1], match[2]) for name in names if (match := re.fullmatch(r"lib/([^/]+)/([^/]+\.so)", name))}
    return Contents(
        engine=next(engines, ""),
        libraries=tuple(sorted(library for library in found if not _ANDROIDX.fullmatch(library[1]))),
        shows_pages=any(shows_pages),
        uses_play_services=any("com.google.android.gms.version" in manifest.meta_data for manifest in manifests),
        undefined=undefined,
    )


def _dex_files(source: Path, manifests: Sequence[Manifest]) -> Iterator[Dex]:
    for manifest in manifests:
        with open_zip(manifest.apk) as archive:
            members = [member for member in archive.infolist() if DEX_NAME.fullmatch(member.filename)]
            if sum(member.file_size for member in members) > MAX_CODE_BYTES:
                raise BadInput(f"{source} has over {MAX_CODE_BYTES >> 20} MB of code; name a smaller build")
            for member in members:
                yield Dex(f"{member.filename} in {source}", read_member(archive, member.filename, MAX_CODE_BYTES))
