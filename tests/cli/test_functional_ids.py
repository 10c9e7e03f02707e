"""Two functional bugs on one screen, through the command line."""

import dataclasses
import hashlib
import json
from functools import partial

import pytest
from typer.testing import CliRunner

from droidsweep.cli.app import app
from droidsweep.runner import devices
from droidsweep.techniques.contrast import identity
from tests.support.fake_app import ScriptedApp
from tests.support.fake_device import APP, FakeDevice
from tests.support.trees import button, column, label

pytestmark = pytest.mark.slow

CONFIG = """
budget = "300ev"
workers = 1
techniques = "genie"
seed-generation = {flows = ["seed.yaml"], seeds = 0}
"""


class Tally(ScriptedApp):
    """Two counts with no ids. A rebuilt screen loses those that are `forgotten`."""

    def __init__(self, data, forgotten):
        super().__init__(data)
        self.forgotten, self.counts = forgotten, {"Tea": 0, "Coffee": 0}

    def render(self):
        buttons = [button(f"More {name}", on_tap=partial(self.add, name)) for name in self.counts]
        return column(*buttons, *(label(f"{name}: {count}") for name, count in self.counts.items()))

    def add(self, name):
        self.counts[name] += 1

    def recreate(self):
        self.counts |= dict.fromkeys(self.forgotten, 0)


class TallyDevice(FakeDevice):
    """A build's version names the counts that it forgets."""

    def reset(self, app, env):
        self.script = partial(Tally, forgotten=app.version.split("-"))
        return super().reset(app, env)


class Team:
    def __init__(self, folder):
        self.folder = folder
        (folder / "app.toml").write_text(CONFIG)
        (folder / "seed.yaml").write_text("appId: any\n---\n- launchApp\n- tapOn: More Tea\n- tapOn: More Coffee\n")

    def run(self, *words):
        return CliRunner().invoke(app, [*map(str, words), "--store", str(self.folder / "store")])

    def sweep(self, *forgotten, seed=0):
        """The exit status, and each finding by the count that it loses."""
        apk = self.folder / f"{'-'.join(forgotten)}.apk"
        apk.write_text(apk.stem)
        flags = "--config", self.folder / "app.toml", "--fail-on", "suspect", "--seed", seed, "--json"
        status = self.run("sweep", apk, *flags).exit_code
        return status, self.findings()

    def findings(self):
        rows = json.loads(self.run("findings", "--all", "--json").stdout)
        found = {"Tea" if "Tea" in row["title"] else "Coffee": row for row in rows}
        assert len(found) == len(rows), [row["title"] for row in rows]
        return found

    def dismiss(self, finding):
        assert self.run("triage", finding["finding"], "not-a-bug").exit_code == 0


@pytest.fixture
def team(tmp_path, monkeypatch):
    def load_app(path):
        digest = hashlib.sha256(path.read_bytes()).hexdigest()
        return dataclasses.replace(APP, apks=(path,), version=path.stem, sha256=digest)

    monkeypatch.setattr("droidsweep.apk.load.load_app", load_app)
    monkeypatch.setattr("droidsweep.device.embedded.device.EmbeddedDevice", lambda *_: TallyDevice())
    monkeypatch.setattr(devices, "prepare", lambda settings, _: settings.model_copy(update={"api": 35}))
    return Team(tmp_path)


def ids(findings):
    return {name: row["finding"] for name, row in findings.items()}


def test_two_bugs_on_one_screen_have_two_ids_and_triage_of_one_leaves_the_other_failing(team):
    status, found = team.sweep("Tea", "Coffee")
    assert (status, len(set(ids(found).values())), {row["severity"] for row in found.values()}) == (1, 2, {"major"})
    team.dismiss(found["Tea"])
    status, again = team.sweep("Tea", "Coffee", seed=1)
    assert (status, ids(again), again["Coffee"]["triage"]) == (1, ids(found), None)


def test_a_finding_keeps_an_id_that_was_made_another_way_and_its_triage_hides_no_other_bug(team, monkeypatch):
    with monkeypatch.context() as earlier_release:
        earlier_release.setattr(identity, "finding_id", lambda _: "0123456789ab")
        team.dismiss(team.sweep("Tea")[1]["Tea"])
    assert team.run("rerun", "oracle", "--downstream").exit_code == 0
    assert ids(team.findings()) == {"Tea": "0123456789ab"}
    status, found = team.sweep("Tea", "Coffee")
    assert (status, found["Tea"]["finding"], found["Tea"]["triage"]) == (1, "0123456789ab", "not-a-bug")
    assert (found["Coffee"]["novelty"], found["Coffee"]["triage"]) == ("new", None)
