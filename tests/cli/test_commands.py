import csv
import io
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

from droidsweep.cli.app import app
from droidsweep.cli.demo import sample_file
from tests.support.command import ENVIRONMENT, droidsweep
from tests.support.fake_device import FakeDevice
from tests.support.sweeps import fake_sweep


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    root = tmp_path_factory.mktemp("commands") / "store"
    fake_sweep(root, budget="1500ev", techniques="ape")
    return root


def run(store, *words):
    return CliRunner().invoke(app, [*map(str, words), "--store", str(store)])


def test_help_imports_no_heavy_library():
    heavy = {"airflow", "androguard", "adbutils", "duckdb", "pyarrow", "pydantic", "sklearn"}
    script = "import sys, droidsweep.cli; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, env=ENVIRONMENT).stdout
    assert "typer" in loaded.split()
    assert heavy.isdisjoint(loaded.split())


def test_findings_lists_each_with_its_replay_count_and_flow(store):
    first, *_ = json.loads(run(store, "findings", "--json").stdout)
    assert "3 of 3 on" in run(store, "findings").stdout
    full = run(store, "findings", first["finding"][:6].upper()).stdout
    assert first["exception"] in full
    assert Path(first["flow"]).read_text().strip().splitlines()[-1] in full


def test_sql_formats_agree(store):
    query = "SELECT unit, reached, started, 1.5 AS half, [1] AS list FROM coverage JOIN sweeps USING (sweep)"
    [as_json] = json.loads(run(store, "sql", query, "--format", "json").stdout)
    [as_csv] = csv.DictReader(io.StringIO(run(store, "sql", query, "--format", "CSV").stdout))
    assert as_csv == {name: str(value) for name, value in as_json.items()}
    assert run(store, "sql", query).stdout.splitlines()[2].split()[:2] == ["activity", str(as_json["reached"])]
    assert json.loads(run(store, "sql", "SELECT 1 WHERE false", "--json").stdout) == []


def test_app_text_stays_text(store):
    assert run(store, "sql", "SELECT '=1+1' a, '-5' b", "--format", "csv").stdout == "a,b\n'=1+1,-5\n"
    assert "\\x1b[2J" in run(store, "sql", "SELECT chr(27) || '[2J'").stdout


def test_json_keeps_columns_of_one_name(store):
    [row] = json.loads(run(store, "sql", "SELECT 1 AS a, 2 AS a, 3 AS a_1", "--json").stdout)
    assert row == {"a": 1, "a_2": 2, "a_1": 3}


def test_a_run_can_be_named_by_the_start_of_its_id(store):
    [row] = json.loads(run(store, "sql", "SELECT run FROM runs WHERE stage = 'exploration'", "--json").stdout)
    assert run(store, "sql", "FROM traces", "--run", row["run"][:7]).exit_code == 0


@pytest.mark.parametrize("command", ["gc", "triage"])
def test_a_mistyped_store_does_not_read_as_an_empty_one(tmp_path, command):
    result = run(tmp_path / "mistyped", command)
    assert result.exit_code == 2
    assert "there is no store" in result.stderr


def test_a_rerun_needs_none_of_the_files_that_its_config_named(tmp_path, monkeypatch):
    (hints := tmp_path / "hints.txt").write_text("")
    (config := tmp_path / "droidsweep.toml").write_text('[steering]\nhints = "hints.txt"')
    sweep = fake_sweep(tmp_path / "store", budget="100ev", techniques="ape", api=35, config=config)
    hints.unlink()
    monkeypatch.setattr("droidsweep.runner.devices.prepare", lambda settings, _: settings)
    monkeypatch.setattr("droidsweep.device.embedded.device.EmbeddedDevice", lambda *_: FakeDevice())
    assert run(tmp_path / "store", "rerun", "exploration").exit_code == 0
    assert sweep.current()["exploration"].record.generation == 2


def test_rerun_needs_no_java(store):
    states = "SELECT state, trees FROM states ORDER BY 1"
    before = run(store, "sql", states, "--json").stdout
    done = droidsweep("rerun", "model-mining", "--json", "--store", store, PATH=os.devnull, JAVA_HOME="")
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout)["runs"][0]["generation"] == 2
    assert run(store, "sql", states, "--json").stdout == before != "[]\n"


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["sql", "selec 1"], "syntax error"),
        (["sql", "from stepz"], "steps"),
        (["sql", " "], "empty"),
        (["sql", "from steps", "--run", "nope"], "no run starts with 'nope'"),
        (["rerun", "model-minig"], "did you mean 'model-mining'"),
        (["rerun", "model-mining", "--set", "adaptiv=false"], "did you mean 'adaptive'"),
        (["rerun", "model-mining", "--sweep", "1999"], "no sweep starts"),
        (["findings", "zzz"], "no finding"),
        (["triage", "", "not-a-bug"], "empty"),
        (["replay", "missing.yaml"], "missing.yaml"),
        (["sweep", "missing.apk"], "missing.apk"),
        (["sweep", __file__], "APK"),
        (["sweep", sample_file("sample.apk"), "--budget", "10"], "not a budget"),
        (["sweep", sample_file("sample.apk"), "--device", "phone"], "phone"),
        (["sweep", sample_file("sample.apk"), "--api", "7"], "API"),
        (["sweep", sample_file("sample.apk"), "--fail-on", ""], "name verdicts, or none"),
        (["sweep", sample_file("sample.apk"), "--resume"], "no unfinished sweep"),
    ],
)
def test_bad_input_gets_one_line_and_leaves_the_store_alone(store, words, cause):
    before = sorted(store.rglob("*"))
    result = run(store, *words)
    assert (result.exit_code, result.stdout) == (2, "")
    [line] = result.stderr.splitlines()
    assert cause in line
    assert sorted(store.rglob("*")) == before


def test_a_missing_jdk_is_named_before_the_store_is_made(tmp_path):
    done = droidsweep("sweep", sample_file("sample.apk"), "--store", tmp_path / "s", PATH=os.devnull, JAVA_HOME="")
    assert done.returncode == 2
    [line] = done.stderr.splitlines()
    assert "JDK" in line
    assert not (tmp_path / "s").exists()
