"""A scripted list of chores, in words that mean nothing, so that only what a button does can tell what it is for.

Each name in `BUGS` plants one bug.
"""

from functools import partial

from tests.support.fake_app import ScriptedApp
from tests.support.trees import button, checkbox, column, dialog, field, label, listing, node, row

BUGS = {
    "quote": "a new item is not listed, if its name has unusual characters",
    "twins": "an item is gone after an item is deleted",
    "lingering": "a deleted item is still listed",
    "ticks": "an item's tick is wrong after an item is edited",
    "case": "search finds an item only in its own letter case",
    "count": "the count does not agree with the list after an item is deleted",
    "reuse": "the name of a deleted item cannot be used again",
    "notes": "an item has lost what was typed into it",
    "rounding": "an item has lost what was typed into it",
    "encoding": "an item's name reads differently after a restart",
    "place": "an item's editor opens without that item, if it is taken from the results of a search",
    "rebuilt": "an edited item is still listed under its old name, if the form was rebuilt meanwhile",
}
FIELDS = ("name", "notes", "price")
PAGE = 4


class ChoresApp(ScriptedApp):
    def __init__(self, data, *, bugs=(), chores=0):
        super().__init__(data)
        self.chores = data.setdefault(
            "chores", [{"name": f"Old {n}", "notes": "", "price": "", "done": False} for n in range(chores)]
        )
        for chore in self.chores if "encoding" in bugs else ():
            chore["name"] = chore["name"].encode("ascii", "replace").decode()
        self.bugs, self.count, self.first_row = bugs, len(self.chores), 0
        self.asking = self.doomed = self.edited = None
        self.draft, self.query = {}, ""

    def render(self):
        if self.asking:
            answers = (
                button("Nix", id="android:id/button2", on_tap=self.back),
                button("Yo", id="android:id/button1", on_tap=self.delete),
            )
            return dialog(label("Zap?"), row(*answers))
        return node(
            "FrameLayout",
            {"MainActivity": self.main, "EditActivity": self.editor, "FindActivity": self.finder}[self.stack[-1]](),
        )

    def main(self):
        rows = [self.line(chore) for chore in self.chores[self.first_row : self.first_row + PAGE]]
        is_long = len(self.chores) > PAGE
        return column(
            row(button("Blip", id="b1", on_tap=partial(self.edit, None)), button("Blop", id="b2", on_tap=self.find)),
            label(f"{self.count} zogs", id="total"),
            listing(*rows, id="chores", on_scroll=self.scroll) if is_long else node("ListView", *rows, id="chores"),
            *[label("")] * (12 - len(rows)),
        )

    def line(self, chore):
        box = checkbox("", chore["done"], id="done", on_tap=partial(chore.update, done=not chore["done"]))
        name = label(chore["name"], id="name", on_tap=partial(self.edit, chore), on_long_tap=partial(self.ask, chore))
        return row(box, name, label(chore["price"]))

    def editor(self):
        fields = [field(self.draft[key], id=f"f_{key}", on_text=partial(self.draft.__setitem__, key)) for key in FIELDS]
        return column(*fields, button("Zing", id="b3", on_tap=self.save))

    def finder(self):
        fold = str if "case" in self.bugs else str.casefold
        found = [chore for chore in self.chores if self.query and fold(self.query) in fold(chore["name"])]
        opened = self.chores if "place" in self.bugs else found
        rows = [label(c["name"], id="name", on_tap=partial(self.edit, opened[at])) for at, c in enumerate(found)]
        return column(field(self.query, id="search", on_text=partial(setattr, self, "query")), node("ListView", *rows))

    def recreate(self):
        self.edited = None if "rebuilt" in self.bugs else self.edited

    def scroll(self, direction):
        self.first_row = max(
            0, min(self.first_row + (PAGE - 1) * (1 if direction == "down" else -1), len(self.chores) - PAGE)
        )

    def find(self):
        self.query = ""
        self.stack.append("FindActivity")

    def edit(self, chore):
        self.edited, self.draft = chore, {key: chore[key] if chore else "" for key in FIELDS}
        if "rounding" in self.bugs:
            self.draft["price"] = self.draft["price"].partition(".")[0]
        self.stack.append("EditActivity")

    def save(self):
        name = self.draft["name"]
        if not name.strip() or ("reuse" in self.bugs and name in self.data.get("deleted", ())):
            return
        if self.edited:
            self.edited.update(self.draft, done=self.edited["done"] and "ticks" not in self.bugs)
            self.edited["notes"] *= "notes" not in self.bugs
        elif "quote" not in self.bugs or "'" not in name:
            self.chores.append(self.draft | {"done": False})
            self.count += 1
        self.back()

    def ask(self, chore):
        self.asking = chore
        self.doomed = self.doomed if self.doomed and "lingering" in self.bugs else chore

    def delete(self):
        if (doomed := self.doomed) is None:  # the second of two taps
            return
        self.chores[:] = [
            c for c in self.chores if (c["name"] != doomed["name"] if "twins" in self.bugs else c is not doomed)
        ]
        self.data.setdefault("deleted", []).append(doomed["name"])
        self.count = self.count if "count" in self.bugs else len(self.chores)
        self.asking = self.doomed = None
        self.scroll("up")

    def back(self):
        if self.asking:
            self.asking = None
        else:
            super().back()
