import re
import zipfile
from functools import partial
from pathlib import Path

import pytest
from typer.testing import CliRunner

from droidsweep.base.errors import BadInput
from droidsweep.cli.app import app
from droidsweep.execute.executor import play
from droidsweep.execute.scenario import Move, Scenario, moves_of
from droidsweep.flows import load_flow, parse_flow, run_flow, scripts
from droidsweep.flows.rules import rule_text, written_out
from droidsweep.flows.scripts import Chance
from droidsweep.gui import actions as a
from droidsweep.gui.trace import EndReason
from droidsweep.gui.tree import Flag
from droidsweep.history.outcome import outcome_of
from droidsweep.live.app import position_of
from droidsweep.live.saving import Folder
from droidsweep.report import write_reports
from droidsweep.techniques.rules.oracle import RuleOracle
from droidsweep.techniques.rules.rule import Rule
from tests.support.fake_app import ScriptedApp
from tests.support.fake_device import APP, act, fake_session
from tests.support.leaks import files_holding
from tests.support.nights import BuildsDevice
from tests.support.serving import fake_live_app
from tests.support.sweeps import fake_sweep, new_sweep, query
from tests.support.trees import HEIGHT, WIDTH, button, checkbox, column, field, label

BUILDS = {"1": {}, "2": {}, "fixed": {"fixed": True}}
SHOWS = """
- assertVisible: {id: add}
- evalScript: ${output.name = "Jam " + Math.floor(Math.random() * 1e6)}
- tapOn: {id: add}
- tapOn: Name
- inputText: ${output.name}
- tapOn: Save
- assertVisible: ${output.name}
- assertVisible: Add
"""
COUNTS = """
- assertVisible: {id: count}
- copyTextFrom: {id: count}
- evalScript: ${output.before = parseInt(maestro.copiedText)}
- runFlow: parts/add.yaml
- copyTextFrom: {id: count}
- assertTrue:
    condition: ${parseInt(maestro.copiedText) == output.before + 1}
    label: The count goes up by one
"""
ADD = "- tapOn: Add\n- tapOn: Name\n- inputRandomText\n- tapOn: Save"


class Pantry(ScriptedApp):
    """Once Sort is checked in its settings, new items are lost, unless it is `fixed`."""

    def __init__(self, data, *, fixed=False):
        super().__init__(data)
        self.items, self.fixed, self.name, self.pin = data.setdefault("items", []), fixed, "", ""

    def render(self):
        if self.stack[-1] == "SettingsActivity":
            return column(checkbox("Sort", self.data.get("sort"), on_tap=self.sort), button("Done", on_tap=self.back))
        if self.stack[-1] == "EditActivity":
            name = field(self.name, hint="Name", on_text=partial(setattr, self, "name"))
            pin = field(self.pin, hint="PIN", flags=Flag.PASSWORD, on_text=partial(setattr, self, "pin"))
            return column(name, pin, button("Save", on_tap=self.save))
        return column(
            label(f"{len(self.items)} items", id="count"),
            button("Add", id="add", on_tap=partial(self.open, "EditActivity")),
            button("Settings", on_tap=partial(self.open, "SettingsActivity")),
            *map(label, self.items[-3:]),
        )

    def open(self, activity):
        self.name = self.pin = ""
        self.stack.append(activity)

    def sort(self):
        self.data["sort"] = not self.data.get("sort")

    def save(self):
        self.items += [self.name] * (self.fixed or not self.data.get("sort"))
        self.back()


@pytest.fixture
def rules(tmp_path):
    def write(header="", **files):
        (tmp_path / "rules/parts").mkdir(parents=True, exist_ok=True)
        for name, commands in {"parts/add": ADD, **files}.items():
            (tmp_path / f"rules/{name}.yaml").write_text(f"appId: {APP.package}\n{header}---\n{commands.strip()}\n")
        return tmp_path / "rules"

    return write


def sweep(root, version="1", **flags):
    flags = {"budget": "500ev", "techniques": "rules"} | flags
    return fake_sweep(root, lambda _: BuildsDevice(BUILDS, Pantry), version=version, **flags)


def test_a_failure_is_shortened_drawn_exported_and_rechecked(tmp_path, rules):
    root, folder = tmp_path / "store", rules(shows=SHOWS, counts=COUNTS, idle="- assertVisible: Gone\n- back\n" + SHOWS)
    outcome = outcome_of(first := sweep(root, rules=str(folder), budget="900ev"))
    found = {finding["title"]: finding for finding in outcome.listed}
    assert {title: [row[key] for key in ("kind", "verdict", "hits")] for title, row in found.items()} == {
        "The rule shows fails: assertVisible: ${output.name}": ["rule", "verified", 3],
        "The rule counts fails: The count goes up by one": ["rule", "verified", 3],
    }
    assert outcome.exit_status == 1 and all(row["steps"] <= 8 for row in found.values())
    counts = query(root, "SELECT rule, checked > failed, failed > 0 FROM rules ORDER BY rule")
    assert counts == [("counts", True, True), ("idle", False, False), ("shows", True, True)]
    assert "the rule idle NEVER APPLIED" in outcome.notes[0] + outcome.notes[1]
    assert re.search("never applied, and so checked nothing:</b> idle", write_reports(first).read_text())

    pack, finding = tmp_path / "bug.zip", found["The rule counts fails: The count goes up by one"]["finding"]
    CliRunner().invoke(app, ["export", finding, "--out", str(pack), "--store", str(root)])
    flow = parse_flow(zipfile.ZipFile(pack).read("bug/flow.yaml").decode())
    assert run_flow(fake_session(Pantry), flow).fails_last_assertion_of(flow)

    later = (outcome_of(sweep(root, version, techniques="ape", budget="300ev")) for version in ("2", "fixed"))
    assert [{row["novelty"] for row in outcome.listed} for outcome in later] == [{"known"}, {"fixed"}]


def test_steps_pasted_from_a_reproducer_still_type(rules):
    marked = SHOWS.replace("tapOn: Name", 'tapOn: Name  # field was ["android.widget.EditText", "", "Name", "0"]')
    flow = load_flow(rules(pasted=marked.replace("${output.name}", "Jam")) / "pasted.yaml")
    (session := fake_session(Pantry)).begin()
    assert Rule(flow).check(session, Chance(0, 0)).outcome == "passed"
    assert session.device.data["items"] == ["Jam"]


def test_no_rule_fails_on_the_fixed_twin(tmp_path, rules):
    rules(shows=SHOWS, counts=COUNTS)
    (config := tmp_path / "sweep.toml").write_text('rules = "rules"')
    outcome = outcome_of(sweep(tmp_path / "store", "fixed", config=config, techniques="ape,rules"))
    assert (outcome.exit_status, outcome.findings) == (0, [])
    assert all(row["checked"] > 3 and not row["failed"] for row in outcome.rules) and len(outcome.rules) == 2


def test_an_absent_widget_only_means_that_the_rule_did_not_apply(tmp_path, rules):
    folder = rules(lost="- assertVisible: Add\n- tapOn: Gone\n- assertVisible: Never")
    outcome = outcome_of(sweep(tmp_path / "store", rules=str(folder), budget="80ev"))
    assert not outcome.findings and "no rule ever applied" in outcome.problems[0]
    assert any("never finished (lost.yaml:4: tapOn: Gone: no such widget" in note for note in outcome.notes)


def test_a_script_that_loops_is_stopped(tmp_path, rules, monkeypatch):
    monkeypatch.setattr(scripts, "MAX_SECONDS", 0.1)
    folder = rules(loops="- tapOn: Add\n- assertTrue: ${while (true) {}}", shows=SHOWS)
    outcome = outcome_of(sweep(tmp_path / "store", "fixed", rules=str(folder), budget="80ev"))
    assert re.search(r"rule loops failed, at loops.yaml:4: .* was stopped", outcome.problems[0])
    assert [bool(row["checked"]) for row in outcome.rules] == [False, True]


@pytest.mark.parametrize("pin", ["${PIN}", "hunter2", "${output.pin = 'hunter2'}", "${GIVEN}"])
def test_a_password_stays_out_of_the_store(tmp_path, rules, monkeypatch, pin):
    monkeypatch.setenv("PIN", "hunter2")
    steps = f"- tapOn: Add\n- tapOn: PIN\n- inputText: {pin}\n- tapOn: Save\n- assertVisible: Never"
    folder = rules("env: {GIVEN: \"${PIN || 'other'}\"}\n" * ("GIVEN" in pin), signs=steps)
    (finding,) = outcome_of(sweep(root := tmp_path / "store", rules=str(folder), budget="60ev")).listed
    assert finding["verdict"] == "verified"
    assert not files_holding(root, "hunter2")


def test_a_text_stays_plain_when_a_shortened_run_types_it_with_no_field_in_focus(tmp_path, rules):
    folder = rules(adds="- tapOn: Add\n- tapOn: Name\n- inputText: Quince\n- tapOn: Save\n- assertVisible: Never")
    (finding,) = outcome_of(sweep(tmp_path / "store", rules=str(folder), budget="200ev")).listed
    assert finding["verdict"] == "verified" and "inputText: Quince" in Path(finding["flow"]).read_text()


@pytest.mark.parametrize(
    ("commands", "message"),
    [
        ("- assertVisible: Add\n- tapon: Add", r"bad\.yaml:4: unknown command `tapon`"),
        ("- assertVisible: Add\n- tapOn: Add", r"bad\.yaml:4: this rule has no assertion"),
        ("- assertVisible: Add\n- assertNotVisible: Save", "no assertion"),
        ("- tapOn: Add\n- assertVisible: {text: Save, optional: true}", "no assertion"),
        ("- launchApp\n- assertVisible: Add", r"bad\.yaml:3: a rule has no `launchApp`"),
        ("- tapOn: Add\n- assertWithAI: It works", "no AI command"),
    ],
)
def test_a_wrong_rule_is_refused_before_the_store_is_touched(tmp_path, rules, commands, message):
    with pytest.raises(BadInput, match=message):
        new_sweep(tmp_path / "store", rules=str(rules(bad=commands)), techniques=None)
    assert not (tmp_path / "store").exists()


def test_a_recorded_rule_is_checked_by_the_command_that_comes_with_it(tmp_path):
    live = fake_live_app(Pantry)
    live.tap(position_of(live.current.tree, "Add"))
    live.type_text(position_of(live.current.tree, "Name"), "Quince jam")
    live.tap(position_of(live.current.tree, "Save"))
    live.expect_text("Quince jam")
    saved = Folder(tmp_path).save(live, "rule", "rules/add")
    assert saved.command.endswith(f"--rules {saved.paths[0]}")
    (row,) = outcome_of(sweep(tmp_path / "store", "fixed", rules=str(saved.paths[0]), budget="60ev")).rules
    assert (row["rule"], row["checked"] > 0, row["failed"]) == ("add", True, 0)


def test_the_stage_runs_only_with_rules(tmp_path):
    assert "rule-checking" not in new_sweep(tmp_path / "store", techniques=None).record.stages
    with pytest.raises(BadInput, match="--rules"):
        new_sweep(tmp_path / "store", techniques="ape,rules")
    with pytest.raises(BadInput, match=r"gone: there is no such file or folder"):
        new_sweep(tmp_path / "store", rules=str(tmp_path / "gone"))


def test_written_out_a_rule_needs_no_file_and_types_the_same(rules):
    folder = rules(
        "env: {WORD: '007', DRAWN: '${Math.random()}'}\n",
        odd='- tapOn: Add\n- tapOn: Name\n- runScript: parts/make.js\n- inputText: "${output.text} ~: #\\u2028é"\n'
        "- inputText: 'null'\n- inputText: ${MAESTRO_FILENAME} ${DRAWN}\n- back\n- runFlow: parts/back.yaml",
        **{"parts/back": "- back\n- assertVisible: Add"},
    )
    (folder / "parts/make.js").write_text("// it's odd\noutput.text = `${WORD}$}` + OUTER")
    flow = load_flow(folder / "odd.yaml", {"OUTER": "out"})
    inline = parse_flow(f"appId: a\n---\n{rule_text(written_out(flow), Chance(5, 0))}")
    original, copy = (run_flow(fake_session(Pantry), each, seed=5) for each in (flow, inline))
    assert original.outcome == copy.outcome == "passed"
    assert moves_of(original.trace)[:5] == moves_of(copy.trace)[:5]
    assert moves_of(copy.trace)[2].action.text == "007$}out ~: #\u2028é"


def test_the_oracle_needs_the_rules_own_steps_and_time_for_the_screen_to_come_right(rules):
    rule, chance, session = Rule(load_flow(Path(rules(shows=SHOWS), "shows.yaml"))), Chance(1, 0), fake_session(Pantry)
    session.begin()
    for words in "Settings", "Sort", "Done":
        act(session, a.Tap, words)
    assert rule.check(session, chance).outcome == "assertion-failed"
    cut = rule.written | {"commands": rule.written["commands"][:-1]}
    oracle = RuleOracle("", "", cut, 0, [chance], (WIDTH, HEIGHT))
    moves = moves_of(oracle.check(session.end(EndReason.DONE)).trace)
    assert moves[7:] == [Move(a.Wait(2000))]
    without = [oracle.check(play(session, Scenario(moves[:i] + moves[i + 1 :], "skip"))) for i in range(len(moves))]
    assert not any(without)
