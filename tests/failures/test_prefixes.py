"""A report reads the same under any line prefix."""

import pytest

from droidsweep.failures.logcat import parse_logcat
from tests.failures.test_logcat import ANR, APP, CRASH, FORMATS, SIGNAL, TOMBSTONE

LOGCAT = {
    "time,uid": "01-02 03:04:05.678 E/{tag:8}(10123:{pid:5}): {line}",
    "brief,uid": "E/{tag:8}( root:{pid:5}): {line}",
    "time,epoch": "         1735787045.678 E/{tag:8}({pid:5}): {line}",
    "time,monotonic": "    45.678 E/{tag:8}({pid:5}): {line}",
    "long,epoch,uid": "[          1735787045.678 10123:{pid:5}:{pid:5} E/{tag:8} ]\n{line}\n",
    "process": "E({pid:5}) {line}  ({tag})",
    "process,uid": "E(10123:{pid:5}) {line}  ({tag})",
    "ddms": "01-02 03:04:05.678: E/{tag}({pid}): {line}",
} | {name: form for name, form in FORMATS.items() if name != "bare"}
OTHERS = {
    "bare": "{line}",
    "thread": "E({pid:5}:{pid:5}) {line}",
    "thread,uid": "E(10123:{pid:5}:{pid:5}) {line}",
    "studio compact": "03:04:05.678  E  {line}",
    "studio compact, pasted": "03:04:05.678 E {line}",
    "studio with tags": "03:04:05.678 {tag:23}  E  {line}",
    "unity": "2025/01/02 03:04:05.678 {pid} {pid} Error {tag} {line}",
    "logcat reader": "[01-02 03:04:05.678 {pid}:{pid} E/{tag}] {line}",
    "visual studio": "[{tag}] {line}",
    "table": "{n}\t01-02 03:04:05.678\t{pid}\tERROR\t{tag}\t{line}",
    "quoted": "> {line}",
}
LEADS = ["", "2025-01-02T03:04:{n:02}.1234567Z ", "[2025-01-02T03:04:{n:02}.123Z] ", "[03:04:{n:02}] "]
UNKNOWN_LEADS = ["emulator-1  | ", "test\tRun tests\t2025-01-02T03:04:{n:02}.1234567Z ", "log.txt:{n}:"]


def log(form, entries, lead=""):
    lines = [form.format(tag=tag, pid=12, line=line, n=n) for n, (tag, line) in enumerate(entries, 7)]
    return "\n".join(lead.format(n=n) + line for n, line in enumerate("\n".join(lines).split("\n"), 7))


def entries(tag, lines):
    return [(tag, line) for line in lines]


def read(text):
    return [
        (found.failure.kind, found.package, [line.strip() for line in found.failure.raw.split("\n")])
        for found in parse_logcat(text)
    ]


WHOLE = [
    ("Other", "before"),
    *entries("AndroidRuntime", CRASH),
    ("Other", "between"),
    *entries("ActivityManager", ANR),
    ("libc", SIGNAL),
    *entries("DEBUG", TOMBSTONE),
]
EXPECTED = [
    (kind, APP, [line.strip() for line in lines])
    for kind, lines in (("crash", CRASH), ("anr", ANR[:3]), ("native", TOMBSTONE))
]


@pytest.mark.parametrize("name", LOGCAT | OTHERS)
def test_crashes_anrs_and_tombstones_under_each_prefix(name):
    is_only_a_prefix = not name.startswith(("process", "long"))  # these add a suffix, or lines of their own
    for lead in LEADS + (UNKNOWN_LEADS if is_only_a_prefix else []):
        assert read(log((LOGCAT | OTHERS)[name], WHOLE, lead)) == EXPECTED, lead


@pytest.mark.parametrize("name", LOGCAT)
def test_a_known_tag_tells_a_chat_from_a_crash(name):
    for lead in LEADS:
        assert read(log(LOGCAT[name], entries("Chat", CRASH + ANR), lead)) == [], lead


@pytest.mark.parametrize("name", ["unity", "logcat reader", "visual studio", "table"])
def test_lines_of_others_inside_a_trace_are_passed_over(name):
    mixed = [entry for line in CRASH for entry in (("AndroidRuntime", line), ("Other", "at work"))]
    assert read(log(OTHERS[name], mixed)) == EXPECTED[:1]


@pytest.mark.parametrize(
    ("first", "later"),
    [("03:04:05.678  E  ", " " * 17), ("  AndroidRuntime  E  ", " " * 18 + "E  "), ("[device] ", "")],
    ids=["studio compact", "pidcat", "first line only"],
)
def test_later_lines_may_leave_out_the_prefix(first, later):
    assert read(first + f"\n{later}".join(CRASH)) == EXPECTED[:1]


@pytest.mark.parametrize("lead", LEADS + UNKNOWN_LEADS)
def test_fastbot_prints_an_anr(lead):
    error = "[Fastbot]*** ERROR *** "
    lines = [f"{error}NOT RESPONDING: {APP} (pid 12)", error + ANR[0], *ANR[1:]]
    assert read(log("{line}", entries("", lines), lead)) == EXPECTED[1:2]


def test_a_tools_console_may_follow_logcat_in_one_file():
    assert read("E/Other( 1): before\n" + "\n".join(CRASH)) == EXPECTED[:1]


@pytest.mark.parametrize(
    "line",
    [
        '+ grep "FATAL EXCEPTION: main" log.txt',
        "* Fixed an ANR in MainActivity",
        "no Fatal signal 11 today",
        "Looking for FATAL EXCEPTION in the log",
    ],
)
def test_a_mention_is_no_failure(line):
    assert read(f"{line}\nBUILD FAILED\nin 3s\njava.lang.Error: tests\n\tat org.gradle.A.b(A.java:1)") == []


def test_a_message_that_quotes_a_report_stays_in_its_crash():
    lines = [*CRASH[:2], "java.lang.RuntimeException: ANR in main thread", *CRASH[4:]]
    assert read("\n".join(lines)) == [("crash", APP, [line.strip() for line in lines])]
