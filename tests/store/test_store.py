import shutil

import pytest

from droidsweep.base.errors import BadInput
from droidsweep.store.store import Store
from tests.support.sweeps import fake_sweep, new_sweep, query

CONTRACT = {
    "sweeps": "sweep package version apk_sha256 channel started status",
    "runs": "sweep run stage generation params status stale",
    "traces": "sweep trace stage device end_reason",
    "steps": "sweep trace seq action activity tree_before tree_after settled duration_ms",
    "widgets": "tree position parent class resource_id text description",
    "failures": "sweep trace seq kind exception top_app_frame raw",
    "findings": "sweep finding technique kind verdict novelty title exception top_app_frame hits tries steps flow",
    "coverage": "sweep unit reached total",
}


@pytest.mark.parametrize("view", CONTRACT)
def test_views_have_their_documented_columns_even_in_an_empty_store(tmp_path, view):
    columns = {row[0] for row in query(tmp_path / "store", f"DESCRIBE {view}")}
    assert columns >= set(CONTRACT[view].split())
    assert not (tmp_path / "store").exists()


def test_trees_are_shown_once_across_sweeps(tmp_path):
    root = tmp_path / "store"
    fake_sweep(root, budget="100ev")
    fake_sweep(root, budget="100ev")
    [(rows, distinct)] = query(root, "SELECT count(*), count(DISTINCT (tree, position)) FROM widgets")
    assert rows == distinct > 0
    assert query(root, "SELECT tree_after FROM steps EXCEPT SELECT tree FROM widgets") in ([], [(None,)])


@pytest.mark.parametrize("name", ["it's here", "stage=x", "a[1]*?", "größe"])
def test_a_store_opens_after_a_move_to_any_folder(tmp_path, name):
    fake_sweep(tmp_path / "store", budget="100ev")
    before = query(tmp_path / "store", "SELECT trace, stage, steps FROM traces ORDER BY 1")
    shutil.move(tmp_path / "store", tmp_path / name)
    assert query(tmp_path / name, "SELECT trace, stage, steps FROM traces ORDER BY 1") == before != []
    assert Store(tmp_path / name).sweep().app.apks[0].is_file()


def test_a_store_from_a_newer_version_is_refused(tmp_path):
    (tmp_path / "store.json").write_text('{"format": 99}')
    with pytest.raises(BadInput, match="newer droidsweep"):
        Store(tmp_path)


def test_a_sweep_runs_while_its_driver_lives(tmp_path):
    sweep = new_sweep(tmp_path / "store")
    with sweep.driven():
        assert sweep.status == "running"
    assert sweep.status == "partial"
