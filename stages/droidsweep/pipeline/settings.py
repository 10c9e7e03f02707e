"""What a sweep was asked to do. It is stored with the sweep, and `grants` says what a later run takes from that."""

import functools
import glob
import json
import os
import shlex
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    ValidationInfo,
    field_validator,
    model_validator,
)

from droidsweep.base.budget import Budget
from droidsweep.base.errors import BadInput
from droidsweep.base.params import Params as Params
from droidsweep.device.settings import DeviceSettings
from droidsweep.failures.mapping import Mapping, load_mapping
from droidsweep.pipeline.copies import Copies
from droidsweep.store import durable
from droidsweep.store.durable import Damaged
from droidsweep.store.store import Store
from droidsweep.store.sweep import MAPPING, Sweep

VERDICTS = ("verified", "likely-bug", "suspect", "likely-false", "pruned", "device-limit")
LISTED_VERDICTS = VERDICTS[:3]
BUILD_SUFFIXES = (".apk", ".apks", ".xapk", ".aab")
RECORDING = "recording.har"  # in the folder of a sweep that was given one, or in a pack
FLOW_SEEDS, RULE_CHECKING = "flow-seeds", "rule-checking"  # the stages that get the files of `flows` and of `rules`
# The parameters of stages that name flow files.
FLOW_KEYS = {"stress": "scripts", "seed-generation": "flows", FLOW_SEEDS: "flows", RULE_CHECKING: "flows"}

# A stored setting counts only if it is listed here.
_HARMLESS = {"budget", "workers", "api", "techniques", "seed", "channel", "base", "commit", "ci_url", "fail_on"}
_HARMLESS |= {"permissions", "phone", "weights", "stages", "limits", "against"}


def _lower(value: Any) -> Any:
    return value.strip().lower() if isinstance(value, str) else value


def _names(value: Any) -> Any:
    items = value.split(",") if isinstance(value, str) else value
    return [_lower(item) for item in items if item != ""] if isinstance(items, list | tuple) else items


def _from_config(path: str, info: ValidationInfo) -> str:
    """Resolves a path against the config's folder. The result is absolute, as a resume may start anywhere."""
    return str(Path(info.context or "", Path(path).expanduser()).absolute())


def _file_or_name(text: str, info: ValidationInfo) -> str:
    """A build's path is resolved as others are, and a channel's name stays as it is."""
    path = _from_config(text, info)
    return path if names_a_build(path) else text


def names_a_build(text: str) -> bool:
    """An APK or a folder of splits. A branch may well have the name of some other folder."""
    return text.lower().endswith(BUILD_SUFFIXES) or os.path.isfile(text) or bool(glob.glob("*.apk", root_dir=text))  # noqa: PTH113, PTH207  they never raise


FilePath = Annotated[str, Field(min_length=1), AfterValidator(_from_config)]
Name = Annotated[str, Field(min_length=1, max_length=500)]  # of a widget or an activity
NameList = Annotated[tuple[Name, ...], BeforeValidator(lambda value: [value] if isinstance(value, str) else value)]
Command = Annotated[tuple[str, ...], BeforeValidator(lambda v: shlex.split(v) if isinstance(v, str) else v)]
AnyCase = BeforeValidator(_lower)
Names = Annotated[tuple[str, ...], BeforeValidator(_names)]


class SetupFlow(Params):
    flow: FilePath
    when: Name


class SteeringTable(Params):
    setup: tuple[SetupFlow, ...] = ()
    snapshot: bool = True
    reset_command: Command = ()
    reset_folder: FilePath | None = None  # where the command runs
    avoid: NameList = ()
    avoid_activities: NameList = ()
    require: NameList = ()
    hints: FilePath | None = None

    @model_validator(mode="before")
    @classmethod
    def _runs_beside_the_config(cls, values: Any) -> Any:
        return {"reset_folder": ".", **values} if isinstance(values, dict) and values.get("reset_command") else values


class Settings(DeviceSettings):
    budget: str = "10m"
    confirm_on: str | None = None
    techniques: Names | None = None  # None: those that run by default
    seed: int = 0
    channel: str = Field("main", min_length=1, max_length=200)
    base: str = Field("main", min_length=1, max_length=200)  # the channel whose findings count as known
    against: Annotated[str, Field(min_length=1, max_length=4096), AfterValidator(_file_or_name)] | None = None
    commit: str | None = Field(None, max_length=200)
    ci_url: str | None = Field(None, max_length=2000)
    fail_on: Names = ("verified", "likely-bug")
    permissions: Annotated[Literal["grant", "ask", "deny"], AnyCase] = "grant"
    mapping: FilePath | None = None  # the path of R8's mapping.txt; the sweep keeps a copy
    har: FilePath | None = None  # the sweep keeps a copy, without its secrets
    rules: FilePath | None = None  # a folder
    flows: FilePath | None = None  # a Maestro workspace
    secrets: NameList = ()  # the environment variables that stored flows and hints may type
    weights: dict[str, Annotated[float, Field(gt=0, le=1000)]] = Field({})  # each stage's share of the budget
    steering: SteeringTable = SteeringTable()

    # Filled in by droidsweep, and no keys of the config:
    stages: dict[str, dict[str, Any]] = Field({}, repr=False)  # each stage's table
    limits: tuple[str, ...] = Field((), repr=False)  # what this device cannot do for this app
    copies: str | None = Field(None, repr=False)  # the sweep or pack whose copies of flows and hints this run reads
    lacking: tuple[str, ...] = Field((), repr=False)  # what the stored sweep had, and this run goes without

    @field_validator("budget")
    @classmethod
    def _is_a_budget(cls, text: str) -> str:
        try:
            Budget.parse(text)
        except BadInput as error:
            raise ValueError(str(error)) from None
        return text

    @field_validator("ci_url")
    @classmethod
    def _is_a_link(cls, text: str | None) -> str | None:
        if text and not text.lower().startswith(("http://", "https://")):
            raise ValueError("it must start with http:// or https://")
        return text

    @field_validator("fail_on")
    @classmethod
    def _are_verdicts(cls, names: tuple[str, ...]) -> tuple[str, ...]:
        if not names:  # as from a shell variable that is not set
            raise ValueError("it is empty; name verdicts, or none")
        if unknown := [name for name in names if name not in (*VERDICTS, "minor", "none")]:
            raise ValueError(f"{unknown[0]!r} is no verdict; choose from {', '.join(VERDICTS)}, or none")
        if set(names) == {"minor"}:
            raise ValueError("minor only widens the verdicts beside it; write verified,likely-bug,minor")
        return names

    @property
    def shards(self) -> int:
        return self.workers or 1


def settings_of(sweep: Sweep) -> Settings:
    """The settings that this process was granted for the sweep; else the stored ones, with no privileges."""
    if sweep.granted:
        return Settings.model_validate(sweep.granted)
    return without_privileges(read_stored(sweep.record.settings, sweep.folder), sweep.folder)


def read_stored(values: dict[str, Any] | str, home: Path) -> Settings:
    """Parses stored settings, privileges included. They only say what a sweep had: run nothing with them."""
    try:
        return Settings.model_validate(json.loads(values) if isinstance(values, str) else values)
    except (ValueError, RuntimeError) as error:
        raise Damaged(f"the settings in {home} are damaged; restore them from a copy") from error


def without_privileges(stored: Settings, home: Path) -> Settings:
    """Drops all that starts a program, opens the network, picks a device or names a path outside `home`."""
    copies, values = Copies(home), stored.model_dump(include=_HARMLESS)
    steering = stored.steering.model_dump(include={"snapshot", "avoid", "avoid_activities", "require"})
    steering["setup"] = [{"flow": str(copies.of(setup.flow)), "when": setup.when} for setup in stored.steering.setup]
    if stored.steering.hints and copies.of(stored.steering.hints).is_file():
        steering["hints"] = str(copies.of(stored.steering.hints))
    for stage, key in FLOW_KEYS.items():
        if paths := values["stages"].get(stage, {}).get(key):
            values["stages"][stage][key] = [str(copies.of(path)) for path in paths]
    values["har"] = stored.har and str(home.absolute() / RECORDING)
    adb = stored.adb.model_dump(exclude={"avd", "snapshot"})
    return Settings(**values, device=stored.backend, steering=steering, adb=adb, copies=str(home))


def mapping_of(sweep: Sweep) -> Mapping | None:
    durable.fetch(sweep.folder, [MAPPING])
    return _load_mapping(sweep.folder / MAPPING) if (sweep.folder / MAPPING).exists() else None


def old_mapping_of(sweep: Sweep) -> Mapping | None:
    """That of the build that it is compared with, if a sweep of that build had one and is still stored."""
    old = Store(sweep.store_root).find_sweep(sweep.record.old_sweep or "")
    return mapping_of(old) if old else None


_load_mapping = functools.lru_cache(maxsize=2)(load_mapping)  # a worker needs it for every unit
