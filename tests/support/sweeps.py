"""Whole sweeps on the fake device."""

import dataclasses
import hashlib
from functools import partial

from droidsweep.runner import local
from droidsweep.runner.config import load_settings
from droidsweep.store.store import Store
from droidsweep.store.views import open_views
from tests.support.fake_app import NotesApp
from tests.support.fake_device import APP, FakeDevice

CRASH_FINDERS = "ape,apechecker,appdoctor"


class Unwatched:
    def stage(self, name, wave, waves):
        pass

    def add(self, tally):
        pass


def _open(script, settings):
    return FakeDevice(script)


def opener(script=NotesApp, **options):
    """Opens a fake device. It can be pickled, so worker processes can use it."""
    return partial(_open, partial(script, **options))


def new_sweep(root, *, version="1.0", config=None, builds=None, **flags):
    """Made in the store at `root`, and not yet run. A store in a bucket needs a folder for the `builds`."""
    apk = (builds or root.parent) / f"build-{version}" / "app.apk"
    apk.parent.mkdir(exist_ok=True)
    apk.write_text(version)
    app = dataclasses.replace(APP, apks=(apk,), version=version, sha256=hashlib.sha256(version.encode()).hexdigest())
    settings = load_settings(config, **{"budget": "600ev", "workers": 1, "techniques": CRASH_FINDERS, **flags})
    return local.create_sweep(Store(root), app, settings)


def fake_sweep(root, open_device=None, **options):
    sweep = new_sweep(root, **options)
    local.run_sweep(sweep, Unwatched(), open_device or opener())
    return sweep


def query(root, sql, *parameters):
    """Rows as tuples."""
    return open_views(Store(root)).connection.execute(sql, parameters).fetchall()
