"""A scripted app whose crashes lie deep, among things that waste a random walk's time.

- Through `DEPTH` rooms, each with one way on and several ways out, "Open the vault" crashes in `Vault.open`.
- An account needs all its fields valid. Long-tap it, then "Share": a crash in `Accounts.share`.
- With the other fields valid, an age of eleven digits crashes in `Form.save`.
- "Help" always crashes, in `Main.help`. The currency list has 300 rows that all do the same.
"""

from functools import partial

from tests.support.fake_app import Crash, ScriptedApp
from tests.support.trees import button, column, dialog, field, label, listing, node

DEPTH = 6
CRASHES = {"Vault.open", "Accounts.share", "Form.save", "Main.help"}


def crash(method):
    raise Crash("java.lang.IllegalStateException", method)


class DeepApp(ScriptedApp):
    def __init__(self, data):
        super().__init__(data)
        self.accounts = data.setdefault("accounts", [])
        self.popup = False
        self.first_row = 0
        self.form = {}

    def render(self):
        if self.popup:
            share = button("Share", id="share", on_tap=partial(crash, "Accounts.share"))
            return dialog(label("Account"), button("Details", id="details", on_tap=self.back), share)
        name = self.stack[-1]
        screens = {"MainActivity": self.main, "Form": self.editor, "Currencies": self.currencies}
        return node("FrameLayout", self.room(int(name[4:])) if name.startswith("Room") else screens[name]())

    def main(self):
        rows = [label(name, id="account", on_long_tap=partial(setattr, self, "popup", True)) for name in self.accounts]
        return column(
            button("Rooms", id="rooms", on_tap=partial(self.open, "Room1")),
            button("New account", id="new", on_tap=partial(self.open, "Form")),
            button("Currency", id="currency", on_tap=partial(self.open, "Currencies")),
            button("Help", id="help", on_tap=partial(crash, "Main.help")),
            listing(*rows[:5], id="accounts"),
        )

    def room(self, number):
        exits = [button(f"Door {letter}", id=f"door_{letter}", on_tap=self.go_home) for letter in "abc"]
        onwards = partial(self.open, f"Room{number + 1}") if number < DEPTH else partial(crash, "Vault.open")
        return column(*exits, button("Stairs" if number < DEPTH else "Open the vault", id="on", on_tap=onwards))

    def editor(self):
        fields = [
            field(self.form.get(hint, ""), hint=hint, input_type=kind, on_text=partial(self.form.__setitem__, hint))
            for hint, kind in [("Name", 1), ("E-mail", 1), ("Website", 1), ("Age", 2)]
        ]
        return column(*fields, button("Cancel", id="cancel", on_tap=self.back), button("Save", on_tap=self.save))

    def currencies(self):
        rows = [label(f"C{chr(65 + n % 26)}{chr(65 + n // 26)}", id="row", on_tap=self.back) for n in range(300)]
        return listing(*rows[self.first_row : self.first_row + 15], id="currencies", on_scroll=self.scroll)

    def save(self):
        name, mail, site, age = (self.form.get(hint, "") for hint in ("Name", "E-mail", "Website", "Age"))
        if name and mail.endswith("@example.invalid") and "://" in site and age.isdigit():
            if len(age) > 10:
                crash("Form.save")
            self.accounts.append(name)
            self.back()

    def scroll(self, direction):
        self.first_row = max(0, min(285, self.first_row + (15 if direction == "down" else -15)))

    def open(self, activity):
        self.form, self.first_row = {}, 0
        self.stack.append(activity)

    def go_home(self):
        del self.stack[1:]

    def back(self):
        if self.popup:
            self.popup = False
        else:
            super().back()
