"""Insertions that cost an effect by right, as the two runs alone show."""

from functools import partial

import pytest

from droidsweep.execute.scenario import Move
from droidsweep.gui.actions import Relaunch
from droidsweep.screens.reader import Reader
from droidsweep.techniques.contrast.moves import follow
from droidsweep.techniques.contrast.run import Run
from droidsweep.techniques.genie.effects import Effects
from droidsweep.techniques.genie.oracle import Mutant, judge
from tests.support.fake_device import fake_session
from tests.support.shelf_app import ShelfApp, run_of
from tests.support.trees import button, checkbox, column, dialog, field, label, node, row
from tests.techniques.genie.test_oracle import ADDITION, is_dependent, mutant_of


class Basket(ShelfApp):
    """A new item comes first. A tick takes the note away, and shows the item's share of 60. The field filters."""

    note = query = ""

    def render(self):
        if self.stack[-1] != "MainActivity":
            return super().render()
        untick = partial(self.items.update, dict.fromkeys(self.items, False))
        return column(
            row(button("Add", id="add", on_tap=self.edit), button("Note", on_tap=partial(setattr, self, "note", "Hi"))),
            row(
                button("Tidy", on_tap=untick), button("Clear", on_tap=untick), button("Pop", on_tap=self.items.popitem)
            ),
            field(self.query, id="name", on_text=partial(setattr, self, "query")),
            label(self.note, id="note"),
            node("ListView", *(self.line(name) for name in reversed(self.items) if self.query in name)),
        )

    def line(self, name):
        def tick():
            self.items[name], self.note = not self.items[name], ""

        share = label(f"{60 // len(self.items)} each" * self.items[name], id="share")
        return row(checkbox(name, self.items[name], id="item", on_tap=tick), share)


@pytest.mark.parametrize(
    ("before", "inserted", "after"),
    [
        pytest.param(["Note"], ["Apples"], [], id="the effect is on no item"),
        pytest.param(["Cocoa"], ["Cocoa"], [], id="it is about the same item"),
        pytest.param(["Cocoa"], ["Tidy"], [], id="it is a command"),
        pytest.param(["Cocoa"], ["Apples", "Clear"], [], id="it goes on to change all items"),
        pytest.param(["Cocoa"], ["type Bea"], [], id="it leaves an entry"),
        pytest.param([], ADDITION, ["Cocoa"], id="it changes a number that the effect brings"),
        pytest.param([], ADDITION, ["Pop"], id="it turns the effect to another row"),
    ],
)
def test_it_is_not_independent(before, inserted, after):
    assert is_dependent(mutant_of(fake_session(Basket), before, inserted, after))


def test_an_item_that_the_seed_has_deleted_is_rightly_gone():
    class Stale(ShelfApp):
        """Its list learns of a deletion only when the editor closes."""

        def delete(self):
            self.asking = None

        def cancel(self):
            self.items.pop(self.doomed)
            self.back()

        def line(self, name):
            return label(name, id="item", on_long_tap=partial(self.ask, name))

        def render(self):
            return dialog(button("Delete", on_tap=self.delete)) if self.asking else super().render()

    assert is_dependent(mutant_of(fake_session(Stale), [*ADDITION, "long Quokka", "Delete"], ["Add", "Cancel"], []))


def test_another_folder_has_lost_no_item():
    class Folders(ShelfApp):
        def render(self):
            names = ("2024", "Archive", "Bin", "Cache") if self.name else self.items
            up = button("Up", on_tap=partial(setattr, self, "name", "up"))
            rows = (self.line(name) if name in self.items else label(name, id="item") for name in names)
            return column(label("/files" if self.name else "/files/0", id="path"), node("ListView", up, *rows))

    assert is_dependent(mutant_of(fake_session(Folders), ["Cocoa"], ["Up"], []))


@pytest.mark.parametrize(("holder", "is_reported"), [("FrameLayout", False), ("ListView", True)])
def test_an_interruption_may_bring_back_anything_but_an_item(holder, is_reported):
    class Hiding(ShelfApp):
        def render(self):
            hide = button("Hide", on_tap=partial(setattr, self, "name", "x"))
            return column(hide, node(holder, *[label("Milk")] * (not self.name)))

        def recreate(self):
            self.name = ""

    session, read = fake_session(Hiding), Reader()
    seed = run_of(session, "Hide")
    mutant = Mutant(seed, Run(follow(session, [*seed.moves, Move(Relaunch())], read), read), 1, 1)
    assert judge(mutant, Effects()) and is_dependent(mutant) is not is_reported


def test_a_detour_may_end_a_filter(monkeypatch):
    monkeypatch.setattr(Basket, "cancel", lambda app: (setattr(app, "query", ""), app.back()))
    assert is_dependent(mutant_of(fake_session(Basket), ["type Bea"], ["Add", "Cancel"], []))


def test_a_dialog_may_keep_a_tick_although_back_closes_it():
    class Picking(ShelfApp):
        def render(self):
            if self.asking:
                return dialog(node("ListView", *map(self.line, self.items)))
            return column(button("Pick", on_tap=partial(self.ask, "Apples")), super().render())

    assert is_dependent(mutant_of(fake_session(Picking), ["Cocoa"], ["Pick", "Cocoa", "back"], []))


def test_an_insertion_that_only_takes_rows_away_may_fold_the_list():
    class Folding(ShelfApp):
        def render(self):
            head = label("To buy", id="head", on_tap=partial(setattr, self, "name", "folded"))
            rows = map(self.line, () if self.name else self.items)
            return column(node("ListView", head, *rows), *[label("")] * 6)

    assert is_dependent(mutant_of(fake_session(Folding), ["Cocoa"], ["To buy"], []))


def test_an_insertion_may_type_over_what_the_seed_has_not_yet_saved(monkeypatch):
    monkeypatch.setattr(ShelfApp, "back", lambda app: (app.items.update({app.name: False}), app.stack.pop()))
    monkeypatch.setattr(ShelfApp, "save", lambda app: None)
    seed, inserted = ["Add", "type Okapi"], ["type Tapir", "Save"]
    mutant = mutant_of(fake_session(ShelfApp), [*seed, "back", "long Okapi", "OK", *seed], inserted, ["back"])
    assert is_dependent(mutant)


class Chooser(ShelfApp):
    """A press chooses an item, and nothing shows it. The editor ends that."""

    chosen = None

    def render(self):
        if self.stack[-1] != "MainActivity":
            self.chosen = None
            return super().render()
        rows = (label(name, id="item", on_tap=partial(setattr, self, "chosen", name)) for name in self.items)
        deleting = button("Delete", on_tap=lambda: self.items.pop(self.chosen, None))
        return column(button("Add", id="add", on_tap=self.edit), deleting, node("ListView", *rows))


def test_a_look_elsewhere_may_end_a_selection_that_nothing_shows():
    assert is_dependent(mutant_of(fake_session(Chooser), ["Beans"], ["Add", "Cancel"], ["Delete"]))


class Unfolding(ShelfApp):
    """A tap brings out a row's buttons, until the list is made again."""

    unfolded = None

    def line(self, name):
        buttons = [row(label("Delete", id="delete"), label("Edit", id="edit"))] * (self.unfolded == name)
        return column(label(name, id="item", on_tap=partial(setattr, self, "unfolded", name)), *buttons)

    def recreate(self):
        if "forgetful" in self.bugs:
            del self.items[self.unfolded]
        self.unfolded = None

    def save(self):
        self.recreate()
        super().save()


def test_the_buttons_of_a_row_are_no_item():
    assert is_dependent(mutant_of(fake_session(Unfolding), ["Beans"], ADDITION, []))


@pytest.mark.parametrize("bugs", [(), ("forgetful",)])
def test_an_interruption_may_close_the_buttons_of_a_row_but_not_take_the_row(bugs):
    seed, read = run_of(session := fake_session(Unfolding, bugs=bugs), "Beans"), Reader()
    mutant = Mutant(seed, Run(follow(session, [*seed.moves, Move(Relaunch())], read), read), 1, 1)
    assert is_dependent(mutant) is not bool(bugs)


@pytest.mark.parametrize(("answer", "only_looks"), [("Got it", False), ("Cancel", True)])
def test_a_dialogs_negative_button_may_be_a_command(answer, only_looks):
    class Asking(ShelfApp):
        def render(self):
            taking = button(answer, id="android:id/button2", on_tap=self.delete)
            return dialog(label("Bought?"), taking) if self.asking else super().render()

    assert mutant_of(fake_session(Asking), [], ["long Beans", answer], []).only_looks is only_looks
