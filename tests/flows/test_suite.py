"""`droidsweep replay FOLDER`, and `sweep --flows`."""

import json
from pathlib import Path
from xml.etree import ElementTree

import pytest
from typer.testing import CliRunner

from droidsweep.base.errors import BadInput
from droidsweep.cli.app import app
from droidsweep.flows.workspace import read_workspace
from droidsweep.history.outcome import outcome_of
from tests.support.fake_app import Crash, ScriptedApp
from tests.support.fake_device import APP, FakeDevice
from tests.support.shop_app import Shops
from tests.support.sweeps import fake_sweep, opener, query
from tests.support.trees import button, column, field

ADD = "- launchApp\n- tapOn: Add\n- tapOn: Title\n- inputText: ${TITLE}\n- tapOn: Save"


@pytest.fixture
def suite(tmp_path, monkeypatch):
    """Writes a workspace. A flow is its commands, or its header and its commands."""
    monkeypatch.chdir(tmp_path)

    def write(flows, config=None):
        for name, flow in flows.items():
            header, commands = ("", flow) if isinstance(flow, str) else flow
            (path := Path("suite", f"{name}.yaml")).parent.mkdir(parents=True, exist_ok=True)
            path.write_text(f"appId: {APP.package}\n{header}\n---\n{commands}\n")
        if config:
            Path("suite/config.yaml").write_text(config)
        return Path("suite")

    return write


@pytest.fixture
def replay(monkeypatch):
    monkeypatch.setattr("droidsweep.runner.replay_plans.load_app", lambda _: APP)
    monkeypatch.setattr(
        "droidsweep.runner.replay_plans.prepare", lambda settings, _: settings.model_copy(update={"api": 35})
    )
    monkeypatch.setattr("droidsweep.device.embedded.device.EmbeddedDevice", lambda *_: FakeDevice())
    return lambda *words: CliRunner().invoke(app, ["replay", *words, "--apk", "app.apk", "--store", "store"])


def statuses(run):
    return {row["name"]: row["status"] for row in json.loads(run.stdout)["replays"]}


FLOWS = {"a": ("tags: [smoke]", "- back"), "b": ("tags: [smoke, slow]", "- back"), "x/c": "- back", "x/y/d": "- back"}


@pytest.mark.parametrize(
    ("config", "tags", "chosen"),
    [
        (None, (), "ab"),
        ("flows: ['**']", (), "abcd"),
        ("flows: ['x/*', '{a,z}.yaml']\nnotifications: {}", (), "ac"),
        ("flows: ['**', '!x/y/**', '![b-c].yaml']", (), "ac"),
        ("flows: '**'\nincludeTags: smoke", ([], ["slow"]), "a"),
        ("excludeTags: [slow]", (["smoke"], []), "a"),
        ("executionOrder: {flowsOrder: [b, gone, a]}", (), "ba"),
    ],
)
def test_which_flows_run(suite, config, tags, chosen):
    assert "".join(path.stem for path in read_workspace([suite(FLOWS, config)], *tags).flows) == chosen


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ("flows: [gone/*]", "there is no flow in suite"),
        ("flows: ['{a']", r"config\.yaml:1: `\{a` is no pattern"),
        ("includeTags: [none]", "no flow in suite is left"),
        ("\nexecutionOrder: {flowsOrder: [gone, a]}", r"config\.yaml:2: the first flow"),
        ("flows: [", "not valid YAML"),
    ],
)
def test_a_wrong_config_is_refused(suite, config, message):
    with pytest.raises(BadInput, match=message):
        read_workspace([suite(FLOWS, config)])


def test_every_flow_runs_and_junit_says_how(suite, replay):
    flows = {
        "adds": ("name: Adds <a> note\ntags: [smoke]", f"{ADD}\n- takeScreenshot: list"),
        "fails": "- evalScript: ${console.log('[[ATTACHMENT|x]]')}\n- assertVisible: ${TITLE}",
        "judged": "- assertWithAI: It looks fine",
        "lost": "- tapOn: Gone",
    }
    run = replay(str(suite(flows)), "-e", "TITLE=Quince")
    assert run.exit_code == 1 and "4 flows on fake API 35: 1 passed, 1 failed, 2 error" in run.stdout
    xml = Path("droidsweep-replay/junit.xml").read_text()
    cases = {case.get("name"): [child.tag for child in case] for case in ElementTree.fromstring(xml).iter("testcase")}
    assert cases == {
        "Adds <a> note": ["properties", "system-out"],
        "fails": ["failure", "system-out"],
        "judged": ["error"],
        "lost": ["error", "system-out"],
    }
    assert "Quince" not in xml + run.stdout and "[[ATTACHMENT|x]]" not in xml
    for name in "screenshots/list.png", "failures/2-fails.png":
        assert f"[[ATTACHMENT|droidsweep-replay/{name}]]" in xml and Path("droidsweep-replay", name).exists()


def test_ordered_flows_build_on_each_other_and_may_stop_at_a_failure(suite, replay):
    crash = "- openLink: notes://settings\n- tapOn: Sync\n- tapOn: Export"
    shown = "- launchApp\n- assertVisible: ${TITLE}"
    flows = {"add": ADD, "see": shown, "crash": crash, "late": "- back", "other": shown}
    config = "executionOrder: {continueOnFailure: false, flowsOrder: [add, see, crash, late]}"
    run = replay(str(suite(flows, config)), "-e", "TITLE=Quince", "--json")
    assert statuses(run) == {"add": "passed", "see": "passed", "crash": "failed", "late": "skipped", "other": "passed"}


def test_a_flow_that_does_not_parse_stops_the_suite_before_it_starts(suite, replay):
    run = replay(str(suite({"a": "- back", "b": "- back\n- tapon: x"})))
    assert "b.yaml:5: unknown command" in run.stderr and not Path("droidsweep-replay").exists()


class Vault(ScriptedApp):
    """Only the right code leads to the buttons, one of which crashes."""

    code = ""

    def render(self):
        if self.stack[-1] == "EditActivity":
            return column(button("Look", on_tap=lambda: None), button("Empty", on_tap=self.crash))
        return column(field(self.code, hint="Code", on_text=self.enter), button("Open", on_tap=self.open))

    def enter(self, text):
        self.code = text

    def open(self):
        self.stack += ["EditActivity"] * (self.code == "sesame 42")

    def crash(self):
        raise Crash("java.lang.IllegalStateException: empty", "EditActivity.empty")


def test_a_suite_seeds_exploration_and_genie(suite, tmp_path):
    folder = suite(
        {"open": "- tapOn: Code\n- inputText: sesame ${6 * 7}\n- tapOn: Open\n- tapOn: Look", "lost": "- tapOn: X"}
    )
    root = tmp_path / "store"
    outcome = outcome_of(fake_sweep(root, opener(Vault), flows=str(folder), techniques="ape,genie", budget="500ev"))
    assert [finding["exception"] for finding in outcome.listed] == ["java.lang.IllegalStateException"]
    assert any("lost.yaml did not pass" in note for note in outcome.notes)
    assert query(root, "SELECT parse_filename(source) FROM seeds WHERE source != 'random'") == [("open.yaml",)]


def test_a_suite_is_the_first_to_run_on_both_builds(suite, tmp_path, monkeypatch):
    shops, folder = Shops(tmp_path, monkeypatch), suite({"settings": "- tapOn: Settings\n- tapOn: Done"})
    shops.sweep(shops.build("2", rate=13), shops.build("1"), flows=str(folder), budget="150ev")
    assert query(tmp_path / "store", "SELECT count(*) FROM pairs JOIN flow_runs USING (trace)") == [(1,)]
