"""`droidsweep doctor`."""

import os
import shlex
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal, NamedTuple

from typer import Argument

from droidsweep.base.errors import DroidsweepError
from droidsweep.cli import options as o
from droidsweep.cli.output import count, print_json, say

if TYPE_CHECKING:
    from droidsweep.apk.app import App


class Check(NamedTuple):
    name: str
    status: Literal["ok", "note", "problem"]
    detail: str


def doctor(
    apk: Annotated[Path | None, Argument(metavar="APP.apk", help="Also say what of this app will run.")] = None,
    device: o.DeviceName = None,
    store: o.StoreDir = None,
    as_json: o.AsJson = False,
) -> int:
    """Check that this machine can sweep, and say what it lacks."""
    from droidsweep.apk.load import load_app

    app = load_app(apk) if apk else None
    if device and device.lower() != "embedded":
        checks = [*_adb(device), _attempt("store", lambda: _store(store))]
    else:
        checks = [_attempt("JDK", _jdk), _sandbox(), *_jars(), _attempt("store", lambda: _store(store))]
        checks += _app(app, apk) if app and apk else ()
    if as_json:
        print_json([check._asdict() for check in checks])
    else:
        for check in checks:
            say(f"{check.status:8}{check.name:9}{check.detail}")
    return 2 if any(check.status == "problem" for check in checks) else 0


def _attempt(name: str, check: Callable[[], str]) -> Check:
    try:
        return Check(name, "ok", check())
    except DroidsweepError as error:
        return Check(name, "problem", str(error))


def _jdk() -> str:
    from droidsweep.device.embedded.jdk import find_jdk

    jdk = find_jdk()
    return f"{jdk.version} in {jdk.home}"


def _sandbox() -> Check:
    from droidsweep.device.embedded.sandbox import status

    found = status()
    return Check("sandbox", "ok" if found.kind else "problem", found.detail)


def _jars() -> Iterator[Check]:
    from droidsweep.base import cache
    from droidsweep.device.embedded.jars import API_LEVELS, missing_bytes

    for api in API_LEVELS:
        if missing := missing_bytes(api):
            yield Check(f"API {api}", "note", f"its first sweep fetches {missing / 1e6:.0f} MB into {cache.root()}")
        else:
            yield Check(f"API {api}", "ok", f"cached in {cache.root()}; works offline")


def _adb(device: str) -> list[Check]:
    from droidsweep.device.adb.backend import survey
    from droidsweep.device.backend import require_known
    from droidsweep.device.settings import DeviceSettings

    settings = DeviceSettings(device=device)
    require_known(settings)
    try:
        found = survey(settings)
    except DroidsweepError as error:
        return [Check("adb", "problem", str(error))]
    usable = [
        Check("adb", "ok", f"{serial}, {'a physical device' if facts.is_phone else 'an emulator'} with API {facts.api}")
        for serial, facts in found.usable.items()
    ]
    return usable + [Check("adb", "note", reason) for reason in found.unusable.values()]


def _store(root: Path | None) -> str:
    from droidsweep.base.errors import BadInput
    from droidsweep.store.log import Log
    from droidsweep.store.store import Store

    store = Store(root)
    if not os.access(next(path for path in (store.root, *store.root.parents) if path.exists()), os.W_OK):
        raise BadInput(f"{store.root} cannot be written; give --store another folder")
    if store.mirror:
        store.mirror.bucket.probe()
    sweeps = store.sweeps()
    Log(run for sweep in sweeps for run in sweep.current().values()).require_intact()
    return f"{count(len(sweeps), 'sweep')} in {store}"


def _app(app: "App", apk: Path) -> Iterator[Check]:
    from droidsweep.device.embedded import fit
    from droidsweep.device.embedded.device import default_api

    def describe() -> str:
        fit.require_runnable(app, api := default_api(app))
        if app.engine:
            return f"{app.package} {app.version} is built with {app.engine}, and will show nothing without adb"
        return f"{app.package} {app.version} targets API {app.target_sdk}, and will run on API {api}"

    whole = _attempt("app", describe)
    limits = fit.limits(app) if whole.status == "ok" else []
    yield whole._replace(status="note") if app.engine and whole.status == "ok" else whole
    if whole.status == "ok":
        yield from (Check("app", "ok", ability) for ability in fit.abilities(app))
    yield from (Check("app", "note", limit) for limit in limits)
    if limits or whole.status != "ok":
        command = shlex.join(["droidsweep", "sweep", str(apk), "--device", "adb"])
        yield Check("app", "note", f"for all of it, start an emulator and run `{command}`")
