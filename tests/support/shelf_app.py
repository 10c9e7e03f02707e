"""A scripted list of items for the oracles of functional bugs. Each name in `bugs` plants one.

- "choice": after a deletion is cancelled, the next one removes that item instead of its own.
- "ticks": adding an item clears every tick.
- "complaint": the editor's complaint shows again after Cancel, the next time that it opens.

It always has a counter that runs by itself, and a setting that hides the ticks.
"""

from functools import partial

from droidsweep.execute.scenario import Move
from droidsweep.gui import actions as a
from droidsweep.gui.actions import BoundAction
from droidsweep.gui.trace import EndReason
from droidsweep.gui.tree import Flag
from droidsweep.screens.reader import Reader
from droidsweep.techniques.contrast.run import Run
from tests.support.fake_app import ScriptedApp
from tests.support.fake_device import act, fake_session
from tests.support.trees import button, checkbox, column, dialog, field, label, node, row

BUGS = ("choice", "ticks", "complaint")


class ShelfApp(ScriptedApp):
    def __init__(self, data, *, bugs=()):
        super().__init__(data)
        self.items = data.setdefault("items", dict.fromkeys(("Apples", "Beans", "Cocoa"), False))
        self.bugs = bugs
        self.asking = self.doomed = None
        self.name = self.problem = self.complaint = ""
        self.age = 0

    def render(self):
        if self.asking:
            cancel = button("Cancel", id="android:id/button2", on_tap=self.back)
            return dialog(label("Delete it?"), row(cancel, button("OK", id="android:id/button1", on_tap=self.delete)))
        if self.stack[-1] == "EditActivity":
            name = field(self.name, id="name", hint="Name", on_text=partial(setattr, self, "name"))
            buttons = row(
                button("Cancel", id="cancel", on_tap=self.cancel), button("Save", id="save", on_tap=self.save)
            )
            return column(label("New item"), name, label(self.problem, id="problem"), buttons)
        if self.stack[-1] == "SettingsActivity":
            plain = self.data.get("plain", False)
            return column(checkbox("Plain list", plain, on_tap=partial(self.data.update, plain=not plain)))
        return column(
            button("Add", id="add", on_tap=self.edit),
            button("Settings", id="settings", on_tap=partial(self.stack.append, "SettingsActivity")),
            label(f"Level {self.age // 100}", id="level"),
            node("ListView", *map(self.line, self.items), id="items"),
        )

    def line(self, name):
        flags = 0 if self.data.get("plain") else Flag.CHECKABLE | (Flag.CHECKED if self.items[name] else 0)
        tick = partial(self.items.update, {name: not self.items[name]})
        return node(
            "CheckedTextView", text=name, id="item", flags=flags, on_tap=tick, on_long_tap=partial(self.ask, name)
        )

    def tick(self, milliseconds):
        self.age += milliseconds

    def back(self):
        if self.asking:
            self.asking = None
        else:
            super().back()

    def ask(self, name):
        self.asking = name
        self.doomed = self.doomed if self.doomed and "choice" in self.bugs else name

    def delete(self):
        del self.items[self.doomed]
        self.asking = self.doomed = None

    def edit(self):
        self.name, self.problem, self.complaint = "", self.complaint, ""
        self.stack.append("EditActivity")

    def cancel(self):
        self.complaint = self.problem if "complaint" in self.bugs else ""
        self.back()

    def save(self):
        if not self.name.strip():
            self.problem = "Enter a name"
            return
        if "ticks" in self.bugs:
            self.items.update(dict.fromkeys(self.items, False))
        self.items.setdefault(self.name[:30], False)
        self.back()


def shelf(*bugs):
    return fake_session(ShelfApp, bugs=bugs)


def run_of(session, *steps, read=None):
    """A step is words to tap, "long WORDS", "type TEXT" or "back"."""
    session.begin()
    for step in steps:
        verb, _, words = step.partition(" ")
        if verb == "back":
            session.perform(BoundAction(a.PressKey("back")))
        elif verb == "type":
            act(session, a.SetText, "name", words)
        else:
            act(session, *((a.LongTap, words) if verb == "long" else (a.Tap, step)))
    return Run(session.end(EndReason.DONE), read or Reader())


def told(moves: list[Move]):
    return [move.label or move.event for move in moves]
