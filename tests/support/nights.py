"""Quick sweeps of a one-screen app whose builds differ in which buttons crash."""

import json
from functools import partial

from droidsweep.history.outcome import outcome_of
from droidsweep.runner import local
from tests.support.fake_app import Crash, ScriptedApp
from tests.support.fake_device import FakeDevice
from tests.support.sweeps import Unwatched, new_sweep
from tests.support.trees import PACKAGE, button, column, label


class ButtonApp(ScriptedApp):
    """`buttons` maps each label to the method that it crashes in, or None. Ids go by position."""

    def __init__(self, data, *, buttons, line=42, message="no account"):
        super().__init__(data)
        self.buttons, self.line, self.message = buttons, line, message

    def render(self):
        items = zip("abcdefghijklmnopqrstuvwxyz", self.buttons.items(), strict=False)
        buttons = [button(text, id=name, on_tap=partial(self.press, method)) for name, (text, method) in items]
        return column(label("Notes"), *buttons)

    def press(self, method):
        if method:
            raise Crash(f"java.lang.NullPointerException: {self.message}", method, self.line)


class BuildsDevice(FakeDevice):
    """Runs whichever build it is reset with. `builds` has the options of `script` for each version."""

    def __init__(self, builds, script=ButtonApp):
        super().__init__()
        self.builds, self.kind = builds, script

    def reset(self, app, env):
        self.script = partial(self.kind, **self.builds[app.version])
        return super().reset(app, env)

    def upgrade(self, app):
        self.script, self.task, self.focus = partial(self.kind, **self.builds[app.version]), None, None
        return self._observe(self._launch)


def night(root, version, buttons, *, line=42, message="no account", budget="80ev", **flags):
    """The builds so far are kept in the store's folder, so that a copy of it can still run its baseline."""
    sweep, file = new_sweep(root, version=version, budget=budget, techniques="ape", **flags), root / "builds.json"
    builds = json.loads(file.read_text()) if file.exists() else {}
    builds[version] = {"buttons": buttons, "line": line, "message": message}
    file.write_text(json.dumps(builds))
    local.run_sweep(sweep, Unwatched(), lambda _: BuildsDevice(builds))
    return sweep


def standings(sweep):
    """Each listed finding's novelty, by the method that crashed."""
    return {f["top_app_frame"].removeprefix(f"{PACKAGE}."): f["novelty"] for f in outcome_of(sweep).listed}
