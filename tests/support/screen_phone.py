"""An app on the embedded device, driven by the texts and ids on its screen."""

from droidsweep.device.port import Environment
from droidsweep.gui import actions as a


class ScreenPhone:
    def __init__(self, device, app):
        self.device, self.app = device, app

    def reset(self):
        self.seen = self.device.reset(self.app, Environment())
        return self

    def perform(self, action, position=None, *, may_crash=False):
        self.seen = self.device.perform(a.BoundAction(action, position), a.Fidelity.FAITHFUL)
        assert may_crash or not self.seen.failures, self.seen.failures[0].raw
        return self

    def on(self, name, action, *arguments, may_crash=False):
        tree = self.seen.tree
        position = next(
            i for i, widget in enumerate(tree) if name in (widget.text, widget.short_id, widget.short_class)
        )
        return self.perform(action(a.Target.of(tree, position), *arguments), position, may_crash=may_crash)

    def tap(self, name, *, may_crash=False):
        return self.on(name, a.Tap, may_crash=may_crash)

    @property
    def texts(self):
        return [widget.text for widget in self.seen.tree if widget.text]
