"""Whole sweeps through the real adb server."""

import contextlib
import itertools
import json
import multiprocessing
import threading
import tomllib
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import pytest

from droidsweep.airflow import work
from droidsweep.cli.demo import sample_file
from droidsweep.device.embedded.device import EmbeddedDevice
from droidsweep.device.embedded.sandbox import Confinement
from droidsweep.device.settings import Adb
from droidsweep.history.outcome import outcome_of, replayed
from droidsweep.pipeline.settings import Settings
from droidsweep.runner import devices, local
from droidsweep.store.store import Store
from tests.rig.phone import SETTINGS
from tests.support.command import droidsweep
from tests.support.fake_app import Crash, NotesApp, ScriptedApp
from tests.support.fake_device import FakeDevice
from tests.support.shop_app import Shops
from tests.support.sweeps import Unwatched, opener, query
from tests.support.trees import button, column

pytestmark = pytest.mark.slow


def sweep_over_adb(root, app, *, budget="200ev", **adb):
    settings = Settings(device="adb", budget=budget, techniques="ape", adb=Adb(quiet=0, **adb))
    sweep = local.create_sweep(Store(root), app, devices.prepare(settings, app))
    local.run_sweep(sweep, Unwatched())
    return outcome_of(sweep)


def after_taps(phone, faults):
    """`faults` maps the number of a tap to what happens right after it."""
    taps = itertools.count(1)
    phone.on_call = lambda method: method == "click" and faults.get(next(taps), str)() and None


def test_two_devices_finish_while_one_is_cut_off_hangs_and_returns(rig, app, tmp_path):
    steady, shaky = (rig.add(FakeDevice(partial(NotesApp, fixed=True)), app) for _ in range(2))
    recovered = threading.Event()

    def outage(fault, seconds):
        fault()
        threading.Timer(seconds, shaky.cable.come_back).start()

    faults = {3: partial(outage, shaky.cable.cut_off, 1), 6: partial(outage, shaky.cable.hang, 7), 9: recovered.set}
    after_taps(shaky, faults)
    # The steady one dawdles until then, or it would finish the sweep alone.
    steady.on_call = lambda method: method == "click" and recovered.wait(1) and None
    root = tmp_path / "store"
    outcome = sweep_over_adb(root, app, timeout=5)

    assert (outcome.exit_status, outcome.findings, query(root, "FROM failures")) == (0, [], [])
    errors = [error for (error,) in query(root, "SELECT error FROM attempts WHERE error IS NOT NULL ORDER BY started")]
    assert [("cannot be reached" in error, "no answer" in error) for error in errors] == [(True, False), (False, True)]
    assert all(shaky.serial in error for error in errors)
    planned = [unit.name for wave in outcome.sweep.current()["exploration"].waves() for unit in wave.units]
    done = query(root, "SELECT DISTINCT unit, serial FROM traces WHERE stage = 'exploration'")
    assert Counter(unit for unit, _ in done) == Counter(planned)
    assert {serial for _, serial in done} == {steady.serial, shaky.serial}
    assert query(root, "SELECT count(*) - count(DISTINCT (trace, seq)) FROM steps") == [(0,)]
    assert any("no approximate actions" in note for note in outcome.notes)


def test_the_unit_of_a_device_that_stays_lost_goes_to_the_other(rig, app, tmp_path):
    steady, doomed = (rig.add(FakeDevice(partial(NotesApp, fixed=True)), app) for _ in range(2))
    lost = threading.Event()
    after_taps(doomed, {2: lambda: (doomed.cable.cut_off(), lost.set())})
    after_taps(steady, {1: partial(lost.wait, 30)})
    assert sweep_over_adb(tmp_path / "store", app, budget="120ev").exit_status == 0
    [(unit,)] = query(tmp_path / "store", "SELECT unit FROM attempts WHERE error IS NOT NULL")
    assert query(tmp_path / "store", "SELECT DISTINCT serial FROM traces WHERE unit = ?", unit) == [(steady.serial,)]


def test_with_all_devices_gone_the_sweep_is_incomplete(rig, app, tmp_path):
    for phone in [rig.add(FakeDevice(), app) for _ in range(2)]:
        after_taps(phone, {2: phone.cable.cut_off})
    outcome = sweep_over_adb(tmp_path / "store", app, patience=1)
    assert (outcome.exit_status, outcome.findings) == (3, [])
    assert any("no device is left" in problem for problem in outcome.problems)


def test_two_airflow_tasks_share_one_device_in_turn(phone, app, tmp_path):
    settings = Settings(device="adb", budget="150ev", techniques="ape", workers=2, adb=Adb(quiet=0))
    sweep = local.create_sweep(Store(tmp_path / "store"), app, settings)
    ticket = {"store": str(sweep.store_root), "sweep": sweep.id, "generations": {"exploration": 1}, "assignments": {}}
    ticket["granted"] = sweep.granted
    assert work.plan(ticket, "exploration", 0)
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as tasks:
        for task in [tasks.submit(work.work, ticket, "exploration", 0, shard) for shard in range(2)]:
            task.result()
    run = sweep.latest("exploration")
    first, second = sorted((commit.attempt for commit in run.commits().values()), key=lambda each: each.started)
    assert (second.started - first.started).total_seconds() > first.seconds - 0.1
    assert (run.failed_attempts(), phone.settings) == ([], SETTINGS)


class Buttons(ScriptedApp):
    """Each button throws what `throws` says; one that it does not name is not there."""

    def __init__(self, data, throws):
        super().__init__(data)
        self.throws = throws

    def render(self):
        return column(*(button(name, id=name, on_tap=partial(self.press, name)) for name in self.throws))

    def press(self, name):
        if thrown := self.throws[name]:
            raise Crash(thrown, f"MainActivity.{name}")


def test_confirmation_on_a_second_device_shows_in_the_findings(rig, app, tmp_path):
    bug = "java.lang.IllegalStateException: no"
    here = {"both": bug, "first": bug, "absent": bug}
    rig.add(FakeDevice(partial(Buttons, throws={"both": bug, "first": None})), app)
    settings = Settings(confirm_on="adb", budget="100ev", techniques="ape", workers=1, adb=Adb(quiet=0))
    sweep = local.create_sweep(Store(tmp_path / "store"), app, settings)
    local.run_sweep(sweep, Unwatched(), opener(Buttons, throws=here))
    outcome = outcome_of(sweep)
    rows = {row["top_app_frame"].rpartition(".")[2]: row for row in outcome.findings}
    assert {name: (row["verdict"], row["confirmed_hits"]) for name, row in rows.items()} == {
        "both": ("verified", 3),
        "first": ("likely-bug", 0),
        "absent": ("verified", 0),
    }
    assert replayed(rows["both"]).endswith("on fake API 35; 3 of 3 on adb API 35")
    assert any(f"{rows['absent']['finding']} did not replay to its end on adb" in note for note in outcome.notes)


def test_two_builds_are_compared_and_upgraded_over_adb(rig, tmp_path, monkeypatch):
    shops = Shops(tmp_path, monkeypatch)
    old = shops.build("1.0", random_tip=True)
    new = shops.build("2.0", random_tip=True, add="New", schema=2, migration="crashes")
    rig.add(shops.device(), shops.load(old), shops.load(new))
    (config := tmp_path / "quick.toml").write_text("[adb]\nquiet = 0")
    sweep = shops.sweep(new, old, config=config, device="adb", techniques="diff,upgrade", budget="200ev")
    found = {(row["kind"], row["device"]): row["title"] for row in outcome_of(sweep).listed}
    assert found.keys() == {("changed", "adb API 35"), ("crash", "adb API 35")}
    assert "“New” instead of “Add”" in found["changed", "adb API 35"]


@pytest.mark.device
def test_a_sweep_of_the_sample_app_finds_its_planted_crashes(rig, tmp_path):
    (tmp_path / "quick.toml").write_text("[adb]\nquiet = 0\ntimeout = 300\nsettle = 60")
    flags = "--techniques", "ape", "--budget", "2500ev", "--config", tmp_path / "quick.toml"
    with contextlib.closing(EmbeddedDevice(35, Confinement((), False))) as embedded:
        rig.add(embedded)
        done = droidsweep(
            "sweep", sample_file("sample.apk"), "--device", "adb", *flags, "--store", tmp_path / "store", "--json",
            **rig.server.variables,
        )  # fmt: skip
    assert done.returncode == 1, done.stdout + done.stderr
    findings = json.loads(done.stdout)["findings"]
    bugs = tomllib.loads(sample_file("planted.toml").read_text())["bug"]
    planted = {(bug["exception"], bug["method"]) for bug in bugs if bug["technique"] == "ape"}
    assert {(finding["exception"], finding["top_app_frame"]) for finding in findings} >= planted
    assert {(finding["verdict"], finding["device"]) for finding in findings} == {("verified", "adb API 35")}
