"""The store's JSON files. As with tables, a later version may only add fields that have a default."""

from datetime import datetime
from pathlib import PureWindowsPath
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, field_validator

from droidsweep.apk.app import App

FORMAT = 1


def _inside(path: str) -> str:
    parsed = PureWindowsPath(path)  # it knows both kinds of slash
    if parsed.anchor or ".." in parsed.parts or "\0" in path:
        raise ValueError("the path leads out of its folder")
    return path


Inside = Annotated[str, AfterValidator(_inside)]  # a path, or a name that becomes part of one


class _Record(BaseModel):
    model_config = ConfigDict(frozen=True)


class StoreRecord(_Record):
    format: int


class SweepRecord(_Record):
    started: datetime
    app: App  # its `apks` are relative to the store
    channel: str
    stages: tuple[str, ...]
    settings: dict[str, Any]
    old_app: App | None = None  # the build that it is compared with
    old_sweep: Inside | None = None  # a sweep of that build, if one was stored

    @field_validator("app", "old_app")
    @classmethod
    def _has_its_apks_inside(cls, app: App | None) -> App | None:
        for apk in app.apks if app else ():
            _inside(str(apk))
        return app


class Decision(_Record):
    """A triage decision. It holds for every channel of the package, until a later one replaces it."""

    sweep: str
    package: str
    finding: str
    decision: str
    note: str | None = None
    flow: str | None = None  # the text of an edited reproducer
    decided: datetime


class RunRecord(_Record):
    id: str
    stage: str
    generation: int
    params: dict[str, Any]
    inputs: tuple[str, ...]  # run ids


class DataFile(_Record):
    table: str
    path: Inside  # relative to the run's folder
    rows: int
    size: int
    sha256: str


class Output(_Record):
    files: tuple[DataFile, ...] = ()
    attachments: dict[Inside, Inside] = {}  # the name that it gets in the run's folder -> where the attempt wrote it


class Unit(_Record):
    name: Inside
    task: dict[str, Any]


class WavePlan(Output):
    units: tuple[Unit, ...]
    closed: tuple[Inside, ...]  # the units of earlier waves that count; a commit that came later is invisible


class Attempt(_Record):
    unit: str
    started: datetime
    device: str | None = None
    seconds: float = 0.0
    events: int = 0
    error: str | None = None


class Commit(Output):
    attempt: Attempt
    incomplete: str | None = None  # the unit ran, but its result must not count as a pass


class Seal(Output):
    status: Literal["complete", "partial"]
    units: tuple[Inside, ...]
    problems: tuple[str, ...] = ()
