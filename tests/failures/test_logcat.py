import csv
from collections import defaultdict

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from droidsweep.failures.logcat import LogcatReader, parse_logcat
from droidsweep.failures.signature import signature_of
from droidsweep.failures.stack import parse_stack
from droidsweep.gui.trace import Failure
from droidsweep.importers.files import as_text
from tests.support.corpus import corpus_or_skip

APP = "org.example.notes"
CRASH = [
    "FATAL EXCEPTION: main",
    f"Process: {APP}:sync, PID: 12",
    "java.lang.IllegalStateException: first",
    "PID: 99",
    f"\tat {APP}.A.f(A.java:1)",
    "Caused by: java.lang.Error",
    "\t... 1 more",
]
SIGNAL = "Fatal signal 11 (SIGSEGV), code 1 in tid 13 (worker), pid 12 (g.example.notes)"
TOMBSTONE = [
    "*** *** *** ***",
    f"pid: 12, tid: 13, name: worker  >>> {APP} <<<",
    "backtrace:",
    "  #00 pc 01 /data/x.so",
]
ANR = [f"ANR in {APP} ({APP}/.A)", "PID: 12", "Reason: Input dispatching timed out", "Load: 1 / 1 / 1"]
FORMATS = {
    "threadtime": "01-02 03:04:05.678 {pid:5} {pid:5} E {tag:8}: {line}",
    "year and uid": "2025-01-02 03:04:05.678901 +0100 u0_a12 {pid:5} {pid:5} E {tag}: {line}",
    "epoch": "  1735787045.678 {pid:5} {pid:5} E {tag}: {line}",
    "time": "01-02 03:04:05.678 E/{tag}({pid:5}): {line}",
    "brief": "E/{tag:8}({pid:5}): {line}",
    "tag": "E/{tag}: {line}",
    "long": "[ 01-02 03:04:05.678 {pid:5}:{pid:5} E/{tag} ]\n{line}\n",
    "old studio": "2025-01-02 03:04:05.678 {pid}-{pid}/? E/{tag}: {line}",
    "studio": "2025-01-02 03:04:05.678 {pid:5}-{pid:<5} {tag:23} org.example.notes    E  {line}",
    "bare": "{line}",
}


def log(tag, lines, pid=12, form="threadtime"):
    return [FORMATS[form].format(tag=tag, pid=pid, line=line) + "\n" for line in lines]


@pytest.mark.parametrize("form", FORMATS)
def test_each_format(form):
    (found,) = parse_logcat("".join(log("AndroidRuntime", CRASH, form=form) + log("Other", ["later"], form=form)))
    assert (found.package, found.pid, found.failure) == (APP, 12, Failure("crash", "\n".join(CRASH)))


def test_interleaved_crashes_are_told_apart():
    other = [line.replace(APP, "com.other").replace("12", "34") for line in CRASH]
    pairs = zip(log("AndroidRuntime", CRASH), log("AndroidRuntime", other, 34), strict=True)
    assert [found.failure.raw.split("\n") for found in parse_logcat("".join(map("".join, pairs)))] == [CRASH, other]


def test_what_an_app_only_logs_is_no_failure():
    assert parse_logcat("".join(log("System.err", CRASH[2:]) + log("Chat", CRASH + ANR))) == []


def test_a_failure_that_is_printed_twice_is_one():
    lines = log("ACRA", [f"ACRA caught a Error for {APP}", *CRASH[2:]]) + log("AndroidRuntime", CRASH)
    lines += log("libc", [SIGNAL]) + log("DEBUG", TOMBSTONE, 77)
    found = parse_logcat("".join(lines))
    assert [(f.failure.kind, f.package, f.handled) for f in found] == [("crash", APP, False), ("native", APP, False)]


def test_a_signal_with_no_tombstone_still_finds_its_app():
    (found,) = parse_logcat("".join(log("libc", [SIGNAL])))
    assert found.belongs_to(APP) and not found.belongs_to("org.example")


def test_a_report_waits_for_its_end_or_for_quiet():
    reader = LogcatReader()
    assert reader.feed("".join(log("AndroidRuntime", CRASH))) == [] and reader.pending
    assert len(reader.flush()) == 1 and not reader.pending
    assert [found.pid for found in reader.feed("".join(log("ActivityManager", ANR, 500)))] == [12]


LINES = log("AndroidRuntime", CRASH) + log("libc", [SIGNAL]) + log("DEBUG", TOMBSTONE) + log("ActivityManager", ANR)
LINES += ["// CRASH: x (pid 1)\n", "----- pid 1 at 2\n", '"main"\n', "FATAL EXCEPTION\n"]


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.sampled_from(LINES) | st.text(max_size=10), max_size=40), st.integers(1, 200))
def test_any_log_reads_the_same_however_it_is_cut(lines, size):
    text, reader = "".join(lines) + "\n", LogcatReader()
    pieces = [found for at in range(0, len(text), size) for found in reader.feed(text[at : at + size])]
    assert pieces + reader.flush() == parse_logcat(text)


KINDS = {"native_crash": "native", "anr": "anr", "anr_trace": "anr"}


def test_real_logs_are_read_as_labelled():
    corpus, labels = corpus_or_skip(), defaultdict(list)
    lines = [line for line in (corpus / "expected.tsv").read_text().splitlines() if not line.startswith("#")]
    for row in csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE):
        if row["file"].startswith(("logcat/", "shell/monkey_via_logcat")):
            labels[row["file"]].append({key: None if value == "-" else value for key, value in row.items()})
    assert len(labels) > 20
    for name, rows in labels.items():
        text = as_text((corpus / name).read_bytes(), "replace")
        found = parse_logcat(text)
        if rows[0]["kind"] in ("none", "caught", "bare_trace"):
            assert found == [], name
            for row, part in zip(rows, text.split("\n\n"), strict=False):
                if row["kind"] == "bare_trace":
                    assert [parse_stack(part)[i].cls for i in (0, -1)] == [row["exception"], row["root_cause"]]
            continue
        for row, logged in zip(rows, found, strict=True):
            _check(row, logged)


def _check(row, logged):
    signature = signature_of(logged.failure, logged.package or "")
    frame = row["top_app_frame"] and row["top_app_frame"].partition("(")[0]
    expected = KINDS.get(row["kind"], "crash"), row["package"], frame, row["kind"] == "handler_crash"
    assert (logged.failure.kind, logged.package, signature.top_app_frame, logged.handled) == expected, row["file"]
    if logged.failure.kind == "crash":
        assert (parse_stack(logged.failure.raw)[0].cls, signature.exception) == (row["exception"], row["root_cause"])
    else:
        assert signature.exception == (row["exception"] or "ANR")
        assert (signature.message or signature.exception).startswith(row["root_cause"])
