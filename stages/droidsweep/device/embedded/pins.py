"""The exact files that the embedded device is built on, as listed in jars.toml."""

import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path


@dataclass(frozen=True, slots=True)
class Artifact:
    coordinates: str  # group:name:version, and :aar for an Android library
    size: int
    sha256: str

    @property
    def path(self) -> str:
        """Its place in any Maven repository."""
        group, name, version, *packaging = self.coordinates.split(":")
        return f"{group.replace('.', '/')}/{name}/{version}/{name}-{version}.{packaging[0] if packaging else 'jar'}"

    @property
    def file_name(self) -> str:
        return self.path.rpartition("/")[2]


@cache
def groups() -> dict[str, tuple[Artifact, ...]]:
    tables = tomllib.loads(Path(__file__).with_name("jars.toml").read_text(encoding="utf-8"))
    return {
        group: tuple(Artifact(coordinates, **pin) for coordinates, pin in pins.items())
        for group, pins in tables.items()
    }
