"""Quick sweeps of a one-screen app whose builds differ in which buttons crash."""

from functools import partial

from droidsweep.pipeline.outcome import outcome_of
from tests.support.fake_app import Crash, ScriptedApp
from tests.support.sweeps import fake_sweep, opener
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


def night(root, version, buttons, *, line=42, message="no account", budget="80ev", **flags):
    device = opener(ButtonApp, buttons=buttons, line=line, message=message)
    return fake_sweep(root, device, version=version, budget=budget, techniques="ape", **flags)


def standings(sweep):
    """Each listed finding's novelty, by the method that crashed."""
    return {f["top_app_frame"].removeprefix(f"{PACKAGE}."): f["novelty"] for f in outcome_of(sweep).listed}
