from functools import partial
from pathlib import Path

import pytest

from droidsweep.flows import Outcome, load_flow, run_flow
from droidsweep.history.outcome import outcome_of
from droidsweep.screens.reader import Reader
from droidsweep.techniques.crud.undo import idle_undos
from tests.support.fake_app import ScriptedApp
from tests.support.fake_device import fake_session
from tests.support.shelf_app import run_of
from tests.support.sweeps import fake_sweep, opener
from tests.support.trees import button, column, label, listing, node, row


class Inbox(ScriptedApp):
    """A tap archives a letter, and offers Undo beside a notice that has no id, as in Compose."""

    def __init__(self, data, *, undoes, scrolls=False):
        super().__init__(data)
        self.letters, self.earlier, self.undoes, self.scrolls = ["Ann", "Bea", "Cy"], None, undoes, scrolls
        self.is_starred = False

    def render(self):
        rows = [label(name, id="letter", on_tap=partial(self.archive, name)) for name in self.letters]
        offer = [row(label("Archived"), button("Undo", on_tap=self.undo))] if self.earlier else [label("")]
        return column(
            label("Inbox"),
            *(button(name, on_tap=lambda: None) for name in ("Fetch", "Write")),
            button("Star", on_tap=partial(setattr, self, "is_starred", True)),
            label("Starred" * self.is_starred),
            listing(*rows, on_scroll=lambda _: None) if self.scrolls else node("ListView", *rows),
            *offer,
            *[label("")] * 9,
        )

    def archive(self, name):
        self.earlier, self.letters = self.letters, [other for other in self.letters if other != name]

    def undo(self):
        self.letters, self.earlier = (self.earlier or self.letters) if self.undoes else self.letters, None


@pytest.mark.parametrize(
    ("options", "steps", "count"),
    [
        ({"undoes": False}, ["Bea", "Undo"], 1),
        ({"undoes": True}, ["Bea", "Undo"], 0),
        ({"undoes": True}, ["Bea", "Star", "Undo"], 0),
        ({"undoes": False, "scrolls": True}, ["Bea", "Undo"], 0),
    ],
    ids=["idle", "sound", "of an earlier change", "perhaps out of sight"],
)
def test_only_an_undo_that_leaves_its_own_change_in_sight_is_idle(options, steps, count):
    trace = run_of(fake_session(Inbox, **options), *steps).trace
    assert len(list(idle_undos(trace, Reader()))) == count


def test_what_the_page_said_need_not_come_back_with_an_item_that_is_out_of_sight():
    class Counting(Inbox):
        def render(self):
            return column(super().render(), label("Full" if self.letters[2:] else "Tidy", id="status"))

    assert not list(
        idle_undos(run_of(fake_session(Counting, undoes=False, scrolls=True), "Bea", "Undo").trace, Reader())
    )


def test_an_undo_that_stays_is_an_editors_own():
    class Editing(Inbox):
        def undo(self):
            """It has nothing to take back."""

    assert not list(idle_undos(run_of(fake_session(Editing, undoes=False), "Bea", "Undo").trace, Reader()))


def test_a_sweep_finds_it_and_its_flow_passes_once_undo_works(tmp_path):
    sweep = fake_sweep(tmp_path / "store", opener(Inbox, undoes=False), budget="150ev", techniques="crud")
    (found,) = outcome_of(sweep).listed
    assert [found[key] for key in ("title", "verdict", "steps")] == [
        "In MainActivity, Undo does nothing",
        "verified",
        2,
    ]
    assert run_flow(fake_session(Inbox, undoes=True), load_flow(Path(found["flow"]))).outcome is Outcome.PASSED
