"""Steering that matched nothing is named."""

from functools import partial

import pytest

from droidsweep.history.outcome import outcome_of, views_of
from droidsweep.report import write_reports
from tests.support.fake_app import NotesApp
from tests.support.sweeps import fake_sweep, opener
from tests.support.trees import PACKAGE, button, column, dialog, label

CONFIG = """[steering]
avoid = ["Add", "Delete acount"]
avoid_activities = ["SettingsActivity", "BilingActivity"]
require = ["Notes", "Title", "Your orders", "Offers", "Sort", "Checkout"]
hints = "hints.txt"
setup = [{flow = "back.yaml", when = "Delete this note?"}, {flow = "back.yaml", when = "Sing in"}]
"""


class Shop(NotesApp):
    """The menu item "Your orders" leads nowhere, the button "Offers" to the editor, and "Sort" works in place."""

    def render(self):
        if self.popup == "menu":
            return dialog(column(label("Your orders"), on_tap=self.back))
        return super().render()

    def main(self):
        offers = button("Offers", on_tap=partial(self.edit, None))
        return column(super().main(), offers, button("Sort", on_tap=self.notes.reverse))


@pytest.fixture(scope="module")
def sweep(tmp_path_factory):
    folder = tmp_path_factory.mktemp("unmatched")
    (folder / "config.toml").write_text(CONFIG)
    (folder / "hints.txt").write_text("Title: Tea\nPostcode: SW1\nPostcode: EC1\n")
    (folder / "back.yaml").write_text(f"appId: {PACKAGE}\n---\n- back\n")
    device = opener(partial(Shop, fixed=True))
    return fake_sweep(folder / "store", device, config=folder / "config.toml", techniques="ape", budget="200ev")


def test_each_name_that_matched_nothing_has_a_note_and_no_other_has(sweep):
    query = "SELECT message FROM notes WHERE stage = 'coverage' AND message LIKE 'steering.%'"
    only_a_label = "matched only a menu item or button, and not the screen that it leads to"
    assert views_of(sweep).column(query) == [
        "steering.setup: no screen matched when = 'Sing in', so its flow never ran",
        "steering.avoid: 'Delete acount' matched no widget; if it is misspelt, the sweep may have pressed that one",
        "steering.avoid_activities: 'BilingActivity' is no activity of this app",
        "steering.hints: 'Postcode' matched no field that the sweep filled in",
        f"steering.require: 'Your orders' {only_a_label}",
        f"steering.require: 'Offers' {only_a_label}",
        "steering.require: 'Checkout' matched nothing",
    ]


def test_a_menu_item_does_not_meet_a_required_screen(sweep):
    outcome = outcome_of(sweep)
    assert outcome.exit_status == 3
    assert ["not reached: Your orders, Offers, Checkout;" in problem for problem in outcome.problems] == [True]


def test_every_report_names_what_matched_nothing(sweep):
    write_reports(sweep)
    for suffix in "html", "md", "xml":
        (report,) = (sweep.folder / "report").glob(f"*.{suffix}")
        text = report.read_text(encoding="utf-8")
        assert all(name in text for name in ("Sing in", "Delete acount", "BilingActivity", "Postcode", "Your orders"))
