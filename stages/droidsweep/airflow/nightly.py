"""The file that tells Airflow which apps to sweep, when, and on which hosts."""

import glob
import re
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from croniter import croniter
from pydantic import AfterValidator, Field, field_validator, model_validator

from droidsweep.base.errors import BadInput
from droidsweep.device.settings import MAX_WORKERS
from droidsweep.pipeline.settings import BUILD_SUFFIXES, AnyCase, Params, Settings
from droidsweep.runner.config import check, load_settings, read_toml
from droidsweep.store.location import locate
from droidsweep.store.store import Store

Kind = Literal["embedded", "adb"]


def _as_airflow_names(name: str) -> str:
    if not re.fullmatch(r"[\w-]{1,80}", name):
        raise ValueError(f"{name[:80]!r} is no name for Airflow; use 1 to 80 letters, digits, hyphens and underscores")
    return name


Name = Annotated[str, AfterValidator(_as_airflow_names)]


class Host(Params):
    """Devices of one kind, behind one Celery queue. Other executors ignore the queue."""

    queue: Name = "default"
    device: Annotated[Kind, AnyCase] = "embedded"
    slots: int = Field(2, ge=1, le=MAX_WORKERS)


class NightlyApp(Params):
    name: Name
    apk: str  # a path or a pattern
    config: Path | None = None
    budget: str | None = None
    device: str | None = None
    workers: int | None = None
    channel: str | None = None
    base: str | None = None
    against: str | None = None  # a build, or a channel
    commit: str | None = None
    ci_url: str | None = None

    def settings(self) -> Settings:
        return load_settings(self.config, **self.model_dump(exclude={"name", "apk", "config"}))


class Nightly(Params):
    store: str | Path | None = None  # a folder, or the URL of a bucket
    schedule: str = "0 2 * * *"  # in UTC
    task_timeout_hours: float = Field(12, gt=0)
    host: tuple[Host, ...] = Field((Host(),), min_length=1)
    app: tuple[NightlyApp, ...] = ()

    @field_validator("schedule")
    @classmethod
    def _is_cron(cls, text: str) -> str:
        if not croniter.is_valid(text):
            raise ValueError(f'{text!r} is no cron expression; "0 2 * * *" is each night at two')
        return text

    @model_validator(mode="after")
    def _names_are_distinct(self) -> Self:
        for names in [app.name for app in self.app], [f"{host.queue} ({host.device})" for host in self.host]:
            if twice := [name for name in names if names.count(name) > 1]:
                raise ValueError(f"{twice[0]} is listed twice; keep one, or rename it")
        return self

    @property
    def kinds(self) -> list[Kind]:
        return list(dict.fromkeys(host.device for host in self.host))

    def hosts(self, kind: Kind) -> list[Host]:
        return [host for host in self.host if host.device == kind]

    def slots(self, kind: Kind) -> int:
        return sum(host.slots for host in self.hosts(kind))


def pool_name(kind: Kind) -> str:
    return f"droidsweep_{kind}"


def kind_of(settings: Settings) -> Kind:
    return "adb" if settings.device.lower().startswith("adb") else "embedded"


def load_nightly(path: str | Path | None, store: str | Path | None = None) -> Nightly:
    """With no file, there are no nightly apps. Paths in the file are relative to it; those returned are absolute."""
    nightly = check(Nightly, read_toml(Path(path)), f"{path}: ") if path else Nightly()
    folder = Path(path).absolute().parent if path else Path.cwd()

    def anchored(app: NightlyApp) -> NightlyApp:
        changes: dict[str, Any] = {"apk": str(Path(glob.escape(str(folder)), Path(app.apk).expanduser()))}
        if app.against and app.against.lower().endswith(BUILD_SUFFIXES):
            changes["against"] = str(folder / Path(app.against).expanduser())
        return app.model_copy(update=changes | {"config": app.config and folder / app.config.expanduser()})

    apps = tuple(map(anchored, nightly.app))
    for app in apps:
        if (kind := kind_of(app.settings())) not in nightly.kinds:
            raise BadInput(f'{path}: no host can sweep {app.name}; add a [[host]] with device = "{kind}"')
    place = locate(store) if store or not nightly.store else locate(nightly.store, folder)
    # A bucket is not asked, since Airflow reads this file again and again, also where it has no credentials.
    return nightly.model_copy(update={"store": Store(place).root if isinstance(place, Path) else place, "app": apps})


def newest_apk(pattern: str) -> Path:
    """The match that was written last."""
    matches = [Path(pattern)] if Path(pattern).exists() else list(map(Path, glob.glob(pattern, recursive=True)))  # noqa: PTH207
    if not matches:
        raise BadInput(f"no file matches {pattern}; check the app's apk, and that the build has run")
    return max(matches, key=lambda match: (match.stat().st_mtime, match.name))
