import pytest

from droidsweep.base.budget import Budget, Meter
from droidsweep.base.errors import BadInput


@pytest.mark.parametrize(
    ("text", "amount", "unit"), [("90s", 90, "s"), ("1h30m", 5400, "s"), ("1.5M", 90, "s"), ("2000 EV", 2000, "ev")]
)
def test_budgets_are_read(text, amount, unit):
    assert Budget.parse(text) == Budget(amount, unit)


@pytest.mark.parametrize("text", ["", "10", "0m", "0ev", "-1m", "1.5ev", "m", "10min5"])
def test_what_is_no_budget_is_refused(text):
    with pytest.raises(BadInput, match="2000ev"):
        Budget.parse(text)


def test_a_meter_runs_out_with_its_events():
    meter = Meter(Budget(2, "ev"))
    meter.events = 1
    assert not meter.exhausted
    meter.events = 2
    assert meter.exhausted
