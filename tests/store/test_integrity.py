import os
import shutil

import pytest

from droidsweep.store.durable import Damaged
from droidsweep.store.log import Log
from tests.store.test_run import commit, names, run  # noqa: F401
from tests.support.command import droidsweep

NAMES = [os.urandom(16).hex() for _ in range(4000)]


@pytest.fixture
def filled(run):  # noqa: F811
    commit(run, "w0u0000", *NAMES[:2000])
    commit(run, "w0u0001", *NAMES[2000:])
    return run


def zero(path):
    with path.open("r+b") as file:
        file.seek(path.stat().st_size // 3)
        file.write(bytes(8000))


def unit_file(run):  # noqa: F811
    return run.folder / run.commits()["w0u0000"].files[0].path


def test_zeros_inside_a_sealed_file_are_named_and_its_rows_come_from_the_units(filled, capsys):
    path = filled.folder / filled.close().files[0].path
    zero(path)
    assert (names(filled), Log([filled]).damage) == (NAMES, [])
    [line] = capsys.readouterr().err.splitlines()
    assert f"{path} is damaged" in line


@pytest.mark.parametrize("harm", ["zeros", "lost commit"])
def test_with_no_whole_copy_the_rows_are_said_to_be_lost(filled, harm):
    path = filled.folder / filled.close().files[0].path
    zero(path)
    if harm == "zeros":
        zero(unit_file(filled))
    else:
        (filled.folder / "commits/w0u0000.json").unlink()
    assert Log([filled]).damage == [f"{path} is damaged or missing, and its 4000 rows are lost"]


def test_a_damaged_unit_is_not_sealed_in(filled):
    zero(path := unit_file(filled))
    with pytest.raises(Damaged, match=path.parent.name):
        filled.close()


@pytest.mark.parametrize("linked", ["file", "folder"])
def test_a_link_that_leads_out_of_the_store_is_not_followed(filled, tmp_path, linked):
    path = unit_file(filled) if linked == "file" else unit_file(filled).parent
    path.symlink_to(shutil.move(path, tmp_path / "store-outside"))
    assert (names(filled), len(Log([filled]).damage)) == (NAMES[2000:], 1)


def test_a_file_in_place_of_a_folder_is_damage(filled):
    shutil.rmtree(folder := unit_file(filled).parent)
    folder.touch()
    assert (names(filled), len(Log([filled]).damage)) == (NAMES[2000:], 1)


def test_no_extension_is_loaded_or_fetched_unasked():
    settings = "SELECT current_setting('autoload_known_extensions') OR current_setting('autoinstall_known_extensions')"
    assert Log().column(settings) == [False]


def test_a_csv_header_stays_text(tmp_path):
    query = "PIVOT (SELECT '=1+1' AS text, 2 AS n) ON text USING first(n)"
    assert droidsweep("sql", query, "--format", "csv", "--store", tmp_path).stdout == "'=1+1\n2\n"
