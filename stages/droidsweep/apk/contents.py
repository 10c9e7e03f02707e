"""Checks that an app has sound code, and says what it needs that only a real device has."""

import re
import struct
from collections.abc import Iterator, Sequence
from pathlib import Path

from droidsweep.apk.archive import open_zip, read_member
from droidsweep.apk.manifest import Manifest
from droidsweep.base.errors import BadInput

MAX_CODE_BYTES = 512 << 20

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
    b"Landroid/webkit/WebView;": (b"loadUrl", b"loadData", b"loadDataWithBaseURL"),
    b"Landroid/webkit/WebSettings;": (b"setJavaScriptEnabled",),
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
            members = [member for member in archive.infolist() if re.fullmatch(r"classes\d*\.dex", member.filename)]
            if sum(member.file_size for member in members) > MAX_CODE_BYTES:
                raise BadInput(f"{source} has over {MAX_CODE_BYTES >> 20} MB of code; name a smaller build")
            for member in members:
                dex = read_member(archive, member.filename, MAX_CODE_BYTES)
                if not _is_whole(dex):
                    raise BadInput(f"{member.filename} in {source} is damaged; download or build the app again")
                yield any(_calls(dex, owner, methods) for owner, methods in _SHOWS_PAGES.items())


# The header and tables are those of https://source.android.com/docs/core/runtime/dex-format.
_HEADER_BYTES, _FILE_SIZE = 0x70, 32
_STRINGS, _TYPES, _METHODS = (56, 4), (64, 4), (88, 8)  # where the header has count and offset; an item's size


def _is_whole(dex: bytes) -> bool:
    if len(dex) < _HEADER_BYTES or not dex.startswith(b"dex\n"):
        return False
    ends = [struct.unpack_from("<I", dex, _FILE_SIZE)[0]]
    return all(end <= len(dex) for end in ends + [_span(dex, table).stop for table in (_STRINGS, _TYPES, _METHODS)])


def _span(dex: bytes, table: tuple[int, int]) -> slice:
    count, offset = struct.unpack_from("<II", dex, table[0])
    return slice(offset, offset + count * table[1])


def _calls(dex: bytes, owner: bytes, methods: Sequence[bytes]) -> bool:
    owner_type = _index(dex, _TYPES, _string_index(dex, owner))
    if owner_type is None:
        return False
    names = {_string_index(dex, method) for method in methods}
    declared = struct.iter_unpack("<HHI", dex[_span(dex, _METHODS)])
    return any(type_index == owner_type and name in names for type_index, _, name in declared)


def _string_index(dex: bytes, text: bytes) -> int | None:
    """The index of a string, which must be short enough for its length to take one byte."""
    offset = dex.find(bytes([len(text)]) + text + b"\0")
    return _index(dex, _STRINGS, offset if offset >= 0 else None)


def _index(dex: bytes, table: tuple[int, int], value: int | None) -> int | None:
    if value is None:
        return None
    items = struct.iter_unpack("<I", dex[_span(dex, table)])
    return next((index for index, (item,) in enumerate(items) if item == value), None)
