from functools import partial
from pathlib import Path

import pytest

from droidsweep.flows import Outcome, load_flow, run_flow
from droidsweep.history.outcome import outcome_of
from droidsweep.techniques.texts.flaws import flaws_in, is_borne_out
from droidsweep.techniques.texts.oracle import flawed
from tests.support.fake_app import ScriptedApp
from tests.support.fake_device import fake_session
from tests.support.shelf_app import run_of
from tests.support.sweeps import fake_sweep, opener
from tests.support.trees import button, column, field, label


@pytest.mark.parametrize(
    ("text", "others", "flaws"),
    [
        ("Due: null", [], ["null"]),
        ("Why a null pointer is a costly mistake", [], []),
        ("12:00:00.100 Menu was null", [], []),
        ("/dev/null", [], []),
        ("End: %1$s (%2$s)", [], ["placeholder"]),
        ("https://example.org/?q=%s", [], []),
        ("NaN %", [], ["nan"]),
        ("Infinity l/100km", ["7.25 l/100km"], ["infinity"]),
        ("Infinity War", ["Endgame", "1917"], []),
        ("0.30000000000000004", [], ["rounding"]),
        ("115.99999999999999%", [], ["rounding"]),
        ("0.0000000001", [], []),
        ("9.9999999999E10", [], []),
        ("3/6/2025 12:5", ["14/6/2025 9:30"], ["minute"]),
        ("16:9", ["4:3"], []),
        ("12:05", ["12:30"], []),
    ],
)
def test_what_is_a_flaw(text, others, flaws):
    assert [name for name, found in flaws_in(text) if is_borne_out(name, found, others)] == flaws


class Card(ScriptedApp):
    def __init__(self, data, *, missing):
        super().__init__(data)
        self.missing, self.name = missing, ""

    def render(self):
        if self.stack[-1] == "EditActivity":
            return column(label(f"Owner: {self.name or self.missing}", id="owner"))
        name = field(self.name, id="name", on_text=partial(setattr, self, "name"))
        return column(name, button("Show", on_tap=partial(self.stack.append, "EditActivity")))


def test_what_the_run_typed_is_no_flaw():
    assert not list(flawed(run_of(fake_session(Card, missing="nobody"), "type null", "Show").trace))


@pytest.mark.parametrize("missing", ["null", "nobody"])
def test_a_sweep_finds_it_and_its_flow_passes_once_it_is_fixed(tmp_path, missing):
    outcome = outcome_of(fake_sweep(tmp_path, opener(Card, missing=missing), budget="120ev", techniques="texts"))
    found = [(each["title"], each["severity"], each["steps"]) for each in outcome.listed]
    assert found == [("EditActivity shows “null” in place of a value", "minor", 1)] * (missing == "null")
    for each in outcome.listed:
        assert run_flow(fake_session(Card, missing="nobody"), load_flow(Path(each["flow"]))).outcome is Outcome.PASSED
