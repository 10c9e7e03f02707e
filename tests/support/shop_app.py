"""A scripted shop whose builds differ, and sweeps of one build against another."""

import dataclasses
import hashlib
import itertools
from functools import partial

from droidsweep.gui.tree import Flag
from droidsweep.runner import local
from droidsweep.runner.config import load_settings
from droidsweep.store.store import Store
from tests.support.fake_app import Crash, ScriptedApp
from tests.support.fake_device import APP
from tests.support.nights import BuildsDevice
from tests.support.sweeps import Unwatched
from tests.support.trees import button, checkbox, column, dialog, field, label, listing, node, row

_DRAWS = itertools.count()


class Shop(ScriptedApp):
    """A list of items with a total, a form that adds one, and settings. Each option makes another build."""

    def __init__(self, data, **options):
        super().__init__(data)
        self.option = options.get
        if self.option("crashes_at_launch"):
            raise Crash("java.lang.IllegalStateException: no", "MainActivity.onCreate")
        self.has_news, self.draft, self.original, self.chosen = False, "", "", ""
        schema = self.option("schema", 1)
        if data.setdefault("schema", schema) != schema:
            self.migrate()
            data["schema"] = schema
        self.items, self.name = data.setdefault("items", []), ""
        if self.option("forgets"):
            self.items = []
        self.tip = f"Tip {next(_DRAWS)}" if self.option("random_tip") else "Tip 0"

    def tick(self, milliseconds):
        self.data["now"] = self.data.get("now", 0) + milliseconds

    def migrate(self):
        self.tick(7)
        if self.option("migration") == "drops":
            self.data["items"] = []
        if self.option("migration") == "crashes":
            raise Crash("android.database.sqlite.SQLiteException: no such column", "Database.onUpgrade")
        if self.option("migration") == "drops the first":
            self.data["lost"] = 1
        self.has_news = self.option("migration") in ("news", "dialog")

    def render(self):
        if self.has_news:
            window = dialog if self.option("migration") == "dialog" else column
            return window(label("What is new"), button("Got it", on_tap=partial(setattr, self, "has_news", False)))
        screens = {"MainActivity": self.main, "EditActivity": self.form, "SettingsActivity": self.settings}
        return node("FrameLayout", screens[self.stack[-1]]())

    def total(self):
        return label(f"Total: {len(self.items) * self.option('price', 2)}", id="total")

    def main(self):
        add = button(self.option("add", "Add"), id=self.option("add_id", "add"), on_tap=partial(self.open, "Edit"))
        settings = button("Settings", id="settings", on_tap=partial(self.open, "Settings"))
        rows = sorted(self.items, reverse=self.option("descending", False))[:5]
        return column(
            label("Shop"),
            label(self.tip),
            *[label(f"Ticket {self.data.get('now', 0)}")] * self.option("has_ticket", False),
            self.total(),
            *([settings, add] if self.option("moved") else [add, settings]),
            *[button("Copy", id="copy", on_tap=self.copy)] * bool(self.items),
            *[label(self.chosen, id="chosen")] * bool(self.chosen and self.option("shows_choice", True)),
            listing(*map(self.item, (*self.option("stock", ())[self.data.get("lost", 0) :], *rows)), id="items"),
        )

    def item(self, name):
        return button(name, id="name", on_tap=partial(setattr, self, "chosen", name if self.option("stock") else ""))

    def form(self):
        name = field(self.name, id="name", hint="Name", on_text=partial(setattr, self, "name"))
        save, cancel = button("Save", id="save", on_tap=self.save), button("Cancel", id="cancel", on_tap=self.cancel)
        return column(label("New item"), name, save, cancel)

    def tabs(self):
        if not (chosen := self.option("tab")):
            return []
        tabs = (button(name, flags=Flag.SELECTED * (name == chosen)) for name in ("Look", "Account"))
        return [row(*tabs), button(f"Reset {chosen}", id=chosen), label(f"All about {chosen}")]

    def settings(self):
        is_on = self.data.get("sound", self.option("sound", False))
        more = [label(f"Offer {letter}") for letter in "ABCDEFGH"] + [label("Loud")] * is_on
        return column(
            label("Settings"),
            *self.tabs(),
            self.total(),
            checkbox("Sound", is_on, id="sound", on_tap=lambda: self.data.update(sound=not is_on)),
            label(f"Built on {self.option('built', '2024-01-05')}", id="built"),
            label(f"Delivery in {self.option('wait', '2:30')}"),
            label(f"Conversion: {self.option('rate', 12)}"),
            *[label(self.option("footer"))] * bool(self.option("footer")),
            *[button("Share", id="share")] * self.option("share", True),
            *more * self.option("redesign", False),
            button("Done", id="done", on_tap=(lambda: None) if self.option("dead") else self.back),
        )

    def open(self, screen):
        self.original = ""
        self.name, self.draft = self.draft, ""
        self.stack.append(f"{screen}Activity")

    def copy(self):
        self.open("Edit")
        self.name = self.original = self.items[0]

    def cancel(self):
        self.draft = self.original if self.option("keeps_copy") else ""
        self.back()

    def save(self):
        if self.name.strip():
            self.items.append(self.name)
        self.back()


class Shops:
    """Builds of the shop in one store. A build's name is its version, and its options are those of `Shop`."""

    def __init__(self, folder, monkeypatch):
        self.folder, self.store, self.builds = folder, Store(folder / "store"), {}
        monkeypatch.setattr("droidsweep.apk.load.load_app", self.load)
        monkeypatch.setattr("droidsweep.runner.replay_plans.load_app", self.load)
        monkeypatch.setattr("droidsweep.device.embedded.device.EmbeddedDevice", self.device)
        monkeypatch.setattr("droidsweep.runner.replay_plans.prepare", lambda settings, _: settings)

    def build(self, version, **options):
        self.builds[version] = options
        (apk := self.folder / f"shop-{version}.apk").write_text(version)
        return apk

    def load(self, path):
        version = path.read_text()
        known = {"sha256": hashlib.sha256(version.encode()).hexdigest(), "version_code": int(version[0])}
        package = self.builds[version].get("package", APP.package)
        return dataclasses.replace(APP, apks=(path,), version=version, package=package, **known)

    def device(self, *_):
        return BuildsDevice(self.builds, Shop)

    def sweep(self, apk, against=None, config=None, **flags):
        flags = {"budget": "700ev", "workers": 1, "techniques": "diff", "api": 35, **flags}
        settings = load_settings(config, against=against and str(against), **flags)
        sweep = local.create_sweep(self.store, self.load(apk), settings)
        local.run_sweep(sweep, Unwatched(), self.device)
        return sweep
