import zipfile
from functools import partial

import pytest
from typer.testing import CliRunner

from droidsweep.cli.app import app
from droidsweep.history.outcome import outcome_of
from droidsweep.report import write_reports
from tests.support.fake_app import ScriptedApp
from tests.support.nights import BuildsDevice
from tests.support.sweeps import fake_sweep, new_sweep
from tests.support.trees import button, checkbox, column, node

BUILDS = {"1": {"words": ""}, "2": {"words": ""}, "gone": {"words": None}, "fixed": {"words": "Share"}}


class Gallery(ScriptedApp):
    """Its second screen has a share icon, whose description is `words`. With None, it has no such icon."""

    def __init__(self, data, *, words):
        super().__init__(data)
        self.words = words

    def render(self):
        if self.stack[-1] == "MainActivity":
            picture = node("ImageView", id="logo")  # it takes no taps, so it needs no label
            return column(
                picture, checkbox("", id="all"), button("Open", on_tap=partial(self.stack.append, "EditActivity"))
            )
        share = node("ImageButton", id="share", description=self.words or "", on_tap=self.menu)
        return column(button("Close", on_tap=self.back), *[share] * (self.words is not None))


def sweep(root, version, techniques="ape,labels"):
    return fake_sweep(
        root, lambda _: BuildsDevice(BUILDS, Gallery), version=version, budget="120ev", techniques=techniques
    )


def test_it_is_replayed_shortened_drawn_exported_and_rechecked(tmp_path):
    root = tmp_path / "store"
    first = sweep(root, "1")
    (found,) = outcome_of(first).listed
    assert found["title"] == "The tap target #share in EditActivity has no label"
    assert [found[key] for key in ("verdict", "severity", "steps", "hits")] == ["verified", "minor", 1, 3]
    assert outcome_of(first).exit_status == 0
    assert write_reports(first).read_text().count('class="mark"') == 2  # the tap, and then the icon

    pack = tmp_path / "bug.zip"
    CliRunner().invoke(app, ["export", found["finding"], "--out", str(pack), "--store", str(root)])
    assert "id: share" in zipfile.ZipFile(pack).read("bug/flow.yaml").decode()

    later = [outcome_of(sweep(root, version, "ape")).listed[0]["novelty"] for version in ("2", "gone", "fixed")]
    assert later == ["known", "not-checked", "fixed"]


def test_one_that_the_baseline_has_too_is_known(tmp_path):
    sweep(tmp_path / "store", "1", "ape")
    (found,) = outcome_of(sweep(tmp_path / "store", "2")).listed
    assert (found["novelty"], found["baseline_hits"]) == ("known", 1)


@pytest.mark.parametrize(("techniques", "runs"), [(None, False), ("ape,labels", True)])
def test_it_runs_only_if_it_is_named(tmp_path, techniques, runs):
    assert ("labels" in new_sweep(tmp_path / "store", techniques=techniques).record.stages) is runs


def test_alone_it_is_no_pass(tmp_path):
    assert "--techniques ape,labels" in outcome_of(sweep(tmp_path / "store", "1", "labels")).problems[0]
