"""What the rest of the product knows about an app."""

import hashlib
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from droidsweep.base import cache


@dataclass(frozen=True, slots=True)
class IntentFilter:
    actions: tuple[str, ...] = ()
    categories: tuple[str, ...] = ()
    schemes: tuple[str, ...] = ()
    hosts: tuple[str, ...] = ()
    paths: tuple[str, ...] = ()  # one path that each of the filter's path, prefix or pattern rules accepts
    mime_types: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Component:
    kind: Literal["activity", "service", "receiver", "provider"]
    name: str  # the full class name, or that of an activity alias
    exported: bool = False
    enabled: bool = True
    filters: tuple[IntentFilter, ...] = ()
    alias_of: str | None = None
    permission: str = ""  # that another app needs in order to reach it


@dataclass(frozen=True, slots=True)
class App:
    apks: tuple[Path, ...]  # the base first, then its splits
    sha256: str
    package: str
    version: str
    label: str
    min_sdk: int
    target_sdk: int
    launcher: str  # the activity or alias that the icon starts
    components: tuple[Component, ...] = ()
    permissions: tuple[str, ...] = ()
    space_manager: str = ""  # the activity that Settings opens in place of clearing the app's data
    version_code: int | None = None
    engine: str = ""  # that makes its screens, such as Flutter
    libraries: tuple[tuple[str, str], ...] = ()  # its native ones, each with its ABI first
    shows_pages: bool = False
    uses_play_services: bool = False
    is_packed: bool = False  # its code is hidden from the dex files, and unpacked when it starts

    @property
    def activities(self) -> tuple[str, ...]:
        return tuple(c.name for c in self.components if c.kind == "activity" and c.alias_of is None)


def sha256_of(apks: tuple[Path, ...]) -> str:
    """The digest of a build. That of one APK is the file's; that of splits ignores how they were packed or named."""
    digests = list(map(cache.file_sha256, apks))
    return digests[0] if len(digests) == 1 else hashlib.sha256("".join(digests).encode()).hexdigest()
