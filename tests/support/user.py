"""Drives a device by the words on its screen."""

import pytest

from droidsweep.device.port import Environment
from droidsweep.gui.actions import BoundAction, Fidelity, PressKey, Tap, Target


class User:
    def __init__(self, device, app, env=None):
        self.device = device
        self.app = app
        self.seen = device.reset(app, env or Environment())

    def do(self, action, position=None, fidelity=Fidelity.FAITHFUL, settle=True):
        if (action.kind, fidelity) not in self.device.profile.supported:
            pytest.skip(f"{self.device.profile} has no {fidelity} {action.kind}")
        self.seen = self.device.perform(BoundAction(action, position), fidelity, settle=settle)
        return self.seen

    def on(self, name, kind, *arguments, **how):
        """Performs a widget action on the widget with this text or description."""
        position = self.position(name)
        return self.do(kind(Target.of(self.seen.tree, position), *arguments), position, **how)

    def tap(self, *names):
        for name in names:
            self.on(name, Tap)
        return self.seen

    def press(self, key):
        return self.do(PressKey(key))

    def position(self, name):
        assert self.seen.tree is not None, self.seen.failures
        found = [at for at, widget in enumerate(self.seen.tree) if name in (widget.text, widget.description)]
        assert found, f"{name!r} is not among {self.texts}"
        return found[0]

    def widget(self, name):
        return self.seen.tree[self.position(name)]

    @property
    def texts(self):
        return [widget.text for widget in self.seen.tree if widget.text]

    @property
    def status(self):
        return self.widget("status").text

    @property
    def journal(self):
        return self.widget("journal").text.split()

    @property
    def activity(self):
        """Without its package and outer class."""
        return self.seen.activity and self.seen.activity.replace("$", ".").rpartition(".")[2]
