"""The scripted app that the fake device runs.

Planted bugs, all absent when `fixed`:
- Settings > check "Sync" > "Export" throws a NullPointerException in `SettingsActivity.export`.
- Long-tap a note, rotate or relaunch, then "Delete" throws an IndexOutOfBoundsException in `MainActivity.delete`.
- The editor's body is lost when the activity is made again.
"""

from functools import partial

from droidsweep.gui.tree import Flag
from tests.support.trees import PACKAGE, button, checkbox, column, dialog, field, label, listing, node, row

PAGE = 5


class Crash(Exception):
    """Raised by a handler; its message is the stack trace."""

    def __init__(self, exception, method, line=42):
        file = method.partition(".")[0]
        super().__init__(
            f"{exception}\n\tat {PACKAGE}.{method}({file}.java:{line})\n"
            "\tat android.view.View.performClick(View.java:7448)\n\tat android.os.Looper.loop(Looper.java:223)\n"
        )


class ScriptedApp:
    """One task of an app. `data` outlives it, until the app is wiped. Subclass it, and write `render`."""

    def __init__(self, data):
        self.data = data
        self.stack = ["MainActivity"]  # the app has exited when this is empty

    def render(self):
        raise NotImplementedError

    def back(self):
        self.stack.pop()

    def menu(self):
        """The menu key."""

    def recreate(self):
        """The front activity is made again from its saved state."""

    def open_link(self, url):
        """A deep link."""

    def tick(self, milliseconds):
        """Virtual time passes."""


class NotesApp(ScriptedApp):
    def __init__(self, data, *, fixed=False, notes=8, settings_label="Settings"):
        super().__init__(data)
        self.notes = data.setdefault("notes", [(f"Note {number}", "") for number in range(1, notes + 1)])
        self.fixed = fixed
        self.settings_label = settings_label
        self.first_row = 0
        self.popup = None  # "menu" or "delete"
        self.chosen = None
        self.title = self.body = ""
        self.export_ms = None  # left until "Exported" shows

    def render(self):
        if self.popup == "menu":
            return dialog(label(self.settings_label, id="title", on_tap=partial(self.open, "SettingsActivity")))
        if self.popup == "delete":
            cancel = button("Cancel", id="android:id/button2", on_tap=self.back)
            delete = button("Delete", id="android:id/button1", on_tap=self.delete)
            return dialog(label("Delete this note?"), row(cancel, delete))
        screens = {"MainActivity": self.main, "EditActivity": self.editor, "SettingsActivity": self.settings}
        return node("FrameLayout", screens[self.stack[-1]]())

    def main(self):
        rows = [
            column(label(title, id="name"), on_tap=partial(self.edit, i), on_long_tap=partial(self.ask, i))
            for i, (title, _) in enumerate(self.notes)
        ]
        return column(
            row(label("Notes"), node("ImageButton", description="More options", on_tap=self.menu)),
            button("Add", id="add", on_tap=partial(self.edit, None)),
            listing(*rows[self.first_row : self.first_row + PAGE], id="notes", on_scroll=self.scroll),
        )

    def editor(self):
        return column(
            field(self.title, id="title", hint="Title", on_text=partial(setattr, self, "title")),
            field(self.body, id="body", hint="Body", on_text=partial(setattr, self, "body")),
            button("Save", id="save", on_tap=self.save, enabled=bool(self.title)),
        )

    def settings(self):
        sync = self.data.get("sync", False)
        status = {None: "Idle", 0: "Exported"}.get(self.export_ms, "Exporting")
        return column(
            checkbox("Sync", sync, id="sync", on_tap=lambda: self.data.update(sync=not self.data.get("sync"))),
            button("Export", id="export", on_tap=self.export),
            label(status, id="status", flags=Flag.SELECTED if self.export_ms == 0 else 0),
        )

    def open(self, activity):
        self.popup = None
        self.stack.append(activity)

    def edit(self, index):
        self.chosen = index
        self.title, self.body = ("", "") if index is None else self.notes[index]
        self.open("EditActivity")

    def save(self):
        if self.chosen is None:
            self.notes.insert(0, (self.title, self.body))
        else:
            self.notes[self.chosen] = (self.title, self.body)
        self.back()

    def ask(self, index):
        self.chosen, self.popup = index, "delete"

    def delete(self):
        if self.chosen is None:
            raise Crash(
                f"java.lang.IndexOutOfBoundsException: Index: -1, Size: {len(self.notes)}", "MainActivity.delete"
            )
        if self.popup:  # the second of two taps finds the dialog gone
            del self.notes[self.chosen]
        self.popup, self.first_row = None, 0

    def export(self):
        if self.data.get("sync") and not self.fixed:
            raise Crash("java.lang.NullPointerException: no account", "SettingsActivity.export")
        self.export_ms = 3000

    def scroll(self, direction):
        moved = self.first_row + {"down": PAGE - 1, "up": 1 - PAGE}.get(direction, 0)
        self.first_row = max(0, min(moved, len(self.notes) - PAGE))

    def back(self):
        if self.popup:
            self.popup = None
        else:
            super().back()

    def menu(self):
        if self.stack[-1] == "MainActivity" and not self.popup:
            self.popup = "menu"

    def recreate(self):
        if not self.fixed:
            self.body = ""
            self.chosen = None if self.popup == "delete" else self.chosen

    def open_link(self, url):
        if url == "notes://settings":
            self.open("SettingsActivity")

    def tick(self, milliseconds):
        if self.export_ms:
            self.export_ms = max(0, self.export_ms - milliseconds)
