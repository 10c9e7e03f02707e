"""Genie's and Odin's stages, from exploration to the report, on the scripted device."""

from pathlib import Path

import pytest

from droidsweep.history.outcome import outcome_of
from droidsweep.report.files import page_of, reported
from droidsweep.runner import local
from droidsweep.runner.registry import STAGES
from tests.support.shelf_app import BUGS, ShelfApp
from tests.support.sweeps import Unwatched, fake_sweep, opener, query

pytestmark = pytest.mark.slow


def sweep_shelf(root, bugs=BUGS, **flags):
    return fake_sweep(root, opener(ShelfApp, bugs=bugs), **{"techniques": "genie,odin", "budget": "7000ev", **flags})


def no_device(settings):
    raise AssertionError("an offline stage opened a device")


@pytest.fixture(scope="module")
def swept(tmp_path_factory):
    root = tmp_path_factory.mktemp("shelf") / "store"
    return root, sweep_shelf(root)


def test_each_planted_bug_is_one_short_finding(swept):
    findings = outcome_of(swept[1]).listed
    endings = {finding["title"].partition(":")[0]: finding["technique"] for finding in findings}
    assert endings.keys() == {"Tap “OK” in MainActivity", "Tap “Save” in EditActivity", "Tap “Add” in MainActivity"}
    assert endings["Tap “Add” in MainActivity"] == "odin"
    assert [(f["kind"], f["verdict"], f["hits"]) for f in findings] == [("functional", "suspect", 3)] * 3
    assert {f["steps"] for f in findings} <= {4, 7}  # three more if it shows on an item that the run adds
    assert all("\n- assert" in Path(finding["flow"]).read_text() for finding in findings)


def test_the_twin_yields_nothing_though_a_counter_runs_on_screen(tmp_path):
    sweep = sweep_shelf(tmp_path / "store", bugs=())
    assert outcome_of(sweep).findings == []
    assert query(tmp_path / "store", "SELECT count(*) FROM mutant_runs WHERE result = 'replayed'")[0][0] > 50


def test_the_report_sets_the_two_runs_side_by_side(swept):
    with reported(swept[1]):
        pass
    page = Path(page_of(swept[1])).read_text()
    assert page.count('class="side usual"') == page.count('class="side deviant"') == 3
    assert "part of the cause" in page
    assert "histories</small>" in page


def test_calibration_raises_the_states_that_had_fewest_inputs(swept):
    fewest = "SELECT quantile_cont(generated, 0.25), quantile_cont(calibrated, 0.25) FROM balance"
    [(before, after)] = query(swept[0], fewest)
    assert after > before


def test_the_oracles_run_again_with_other_settings_and_no_device(tmp_path):
    root = tmp_path / "store"
    sweep = sweep_shelf(root, budget="4000ev")
    count = "SELECT count(*) FROM violations WHERE technique = ?"
    assert query(root, count, "genie") != [(0,)] != query(root, count, "odin")
    local.rerun(sweep, [STAGES["oracle"]], ["mask=item"], Unwatched(), no_device)
    local.rerun(sweep, [STAGES["clustering"]], ["threshold=3.999"], Unwatched(), no_device)
    assert query(root, count, "genie") == [(0,)] == query(root, count, "odin")


def test_a_seed_flow_leads_to_its_bug_which_a_later_build_clears(tmp_path):
    (tmp_path / "seed.yaml").write_text("appId: any\n---\n- launchApp\n- longPressOn: Beans\n- tapOn: OK\n")
    (tmp_path / "app.toml").write_text('[seed-generation]\nflows = ["seed.yaml"]\nseeds = 0\n')
    root, flags = tmp_path / "store", {"techniques": "genie", "budget": "1000ev", "config": tmp_path / "app.toml"}
    [finding] = outcome_of(sweep_shelf(root, **flags)).listed
    assert finding["title"] == "Tap “OK” in MainActivity: “Beans” is shown, and should not be"
    later = outcome_of(sweep_shelf(root, bugs=(), version="1.1", **flags)).findings
    assert [(each["finding"], each["novelty"]) for each in later] == [(finding["finding"], "fixed")]


def test_a_seeds_secret_is_hidden_in_every_stage(tmp_path, monkeypatch):
    monkeypatch.setenv("OWNER", "Beans")
    (tmp_path / "seed.yaml").write_text("appId: any\n---\n- launchApp\n- longPressOn: ${OWNER}\n- tapOn: OK\n")
    (tmp_path / "app.toml").write_text('[seed-generation]\nflows = ["seed.yaml"]\nseeds = 0\n')
    sweep_shelf(root := tmp_path / "store", techniques="genie", budget="400ev", config=tmp_path / "app.toml")
    assert query(root, "FROM widgets WHERE text LIKE '%Beans%'") == []
    assert query(root, "FROM mutant_runs WHERE result = 'replayed'")


def test_a_seed_that_may_not_run_leaves_the_sweep_incomplete(tmp_path):
    (tmp_path / "seed.yaml").write_text("appId: any\n---\n- launchApp\n- tapOn: Settings\n")
    (tmp_path / "app.toml").write_text('steering.avoid = "Settings"\nseed-generation.flows = ["seed.yaml"]\n')
    outcome = outcome_of(sweep_shelf(tmp_path / "store", budget="8ev", config=tmp_path / "app.toml"))
    assert ["seed.yaml" in problem for problem in outcome.problems] == [True]


def test_odins_model_reads_earlier_explorations_of_the_build_and_no_extension(tmp_path):
    root = tmp_path / "store"
    first, second = (sweep_shelf(root, techniques="odin", budget="600ev") for _ in range(2))
    mined = """
        SELECT DISTINCT t.sweep, t.stage FROM inputs AS i JOIN traces AS t USING (trace)
        WHERE i.sweep = ? AND on_target IS NULL"""
    assert set(query(root, mined, second.id)) == {(sweep.id, "weighted-exploration") for sweep in (first, second)}
