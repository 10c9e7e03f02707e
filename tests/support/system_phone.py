"""The embedded device with the app `system`, which runs a named scenario and answers in toasts."""

from droidsweep.apk.load import load_app
from droidsweep.device.port import Environment
from droidsweep.gui import actions as a
from droidsweep.gui.tree import Flag
from tests.support.apk_builder import app_or_skip


class Phone:
    def __init__(self, device, port):
        self.device, self.port = device, port
        self.app = load_app(app_or_skip("system"))

    def reset(self, permissions="grant"):
        self.seen = self.device.reset(self.app, Environment(permissions))
        return self

    def perform(self, action, position=None, *, may_crash=False):
        """What the app said meanwhile."""
        self.seen = self.device.perform(a.BoundAction(action, position), a.Fidelity.FAITHFUL)
        assert may_crash or not self.seen.failures, self.seen.failures[0].raw
        return [notice.removeprefix("toast: ") for notice in self.seen.notices]

    def run(self, scenario, may_crash=False, **extras):
        named = tuple(f"{name}={value}" for name, value in {"do": scenario, **extras}.items())
        return self.perform(a.SendIntent("activity", "test.system.Main", extras=named), may_crash=may_crash)

    def tap(self, name):
        tree = self.seen.tree
        assert tree[0].flags & Flag.FOREIGN
        position = next(i for i, widget in enumerate(tree) if name in (widget.text, widget.short_id))
        return self.perform(a.Tap(a.Target.of(tree, position)), position)
