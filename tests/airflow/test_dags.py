import itertools
import os
import runpy

import pytest

from droidsweep.airflow.nightly import load_nightly, newest_apk
from droidsweep.base.errors import BadInput
from droidsweep.runner.registry import PIPELINE
from tests.support.command import ROOT

NIGHTLY = """
store = "log"
host = [{queue = "near", slots = 3}, {queue = "far"}, {queue = "rack", device = "adb", slots = 4}]
app = [{name = "notes", apk = "builds/*.apk"}, {name = "maps", apk = "maps.apk", device = "adb"}]
"""


def write(tmp_path, text):
    (tmp_path / "nightly.toml").write_text(text)
    return tmp_path / "nightly.toml"


@pytest.fixture
def dags(tmp_path, monkeypatch):
    monkeypatch.setenv("DROIDSWEEP_NIGHTLY", str(write(tmp_path, NIGHTLY)))
    defined = runpy.run_path(str(ROOT / "dags" / "droidsweep_dags.py"))
    return {name: dag for name, dag in defined.items() if name.startswith("droidsweep_")}


def test_each_kind_of_device_has_its_dags(dags):
    purposes = ["nightly", "rerun", "rerun_adb", "sweep", "sweep_adb"]
    assert sorted(dags) == [f"droidsweep_{purpose}" for purpose in purposes]


def test_every_stage_is_a_group_and_only_device_work_takes_a_slot(dags):
    dag = dags["droidsweep_sweep"]
    for stage in PIPELINE:
        tasks = dag.task_group.children[stage.name].children.values()
        pooled = [(task.queue, task.pool) for task in tasks if task.pool != "default_pool"]
        on_device = [("near", "droidsweep_embedded"), ("far", "droidsweep_embedded")] * stage.waves
        assert pooled == (on_device if stage.needs_device else [])
        assert all(task.retries and task.execution_timeout for task in tasks)


def test_a_stage_ends_after_the_one_before_even_if_it_is_skipped(dags):
    for earlier, later in itertools.pairwise(PIPELINE):
        assert f"{earlier.name}.end" in dags["droidsweep_rerun"].get_task(f"{later.name}.end").upstream_task_ids


def test_an_app_runs_on_the_hosts_of_its_kind(dags):
    task = dags["droidsweep_nightly"].get_task("maps.exploration.work_0_rack")
    assert (task.queue, task.pool) == ("rack", "droidsweep_adb")


def test_paths_are_relative_to_the_file_and_the_newest_build_wins(tmp_path):
    (tmp_path / "builds").mkdir()
    for name, age in ("a.apk", 200), ("b.apk", 300), ("c.apk", 100):
        (tmp_path / "builds" / name).touch()
        os.utime(tmp_path / "builds" / name, (age, age))
    nightly = load_nightly(write(tmp_path, NIGHTLY))
    assert nightly.store == tmp_path / "log"
    assert newest_apk(nightly.app[0].apk).name == "b.apk"
    with pytest.raises(BadInput, match="no file matches"):
        newest_apk(nightly.app[1].apk)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('app = [{name = "a", apk = "a", budgt = "1m"}]', "did you mean 'budget'"),
        ('app = [{name = "a", apk = "a", budget = "1"}]', "not a budget"),
        ('app = [{name = "a", apk = "a", device = "adb"}]', "no host can sweep a"),
        ('app = [{name = "a", apk = "a"}, {name = "a", apk = "b"}]', "a is listed twice"),
        ('app = [{name = "my app", apk = "a"}]', "letters, digits, hyphens"),
        ('schedule = "at two"', "cron"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, text, message):
    with pytest.raises(BadInput, match=message):
        load_nightly(write(tmp_path, text))
