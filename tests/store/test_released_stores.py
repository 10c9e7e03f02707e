"""Every store in data/stores was made by an earlier version, and must open whole in this one."""

import json
import tarfile

import pytest

from droidsweep import connect
from droidsweep.report import write_reports
from droidsweep.store.store import Store
from tests.support.command import ROOT, as_json
from tests.support.sweeps import fake_sweep, query

pytestmark = pytest.mark.slow

ARCHIVES = sorted((ROOT / "data" / "stores").glob("*.tar.xz"))


def unpack(path, folder):
    with tarfile.open(path) as archive:
        archive.extractall(folder, filter="data")
    return folder / "store", json.loads((folder / "contents.json").read_text())


@pytest.fixture(params=ARCHIVES, ids=lambda path: path.name)
def released(request, tmp_path):
    return unpack(request.param, tmp_path)


def test_there_is_one():
    assert ARCHIVES


def test_each_view_has_its_columns_and_rows(released):
    store, contents = released
    connection = connect(store)
    for view, (columns, rows) in contents["views"].items():
        named = ", ".join(f'"{column}"' for column in columns)
        assert connection.sql(f"SELECT count(*) FROM (SELECT {named} FROM {view})").fetchall() == [(rows,)], view


def test_its_findings_read_the_same_and_its_stages_run_again(released):
    store, contents = released
    sql = "SELECT sweep, finding, novelty, verdict, title FROM findings ORDER BY ALL"
    assert [list(row) for row in connect(store).sql(sql).fetchall()] == contents["findings"]
    for stage in "model-mining", "oracle", "clustering":
        assert as_json("rerun", stage, "--store", store)["runs"][0]["status"] == "complete"


def test_the_queries_of_its_manual_give_the_same_answers(tmp_path):
    store, contents = unpack(ROOT / "data" / "stores" / "format-1-870eb5a.tar.xz", tmp_path)
    connection = connect(store)
    assert len(contents["answers"]) == 11 and all(contents["answers"].values())
    for sql, answer in contents["answers"].items():
        rows = (json.dumps(row, default=str) for row in connection.sql(sql).fetchall())
        assert sorted(rows) == sorted(map(json.dumps, answer)), sql


def test_its_triage_still_holds_and_its_reports_are_written(released):
    store, _ = released
    (decision,) = as_json("triage", "--store", store)
    assert as_json("findings", decision["finding"], "--store", store)["triage"] == decision["decision"]
    assert all(write_reports(sweep).is_file() for sweep in Store(store).sweeps())


def test_a_new_sweep_takes_over_its_history_and_model(released):
    store, _ = released
    sweep = fake_sweep(store, version="9.0", budget="300ev", techniques="ape")
    assert not sweep.problems()
    assert query(store, "SELECT count(*) > 0 FROM backlog WHERE sweep = ?", sweep.id) == [(True,)]
    assert sweep.latest("exploration").wave(0).units[0].task["snapshot"]
