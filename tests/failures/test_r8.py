"""Mappings that R8 8.5 wrote, with the stacks that its Retrace gives."""

from pathlib import Path

import pytest

from droidsweep.failures.mapping import load_mapping
from droidsweep.failures.stack import parse_stack

CASES = Path(__file__).parents[1] / "cases"
FERRY = "org.example.ferry."
NPE = "java.lang.NullPointerException"
CLICK = f"{FERRY}Main.onClick(SourceFile:2)"
CHARGE = ["Till.charge(Till.java:4)", "Main.onClick(Main.java:9)"]
FARE = "Ticket.fare(Ticket.java:6)"


@pytest.mark.parametrize(
    ("name", "thrown", "shrunk", "source"),
    [
        ("r8-rewrite-frame", NPE, [CLICK], CHARGE),
        ("r8-rewrite-frame", "java.lang.ArithmeticException", [CLICK], [FARE, *CHARGE]),
        ("r8-rewrite-frame", NPE, ["x.Y.z(Y.java:1)", CLICK], ["x.Y.z(Y.java:1)", FARE, *CHARGE]),
        (
            "r8-outline",
            NPE,
            ["x.Y.z(Y.java:1)", "a.a.a(SourceFile:2)", f"{FERRY}Main.k4(SourceFile:1)"],
            ["x.Y.z(Y.java:1)", "Seats.seat4(Seats.java:16)", "Main.k4(Main.java:34)"],
        ),
    ],
    ids=["null check", "another exception", "thrown further in", "outline"],
)
@pytest.mark.parametrize("before", ["", "java.lang.Error: outer\n\tat x.Y.z(Y.java:1)\nCaused by: "])
def test_retrace(name, thrown, shrunk, source, before):
    mapping = load_mapping(CASES / f"{name}.txt")
    text = f"{before}{thrown}: first\nsee.also: second" + "".join(f"\n\tat {frame}" for frame in shrunk)
    retraced = parse_stack(mapping.retrace(text))[-1]
    assert [str(frame).removeprefix(FERRY) for frame in retraced.frames] == source
