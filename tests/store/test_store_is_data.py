"""No record or link leads out of a store."""

import dataclasses
import json
import os
import shutil
from datetime import UTC, datetime

import pytest

from droidsweep.apk.load import load_app
from droidsweep.base.errors import BadInput
from droidsweep.cli.demo import sample_file
from droidsweep.store.durable import Damaged
from droidsweep.store.records import Decision
from droidsweep.store.store import Store
from tests.support.sweeps import fake_sweep, query


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    return fake_sweep(tmp_path_factory.mktemp("original") / "store", budget="30ev", techniques="ape").store_root


@pytest.fixture
def root(original, tmp_path):
    return shutil.copytree(original, tmp_path / "store")


@pytest.mark.parametrize("path", ["../../../../outside", "/outside", "..\\outside"])
@pytest.mark.parametrize(
    ("file", "change"),
    [
        ("sweep.json", lambda record, path: record["app"].update(apks=[path])),
        ("exploration.1/seal.json", lambda record, path: record["files"][0].update(path=path)),
        ("exploration.1/seal.json", lambda record, path: record.update(units=[path])),
        ("exploration.1/commits/w0u0000.json", lambda record, path: record.update(attachments={path: "run.json"})),
        ("exploration.1/commits/w0u0000.json", lambda record, path: record.update(attachments={"flow": path})),
    ],
)
def test_a_record_that_names_a_path_outside_is_refused(root, file, change, path):
    stored = Store(root).sweep().folder / file
    change(record := json.loads(stored.read_text()), path)
    stored.write_text(json.dumps(record))
    with pytest.raises(Damaged, match="is damaged"):
        query(root, "FROM attempts")


@pytest.mark.parametrize(
    "place",
    ["import.lock", "trash", "triage", "apks/x", "sweeps/x", "{}/report", "{}/mapping.txt", "{}/exploration.1/x"],
)
def test_a_link_is_refused(root, tmp_path, place):
    (root / place.format(Store(root).sweep().folder)).symlink_to(tmp_path)
    with pytest.raises(Damaged, match="is a link"):
        Store(root).sweeps()


def test_a_row_cannot_name_a_file_outside(root):
    sweep = Store(root).sweep()
    assert sweep.file("sweep.json").is_file()
    for path in "../../../outside.yaml", root.parent / "outside.yaml":
        with pytest.raises(Damaged, match="outside the store"):
            sweep.file(path)


def test_a_swapped_apk_does_not_run_under_the_builds_digest(root):
    Store(root).sweep().build.apks[0].write_text("another app")
    with pytest.raises(Damaged, match="is not the build"):
        Store(root).sweep().build  # noqa: B018


def test_a_record_cannot_name_another_app_to_be_wiped(tmp_path):
    app = dataclasses.replace(load_app(sample_file("sample.apk")), package="com.example.bank")
    with pytest.raises(Damaged, match="is not the build"):
        Store(tmp_path).add_sweep(app, "main", [], {}).build  # noqa: B018


def test_triage_of_a_store_that_cannot_be_written_gives_the_remedy(root, monkeypatch):
    def refuse(*_):
        raise OSError(30, "Read-only file system")

    monkeypatch.setattr(os, "link", refuse)
    with pytest.raises(BadInput, match="Read-only file system; give --store a writable folder"):
        Store(root).decide(Decision(sweep="s", package="p", finding="f", decision="bug", decided=datetime.now(UTC)))
