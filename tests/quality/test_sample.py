"""The product on the embedded device, as a newcomer meets it."""

import shutil

import pytest

from droidsweep.cli.demo import sample_file
from tests.support.command import as_json, droidsweep

pytestmark = pytest.mark.device


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    store = tmp_path_factory.mktemp("demo") / "store"
    return store, as_json("demo", "--store", store)  # it exits 0 only if it found every planted bug


def test_each_planted_crash_has_a_short_reproducer_that_replayed(demo):
    crashes = [finding for finding in demo[1]["findings"] if finding["verdict"] == "verified"]
    assert len(crashes) >= 3
    assert all((finding["hits"], finding["tries"]) == (3, 3) and finding["steps"] <= 8 for finding in crashes)


def test_a_reproducer_fails_on_its_build_and_passes_on_the_twin(demo):
    store, outcome = demo
    finding = next(row for row in outcome["findings"] if row["exception"] == "java.lang.NumberFormatException")
    replays = as_json("replay", finding["finding"], "--times", 2, "--store", store, status=1)["replays"]
    assert [replay["top_app_frame"] for replay in replays] == [finding["top_app_frame"]] * 2
    on_twin = droidsweep("replay", finding["flow"], "--apk", sample_file("sample-fixed.apk"), "--store", store)
    assert on_twin.returncode == 0, on_twin.stdout + on_twin.stderr


def test_the_sweep_stored_refinements_and_coverage(demo):
    store, outcome = demo
    assert as_json("sql", "SELECT count(*) AS n FROM refinements", "--store", store)[0]["n"] > 0
    coverage = {row["unit"]: row["reached"] / row["total"] for row in outcome["coverage"]}
    assert coverage["activity"] == 1
    assert 0.5 < coverage["method"] <= 1


def test_a_fixed_finding_replays_on_the_build_that_showed_it(demo, tmp_path):
    store = shutil.copytree(demo[0], tmp_path / "store")
    finding = next(row for row in demo[1]["findings"] if row["exception"] == "java.lang.NumberFormatException")
    droidsweep("sweep", sample_file("sample-fixed.apk"), "--budget", "600ev", "--techniques", "ape", "--store", store)
    assert "fixed" in droidsweep("findings", finding["finding"], "--store", store).stdout
    replayed = droidsweep("replay", finding["finding"], "--store", store)
    assert replayed.returncode == 1
    assert "Replaying on " in replayed.stderr


def test_a_store_can_be_named_through_a_link_and_a_parent(tmp_path):
    (tmp_path / "real" / "beside").mkdir(parents=True)
    (tmp_path / "link").symlink_to(tmp_path / "real")
    store = tmp_path / "link" / "beside" / ".." / "store"
    done = droidsweep("sweep", sample_file("sample-fixed.apk"), "--budget", "60ev", "--workers", 1, "--store", store)
    assert done.returncode == 0, done.stdout + done.stderr


def test_the_twin_yields_nothing(tmp_path):
    assert as_json("demo", "--fixed", "--store", tmp_path / "store")["findings"] == []
