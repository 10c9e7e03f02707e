"""`python -m tests.support.fake_command WORDS` is droidsweep, where an APK is a JSON file of `ButtonApp`'s buttons."""

import dataclasses
import hashlib
import json
from functools import partial

from droidsweep.apk import load
from droidsweep.cli import main
from droidsweep.device.embedded import device
from droidsweep.runner import devices
from tests.support.fake_device import APP, FakeDevice
from tests.support.nights import ButtonApp


class FileDevice(FakeDevice):
    def reset(self, app, env):
        self.script = partial(ButtonApp, buttons=json.loads(app.apks[0].read_text()))
        return super().reset(app, env)


def load_app(path):
    return dataclasses.replace(APP, apks=(path,), sha256=hashlib.sha256(path.read_bytes()).hexdigest())


if __name__ == "__main__":
    load.load_app = load_app
    device.EmbeddedDevice = lambda *_: FileDevice()
    devices.prepare = lambda settings, _: settings.model_copy(update={"api": 35})
    main()
