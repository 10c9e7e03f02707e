"""Logs and archives as people have them."""

import json
import zipfile
from pathlib import Path

import pytest

from tests.importers.test_import import DUMP, LOG, PACKAGE, run
from tests.support.sweeps import query

CASES = Path(__file__).parents[1] / "cases"
FAILURES = """
    SELECT package, kind, exception, top_app_frame, regexp_extract(raw, 'Exception: (.*)', 1)
    FROM failures JOIN sweeps USING (sweep)"""
CRASH = (PACKAGE, "crash", "java.lang.IllegalStateException", f"{PACKAGE}.Cart.pay")


def imported(tmp_path, data, name="saved.log"):
    (tmp_path / name).write_bytes(data)
    return run(tmp_path / "store", "import", tmp_path / name, "--json")


@pytest.mark.parametrize(
    "name",
    [
        "studio-json.logcat",
        "logcat-process-thread.log",
        "fastbot-console.log",
        "logcat-ddms.log",
        "logcat-unity.log",
        "logcat-reader-line.log",
    ],
)
def test_each_viewers_log_gives_the_crash(tmp_path, name):
    assert run(tmp_path, "import", CASES / name).exit_code == 0
    ferry = "org.example.ferry"
    assert query(tmp_path, FAILURES) == [
        (ferry, "crash", "java.lang.IllegalStateException", f"{ferry}.Timetable.next", "no timetable loaded")
    ]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"\xff\xc3 cut\n" + LOG.encode(), "größe"),
        (LOG.encode("cp1252"), "gr\ufffd\ufffde"),
        (LOG.encode("utf-16")[:-1], "größe"),
        (b"E/Other( 1): started\n" + LOG.replace("öß", "oess").encode("utf-16"), "groesse"),
        (b"E/Other( 1): started\n" + LOG.encode("utf-8-sig"), "größe"),
    ],
    ids=["stray bytes", "cp1252", "cut UTF-16", "UTF-16 appended", "joined at a BOM"],
)
def test_bad_bytes_lose_no_crash(tmp_path, data, message):
    assert imported(tmp_path, data).exit_code == 0
    assert query(tmp_path / "store", FAILURES) == [(*CRASH, message)]


def test_a_viewers_log_with_no_crash_is_clean(tmp_path):
    done = imported(tmp_path, b"2025/03/14 09:26:53.589 4312 4312 Info Ferry started\n")
    assert (done.exit_code, json.loads(done.stdout)["clean_logs"]) == (0, 1)


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("cut.logcat", (CASES / "studio-json.logcat").read_bytes()[:-30], "no whole Android Studio log"),
        ("rows.json", json.dumps({"log": LOG}).encode(), "'FATAL EXCEPTION' in a form that cannot be read"),
        ("window.xml", DUMP.encode("cp1252", "replace"), "save it as UTF-8"),
    ],
    ids=lambda value: value[:12],
)
def test_what_cannot_be_read_is_refused_with_its_cause(tmp_path, name, data, cause):
    done = imported(tmp_path, data, name)
    assert (done.exit_code, name in done.stderr, cause in done.stderr) == (2, True, True)


def test_a_member_600_folders_deep_is_named_and_the_rest_goes_in(tmp_path):
    with zipfile.ZipFile(tmp_path / "deep.zip", "w") as archive:
        archive.writestr("a/" * 600 + "window.xml", DUMP)
        archive.writestr("b/" * 100 + "crash.log", LOG)
    done = run(tmp_path / "store", "import", tmp_path / "deep.zip")
    assert (done.exit_code, "deeper than the limit of 100 folders" in done.stderr) == (3, True)
    assert query(tmp_path / "store", FAILURES) == [(*CRASH, "größe")]


def test_a_folder_on_disk_has_the_same_limit(tmp_path):
    (tmp_path / "logs" / ("a/" * 101)).mkdir(parents=True)
    done = run(tmp_path / "store", "import", tmp_path / "logs")
    assert (done.exit_code, "deeper than the limit of 100 folders" in done.stderr) == (2, True)
