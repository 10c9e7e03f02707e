"""The fixtures of tests that go through adb."""

import contextlib
import dataclasses

import pytest

from droidsweep.base import cache
from droidsweep.device.adb.timing import Timing
from tests.rig.server import AdbServer, Rig
from tests.support.fake_device import APP

# The device behind the rig has settled by the time it answers, so there is nothing to wait for.
TIMING = Timing(timeout=60, quiet=0, settle=30)


def notes_app(folder):
    """The fake device's app, with a base and a split to install."""
    apks = folder / "base.apk", folder / "split.apk"
    for apk in apks:
        if not apk.exists():
            apk.write_text(apk.name)
    permissions = ("android.permission.INTERNET", "android.permission.CAMERA")
    return dataclasses.replace(APP, apks=apks, permissions=permissions)


@contextlib.contextmanager
def running_rig(home):
    """While it lasts, this process and its children reach the private server and no other."""
    with contextlib.ExitStack() as stack:
        server = stack.enter_context(contextlib.closing(AdbServer(home)))
        patch = stack.enter_context(pytest.MonkeyPatch.context())
        for name, value in server.variables.items():
            patch.setenv(name, value)
        rig = stack.enter_context(contextlib.closing(Rig(server)))
        try:
            yield rig
        finally:
            for phone in rig.phones:
                for path in (cache.root() / "leases").glob(f"127_0_0_1_{phone.cable.port}-*"):
                    path.unlink()
        assert [command for phone in rig.phones for command in phone.unknown] == []


@pytest.fixture
def rig(tmp_path_factory):
    with running_rig(tmp_path_factory.mktemp("adb")) as made:
        yield made
