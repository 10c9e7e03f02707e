from functools import partial
from random import Random

import pytest

from droidsweep.base.budget import Budget, Meter
from droidsweep.base.heuristics import WITHOUT
from droidsweep.execute.explore import explore
from droidsweep.gui.actions import SetText, Stop
from droidsweep.screens.inputs import Style, style_of
from droidsweep.techniques.ape.policy import ApePolicy
from tests.support.exploring import mine, run_ape
from tests.support.fake_app import ScriptedApp
from tests.support.fake_device import ListRecorder, fake_session
from tests.support.trees import button, column, dialog, field, label

PARTS = ("Name", "Region", "Owner", "Motto")


class Accounts(ScriptedApp):
    """Its inbox opens only with an account whose every part is valid, and one tap removes the account."""

    def __init__(self, data):
        super().__init__(data)
        self.part, self.text = None, ""

    def render(self):
        here, account = self.stack[-1], self.data.get("account")
        if self.part:
            entry = field(self.text, id="edit", on_text=partial(setattr, self, "text"))
            return dialog(label(self.part), entry, button("OK", id="ok", on_tap=self.save))
        if here == "Account":
            rows = [button(part, id=part, on_tap=partial(setattr, self, "part", part)) for part in PARTS]
            return column(*rows, button("Remove", id="remove", on_tap=self.remove))
        if here == "Settings":
            add = button("Add account", id="add", on_tap=lambda: self.data.update(account={}))
            return column(add, *([] if account is None else [self.link("Account")]))
        if here == "Inbox":
            return column(label("No mail"))
        is_ready = account and all(style_of(account.get(part, "")) is Style.VALID for part in PARTS)
        return column(self.link("Settings"), *([self.link("Inbox")] if is_ready else []))

    def link(self, name):
        return button(name, id=name, on_tap=partial(self.stack.append, name))

    def save(self):
        self.data["account"][self.part] = self.text
        self.back()

    def remove(self):
        del self.data["account"]
        self.stack.pop()

    def back(self):
        if not self.part:
            self.stack.pop()
        self.part, self.text = None, ""


def reaches_inbox(seed):
    return any((step.after.activity or "").endswith("Inbox") for step in run_ape(Accounts, 700, seed).steps)


def test_what_needs_several_valid_forms_and_no_delete_is_reached(monkeypatch):
    populated = sum(map(reaches_inbox, range(5)))
    monkeypatch.setenv(WITHOUT, "ape.populate")
    assert populated == 5 > sum(map(reaches_inbox, range(5))) + 1


@pytest.mark.parametrize("seed", range(3))
def test_a_later_wave_opens_by_filling_the_forms_that_earlier_ones_found(seed):
    earlier = run_ape(Accounts, 600).steps
    session = fake_session(Accounts, recorder=(recorder := ListRecorder()), meter=Meter(Budget(40, "ev")))
    policy = ApePolicy(mine(earlier), Random(seed), session.device.profile)
    for step in earlier:
        policy.recall(step)
    explore(session, policy)
    actions = [step.action for step in recorder.steps]
    texts = [action.text for action in actions[: actions.index(Stop())] if isinstance(action, SetText)]
    assert list(map(style_of, texts)) == [Style.VALID] * len(PARTS)
