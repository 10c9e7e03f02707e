import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from droidsweep.failures.signature import signature_of
from droidsweep.failures.stack import Frame, parse_frame, parse_stack
from droidsweep.gui.trace import Failure

TRACE = """\
FATAL EXCEPTION: main
Process: org.example, PID: 7
java.lang.RuntimeException: two
  lines
\tat a.Outer.run(Outer.java:1)
\tat a.Main.main(Main.java:2)
\tSuppressed: java.io.IOException: while closing
\t\tat a.Stream.close(Stream.java:3)
\tCaused by: java.lang.Error: of the suppressed one
\t\t... 2 more
Caused by: java.lang.IllegalStateException
\tat a.Inner.work(Inner.java:4)
\t... 1 more
Caused by: android.os.RemoteException: Remote stack trace:
\tat com.android.server.Service.call(Service.java:5)
"""


def test_causes_keep_their_messages_and_get_their_shared_frames_back():
    outer, root = parse_stack(TRACE)
    assert (outer.cls, outer.message) == ("java.lang.RuntimeException", "two\n  lines")
    assert (root.cls, root.message) == ("java.lang.IllegalStateException", "")
    assert [frame.name for frame in root.frames] == ["a.Inner.work", "a.Main.main"]


def test_a_second_trace_is_not_part_of_the_first():
    (only,) = parse_stack("a.First\n\tat a.B.c(B.java:1)\n\na.Second: x\n\tat a.D.e(D.java:1)")
    assert len(only.frames) == 1


@pytest.mark.parametrize(
    ("line", "frame"),
    [
        ("at java.base/java.util.List.get(List.java:9)", Frame("java.util.List", "get", "List.java", 9)),
        ("at app//a.B.<init>(B.kt:3)", Frame("a.B", "<init>", "B.kt", 3)),
        ("at loader/mod@9.0/a.B.c(Native Method)", Frame("a.B", "c", "Native Method")),
        ("at a.B$$Lambda/0x00007f01.run(Unknown Source)", Frame("a.B$$Lambda", "run", "Unknown Source")),
        ("at xdd.a(:13)", Frame("xdd", "a", "", 13)),
        ("at least one (of them)", None),
    ],
)
def test_frames(line, frame):
    assert parse_frame("\t" + line) == frame


PIECES = [
    *TRACE.split("\n"),
    "Caused by:",
    "... 999999999 more",
    "at .(:)",
    "ANR in x (/)",
    "#00 pc 0 /data/x (",
    "\ud800",
]


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=20)), st.sampled_from(["crash", "anr", "native"]))
def test_any_text_has_a_signature_with_a_title_of_one_line(lines, kind):
    signature = signature_of(Failure(kind, "\n".join(lines)), "a.b")
    assert len(signature.key) == 12
    assert signature.title and signature.title.isprintable()
