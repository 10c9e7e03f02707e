from functools import partial

import pytest

from droidsweep.gui import actions as a
from droidsweep.history.outcome import outcome_of
from droidsweep.techniques.rules.long_lists import LongLists
from tests.support.fake_app import ScriptedApp
from tests.support.fake_device import APP, FakeDevice, act, fake_session
from tests.support.sweeps import fake_sweep
from tests.support.trees import button, column, field, label

ROWS = 8


class Shelf(ScriptedApp):
    """It shows its first rows, refuses a name twice, and miscounts once there are rows off screen."""

    def __init__(self, data):
        super().__init__(data)
        self.items, self.name, self.is_edit = data.setdefault("items", []), "", False

    def render(self):
        if self.stack[-1] == "EditActivity":
            name = field(self.name, id="name", on_text=partial(setattr, self, "name"))
            return column(name, button("Save", id="save", on_tap=self.save))
        return column(
            label("Counted" if len(self.items) <= ROWS + 2 else "Lost count", id="count"),
            button("Add", id="add", on_tap=partial(self.open, is_edit=False)),
            button("Rename", id="rename", on_tap=partial(self.open, is_edit=True)),
            *map(label, self.items[:ROWS]),
        )

    def open(self, is_edit):
        self.name, self.is_edit = "", is_edit
        self.stack.append("EditActivity")

    def save(self):
        if self.name and self.name not in self.items:
            self.items[: self.is_edit] = [self.name]
        self.back()


@pytest.mark.parametrize(("opener", "items"), [("add", ROWS + 4), ("rename", 1)])
def test_an_addition_is_repeated_until_rows_are_off_screen_and_an_edit_is_not(opener, items):
    session = fake_session(Shelf)
    session.begin()
    lists = LongLists(session)
    assert not lists.fill()
    act(session, a.Tap, opener)
    act(session, a.SetText, "name", "Quokka")
    act(session, a.Tap, "save")
    lists.learn(session.steps)
    assert (lists.fill(), len(session.device.task.items)) == (opener == "add", items)


def test_a_rule_that_fails_only_on_a_long_list_is_found(tmp_path):
    (tmp_path / "rules").mkdir()
    rule = f"appId: {APP.package}\n---\n- assertVisible: {{id: add}}\n- tapOn: Add\n- back\n- assertVisible: Counted\n"
    (tmp_path / "rules/counted.yaml").write_text(rule)
    flags = {"budget": "1200ev", "techniques": "rules", "rules": str(tmp_path / "rules")}
    (row,) = outcome_of(fake_sweep(tmp_path / "store", lambda _: FakeDevice(Shelf), **flags)).rules
    assert row["failed"]
