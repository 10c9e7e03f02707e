def test_the_line_before_a_crash_is_kept(user):
    assert ("D", "Faults", "about to fail") in user.tap("Faults", "Throw").log


def test_a_flood_keeps_its_end_with_what_was_printed_and_a_phones_stack_trace(user):
    log = user.tap("Faults", "Chatter").log
    lines = [f"{level}/{tag}: {line}" for level, tag, message in log for line in message.splitlines()]
    last = lines.index("V/Faults: line 2999")
    assert lines[last + 1 : last + 4] == [
        "I/System.out: printed é",
        "W/Faults: caught",
        "W/Faults: java.lang.IllegalArgumentException: harmless",
    ]
    assert lines[last + 4].startswith("W/Faults: \tat com.example.contract.Faults.")
    assert "W/System.err: java.lang.IllegalArgumentException: printed" in lines
    assert [line for line in lines if "robo" in line or "droidsweep" in line] == []
