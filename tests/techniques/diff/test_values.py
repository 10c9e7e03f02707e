import pytest

from droidsweep.techniques.diff.values import is_other_time


@pytest.mark.parametrize(
    ("old", "new"),
    [("7:00 AM", "7:00 PM"), ("7:00 a.m.", "7:30 a.m."), ("5 min", "5 hours"), ("1 hour", "2 hours"), ("2:30", "9:30")],
)
def test_another_time(old, new):
    assert is_other_time(f"Due {old}", f"Due {new}")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("11:59 AM", "12:00 PM"),
        ("59 min", "1 h"),
        ("1h 59m", "2h"),
        ("3 min ago", "4 min ago"),
        ("just now", "1 min ago"),
        ("20 ms", "900 ms"),
        ("5 s", "200 s"),
        ("0:05", "0:25"),
    ],
)
def test_a_moment_later(old, new):
    assert not is_other_time(f"Due {old}", f"Due {new}")
