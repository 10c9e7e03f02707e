"""A store is data. What starts a program, opens the network, picks a device or reads a file or variable outside the
store is granted by this run's flags and config alone. `given` holds those.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from droidsweep.base.console import stderr
from droidsweep.base.errors import BadInput
from droidsweep.device.backend import backend_of
from droidsweep.history import confirmation
from droidsweep.pipeline.copies import Copies
from droidsweep.pipeline.settings import FLOW_KEYS, Settings, read_stored, without_privileges
from droidsweep.pipeline.stage import Stage
from droidsweep.pipeline.steering import check_steering
from droidsweep.runner.config import stage_params
from droidsweep.runner.registry import STAGES
from droidsweep.store.sweep import Sweep
from droidsweep.techniques.apechecker.stages import async_scan

_PRIVILEGES = {"network", "allow_unconfined", "allow_phones", "secrets"}


def to_store(settings: Settings) -> dict[str, Any]:
    """The settings to store. Of the reset command only the program is kept: its arguments may hold a password."""
    values = settings.model_dump(mode="json", exclude={"copies", "lacking"})
    values["steering"]["reset_command"] = values["steering"]["reset_command"][:1]
    return values


def unfinished(sweep: Sweep) -> list[Stage[Any]]:
    done = sweep.current()
    return [stage for name, stage in STAGES.items() if name in sweep.record.stages and name not in done]


def to_resume(sweep: Sweep, given: Settings) -> Sweep:
    return to_run(sweep, given, unfinished(sweep))


def to_run(sweep: Sweep, given: Settings, stages: Sequence[Stage[Any]], assignments: Sequence[str] = ()) -> Sweep:
    """The sweep, ready for those stages. The assignments are the user's, for the first."""
    stored = read_stored(sweep.record.settings, sweep.folder)
    if async_scan.STAGE in stages or any(stage.needs_device for stage in stages):
        sweep.build  # noqa: B018 (it raises if the APK was swapped)
    if not any(stage.needs_device for stage in stages):
        return Sweep(sweep.folder, without_privileges(stored, sweep.folder).model_dump(mode="json"))
    settings = _merged(stored, sweep.folder, given)
    changes = {
        "device": _device(stored.device, given.device, "--device"),
        "confirm_on": None,
        "stages": given.stages | _flow_tables(sweep, stored, given, stages, assignments),
    }
    if confirmation.STAGE in stages:
        changes["confirm_on"] = _device(stored.confirm_on or "", given.confirm_on or "", "--confirm-on")
    settings = settings.model_copy(update=changes)
    if stored.steering.hints and not settings.steering.hints:
        raise BadInput(f"sweep {sweep.id} has no copy of its hints file; give the sweep's --config")
    files = check_steering(settings)
    _warn_of_lacking(settings)
    if files.left_out:
        stderr.print(f"Hints that the sweep never typed are not stored, and need --config: {files.left_out!r}")
    files.copy_into(sweep.folder)
    return Sweep(sweep.folder, settings.model_dump(mode="json"))


def to_replay(stored: Settings, home: Path, given: Settings) -> Settings:
    """The settings for a stored reproducer: its sweep's, unless the user gives others, with no stored hints."""
    settings = _merged(stored, home, given)
    lacking = settings.lacking
    if backend_of(stored).has_pool and "device" not in given.model_fields_set:
        lacking += (f"--device {stored.backend}",)
    own = {key: getattr(given, key) for key in given.model_fields_set & {"api", "permissions", "phone", "har"}}
    steering = settings.steering.model_copy(update={"hints": given.steering.hints})
    own |= {"device": given.device, "workers": 1, "stages": given.stages, "steering": steering, "lacking": lacking}
    settings = settings.model_copy(update=own)
    check_steering(settings)
    _warn_of_lacking(settings)
    return settings


def _merged(stored: Settings, home: Path, given: Settings) -> Settings:
    values = without_privileges(stored, home).model_dump() | given.model_dump(include=_PRIVILEGES)
    for table in "steering", "adb":
        values[table] |= getattr(given, table).model_dump(exclude_unset=True)
    lacking = []
    if given.har and not stored.har:
        values["har"] = given.har
    if values["har"]:  # no server is needed
        return Settings.model_validate(values)
    if stored.steering.reset_command and not given.steering.reset_command:
        lacking.append(f"steering.reset_command {stored.steering.reset_command[0]!r}")
    if len(set(given.network.allow)) < len(set(stored.network.allow)):  # a host may have been replaced by another
        lacking.append(f"network.allow {sorted(set(stored.network.allow) - set(given.network.allow))!r}")
    return Settings.model_validate(values | {"lacking": lacking})


def _device(stored: str, given: str, flag: str) -> str:
    """The device for a rerun. Another kind than the sweep's is refused, as its results would not fit."""
    was = Settings(device=stored)
    if not backend_of(was).has_pool:
        return backend_of(was).name
    if Settings(device=given).backend != was.backend:
        raise BadInput(f"the sweep ran with {flag} {stored!r}, and a store cannot choose a device; give {flag} again")
    return given


def _flow_tables(
    sweep: Sweep, stored: Settings, given: Settings, stages: Sequence[Stage[Any]], assignments: Sequence[str]
) -> dict[str, dict[str, Any]]:
    """The scripts and seeds of the stages to run: those of --set, else of the config, else the store's copies."""
    tables = {}
    for stage in stages:
        if key := FLOW_KEYS.get(stage.name):
            last = sweep.latest(stage.name)
            params = last.record.params if last else stored.stages.get(stage.name, {})
            paths = given.stages.get(stage.name, {}).get(key) or list(map(Copies(sweep.folder).of, params.get(key, ())))
            mine = params | {key: list(map(str, paths))}
            mine = dict(stage_params(stage, mine, assignments)) if stage is stages[0] and assignments else mine
            tables[stage.name] = {key: mine[key]}
    return tables


def _warn_of_lacking(settings: Settings) -> None:
    for lack in settings.lacking:
        stderr.print(
            f"The stored sweep had {lack}. This run goes without it, as only its flags or --config grant that."
        )
