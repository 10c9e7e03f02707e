"""A team's week, through the command line and through the functions that Airflow's tasks call."""

import dataclasses
import hashlib
import json
import shutil
import zipfile

import pytest
from typer.testing import CliRunner

from droidsweep.airflow import work
from droidsweep.airflow.nightly import Nightly, NightlyApp
from droidsweep.cli.app import app
from droidsweep.cli.demo import sample_file
from droidsweep.history.outcome import outcome_of
from droidsweep.runner import devices, replay_plans
from droidsweep.runner.registry import STAGES
from droidsweep.store.store import Store
from tests.support.command import as_json
from tests.support.fake_device import APP
from tests.support.nights import BuildsDevice, standings

pytestmark = pytest.mark.slow

OLD, ADDED, LATE = "Main.save", "Main.sync", "Main.share"
BUILDS = {
    "monday": {"Save": OLD, "Sync": None, "Help": None},
    "push-1": {"Save": OLD, "Sync": ADDED, "Help": None},
    "push-2": {"Save": OLD, "Sync": ADDED, "Help": None},
    "push-3": {"Save": OLD, "Sync": None, "Help": None},
    "other": {"Save": OLD, "Sync": None, "Help": None},
    "thursday": {"Save": OLD, "Sync": None, "Share": LATE},
    "friday": {"Save": OLD, "Sync": None, "Share": LATE},
}
WEEK = [  # the build, its channel, more of its config, and the exit status and findings that it must get
    ("monday", "main", "", 1, {OLD: "new"}),
    ("monday", "main", "", 1, {OLD: "new"}),
    ("push-1", "feature", "", 1, {OLD: "known", ADDED: "new"}),
    ("push-2", "feature", "", 1, {OLD: "known", ADDED: "new"}),
    ("push-3", "feature", "", 0, {OLD: "known", ADDED: "fixed"}),
    ("other", "second", "", 0, {OLD: "known"}),
    ("thursday", "main", 'steering.avoid = ["Share"]', 0, {OLD: "known"}),
    ("friday", "main", "", 0, {OLD: "known", LATE: "known"}),
    ("friday", "main", "", 0, {OLD: "known", LATE: "known"}),
]


@pytest.fixture
def fake_builds(monkeypatch):
    """An APK is a file that holds the name of a build, and the embedded device is the fake one."""

    def load_app(path):
        digest = hashlib.sha256(path.read_bytes()).hexdigest()
        return dataclasses.replace(APP, apks=(path,), version=path.read_text(), sha256=digest)

    builds = {version: {"buttons": buttons} for version, buttons in BUILDS.items()}
    monkeypatch.setattr("droidsweep.apk.load.load_app", load_app)
    monkeypatch.setattr("droidsweep.device.embedded.device.EmbeddedDevice", lambda *_: BuildsDevice(builds))
    for module in devices, replay_plans:
        monkeypatch.setattr(module, "prepare", lambda settings, _: settings.model_copy(update={"api": 35}))
    monkeypatch.setattr(devices, "warm_up", lambda *_: None)


def by_command_line(store, apk, config, channel):
    words = ["sweep", apk, "--config", config, "--channel", channel, "--store", store, "--json"]
    result = CliRunner().invoke(app, list(map(str, words)))
    assert json.loads(result.stdout)["exit_status"] == result.exit_code
    return result.exit_code


def by_airflow(store, apk, config, channel):
    entry = NightlyApp(name="notes", apk=str(apk), config=config, channel=channel)
    ticket = work.start_sweep(Nightly(store=store), entry, "embedded")
    for stage in ticket["generations"]:
        for wave in range(STAGES[stage].waves):
            if work.plan(ticket, stage, wave):
                work.work(ticket, stage, wave)
        work.seal(ticket, stage)
    work.finish(ticket)
    return outcome_of(Store(store).sweep()).exit_status


@pytest.mark.parametrize("drive", [by_command_line, by_airflow])
def test_a_verdict_depends_on_the_build_and_its_baseline_alone(drive, fake_builds, tmp_path):
    store, apk, config = tmp_path / "store", tmp_path / "app.apk", tmp_path / "app.toml"
    for build, channel, more, status, findings in WEEK:
        apk.write_text(build)
        config.write_text(f'budget = "60ev"\nworkers = 1\ntechniques = "ape"\n{more}')
        assert (drive(store, apk, config, channel), standings(Store(store).sweep())) == (status, findings), build


@pytest.mark.device
def test_a_real_crash_is_known_if_the_baseline_has_it_and_new_if_not(tmp_path):
    yesterday = shutil.copyfile(sample_file("sample.apk"), tmp_path / "yesterday.apk")
    with zipfile.ZipFile(yesterday, "a") as archive:
        archive.comment = b"other bytes, same code"
    common = "--techniques", "ape", "--workers", 1, "--seed", 3, "--store", tmp_path / "store"
    assert as_json("sweep", yesterday, "--budget", "20ev", *common)["findings"] == []
    late = as_json("sweep", sample_file("sample.apk"), "--budget", "200ev", *common)["findings"]
    assert late and {(finding["novelty"], finding["baseline_hits"]) for finding in late} == {("known", 1)}
    as_json("sweep", sample_file("sample-fixed.apk"), "--budget", "20ev", "--channel", "clean", *common)
    again = as_json("sweep", sample_file("sample.apk"), "--budget", "60ev", "--base", "clean", *common, status=1)
    assert {(finding["novelty"], finding["baseline_hits"]) for finding in again["findings"]} == {("regressed", 0)}
