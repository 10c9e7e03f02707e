"""The embedded device as a backend: each worker starts a JVM of its own."""

from pathlib import Path

import psutil

from droidsweep.apk.app import App
from droidsweep.device.backend import Backend, Readiness, Source
from droidsweep.device.embedded import device, fit, sandbox
from droidsweep.device.settings import DeviceSettings
from droidsweep.http.har import read_har
from droidsweep.http.recording import Recording
from droidsweep.http.redaction import Redactor

_BYTES_PER_WORKER = 3 << 30
_MOST_DEFAULT_WORKERS = 4


def _prepare(settings: DeviceSettings, app: App) -> Readiness:
    sandbox.require(_confinement(settings))
    api = settings.api or device.default_api(app)
    limits = fit.limits(app)
    if untranslated := device.prepare(app, api).untranslated:
        limits.append(f"{untranslated} of the app's methods could not be translated, and do not run")
    return Readiness(settings.workers or _default_workers(), limits, api)


def _source(settings: DeviceSettings) -> Source:
    api = settings.api
    assert api is not None, "`prepare` chooses it"
    recording = Recording(Redactor().exchanges(read_har(Path(settings.har)))) if settings.har else None
    return lambda _: device.EmbeddedDevice(api, _confinement(settings), recording)


def _confinement(settings: DeviceSettings) -> sandbox.Confinement:
    return sandbox.Confinement(() if settings.har else settings.network.allow, settings.allow_unconfined)


def _default_workers() -> int:
    """A JVM's compiler keeps a second core busy."""
    by_memory = psutil.virtual_memory().available // _BYTES_PER_WORKER
    return max(1, min((psutil.cpu_count() or 1) // 2, by_memory, _MOST_DEFAULT_WORKERS))


BACKEND = Backend("embedded", _prepare, _source)
