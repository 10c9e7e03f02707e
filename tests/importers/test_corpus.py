"""Output of real devices, against its model-labelled readings."""

import csv
import json
import shutil
from collections import Counter

import pytest
from typer.testing import CliRunner

from droidsweep.cli.app import app
from droidsweep.device.adb import replies
from droidsweep.importers.files import as_text
from tests.support.corpus import corpus_or_skip
from tests.support.sweeps import query

KINDS = {"java_crash": "crash", "handler_crash": "crash", "tool_crash": "crash", "native_crash": "native"}
KINDS |= {"anr": "anr", "anr_trace": "anr"}


@pytest.fixture
def corpus():
    return corpus_or_skip()


def labels(corpus, *kinds):
    lines = (line for line in (corpus / "expected.tsv").read_text().splitlines() if not line.startswith("#"))
    rows = [row for row in csv.DictReader(lines, delimiter="\t") if row["kind"] in kinds]
    assert rows
    return rows


def run(store, *words):
    done = CliRunner().invoke(app, [*map(str, words), "--store", str(store), "--json"])
    assert done.exit_code == 0, done.output
    return json.loads(done.stdout)


def test_every_dump_and_log_imports_the_same_however_it_was_saved(corpus, tmp_path):
    result = run(tmp_path / "store", "import", corpus / "layouts", corpus / "logcat")
    dumps = query(tmp_path / "store", "SELECT count(*) FROM traces WHERE device = 'hierarchy dump'")[0][0]
    assert dumps + result["already_imported"] == len(list(corpus.glob("layouts/*/*")))
    for encoding in "utf-8-sig", "utf-16":
        for path in (*corpus.glob("layouts/*/*"), *corpus.glob("logcat/*")):
            copy = tmp_path / encoding / path.relative_to(corpus)
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_text(as_text(path.read_bytes(), "replace"), encoding=encoding, newline="\r\n")
        again = run(tmp_path / "store", "import", tmp_path / encoding)
        assert (again["sweeps"], again["ignored"]) == ([], 0)  # ids come from the content of the rows


def test_every_event_of_every_run_becomes_a_step(corpus, tmp_path):
    run(tmp_path / "store", "import", corpus / "droidbot")
    for archive in corpus.glob("droidbot/*.tar.xz"):
        shutil.unpack_archive(archive, tmp_path / "unpacked", filter="data")
    events = [*corpus.glob("droidbot/*/events/*.json"), *tmp_path.glob("unpacked/*/events/*.json")]
    steps = query(tmp_path / "store", "SELECT count(*) FROM steps WHERE action NOT IN ('reset', 'wait')")
    assert steps == [(len(events),)]
    assert run(tmp_path / "store", "rerun", "model-mining")["runs"][0]["rows"]["transitions"] > 100


def test_failures_are_those_of_the_labels(corpus, tmp_path):
    expected = labels(corpus, *KINDS, "none", "caught", "bare_trace")
    sql = "SELECT kind, package, exception, top_app_frame, raw FROM failures JOIN sweeps USING (sweep)"
    for number, name in enumerate(dict.fromkeys(row["file"] for row in expected)):
        run(tmp_path / str(number), "import", corpus / name)
        found = query(tmp_path / str(number), sql)
        rows = [row for row in expected if row["file"] == name and row["kind"] in KINDS]
        wanted = [
            (KINDS[row["kind"]], row["package"].replace("-", "unknown"), row["top_app_frame"].partition("(")[0])
            for row in rows
        ]
        assert Counter((kind, package, frame or "-") for kind, package, _, frame, _ in found) == Counter(wanted), name
        for row in rows:
            causes = [exception if kind == "crash" else raw for kind, _, exception, _, raw in found]
            assert any(row["root_cause"] in cause for cause in causes), name


def test_the_activity_in_front_is_that_of_the_labels(corpus):
    for row in labels(corpus, "foreground"):
        text = as_text((corpus / row["file"]).read_bytes(), "replace")
        front = replies.front_surface(visible := replies.surfaces(text))
        assert bool(front) == ("window_windows" in row["file"])
        package, _, name = row["foreground_activity"].partition("/")
        wanted = package, package + name if name.startswith(".") else name
        assert (front.activity if front else replies.resumed_activity(text)) == wanted, row["file"]
        assert "INPUT_METHOD" not in [surface.type for surface in visible]
        assert any("Not Responding" in surface.title for surface in visible) == ("ANR dialog" in row["note"])


def test_refusals_are_those_of_the_labels(corpus):
    for row in labels(corpus, "install_failed", "start_failed"):
        assert row["root_cause"] in replies.refusal(as_text((corpus / row["file"]).read_bytes(), "replace"))
