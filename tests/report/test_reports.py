import dataclasses
import json
import re
import shutil
import zipfile
from functools import partial
from xml.etree import ElementTree

import pytest
from typer.testing import CliRunner

from droidsweep.base.errors import Incomplete
from droidsweep.cli.app import app
from droidsweep.flows import Outcome, load_flow, run_flow
from droidsweep.gui.actions import KINDS, Fault, Reset, SetText, Tap, Target
from droidsweep.gui.trace import Observation, Step
from droidsweep.gui.tree import Flag, Tree, Widget
from droidsweep.gui.wording import sentence
from droidsweep.history.outcome import outcome_of
from droidsweep.report import write_reports
from droidsweep.report.files import reported
from droidsweep.report.stack import blocks_of
from droidsweep.runner import local
from droidsweep.store.store import Store
from tests.support import sweeps
from tests.support.browser import Browser, faults
from tests.support.fake_app import Crash
from tests.support.fake_device import FakeDevice, fake_session
from tests.support.nights import ButtonApp, night
from tests.support.trees import field, tree

pytestmark = pytest.mark.slow

LABEL = "<script>document.title='ran'</script>"
BUTTON = '<img src="missing.png">'
MESSAGE = "]]> &amp; \x00\x1b\ufffe `` @someone [link](x) </pre><script>1</script>"
FIRST = {"Save": "Main.save", "Sync": "Main.sync", "Share": "Main.share"}
SECOND = {"Save": "Main.save", "Sync": None, "Gone": None, BUTTON: "Main.attach"}


@pytest.fixture(scope="module")
def sweep(tmp_path_factory):
    """The second of two nights, with a new, a known, a fixed and a silenced finding, and awkward text all over."""
    root = tmp_path_factory.mktemp("reports") / "store"
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sweeps, "APP", dataclasses.replace(sweeps.APP, label=LABEL))
        first = night(root, "1", FIRST)
        second = night(root, "2", SECOND, message=MESSAGE)
    assert run(second, "triage", finding(first, "Main.share"), "Not a bug", "--note", "by design").exit_code == 0
    return second


@pytest.fixture(scope="module")
def page(sweep):
    return write_reports(sweep)


def finding(sweep, method):
    return next(row["finding"] for row in outcome_of(sweep).findings if row["top_app_frame"].endswith(method))


def run(sweep, *words):
    return CliRunner().invoke(app, [*map(str, words), "--store", str(sweep.store_root)])


def junit(page):
    """What each test case came to, by its name."""
    cases = ElementTree.parse(page.with_name("junit.xml")).iter("testcase")
    return {case.get("name").split()[-1]: next((child.tag for child in case), "passed") for case in cases}


def test_chromium_shows_app_text_as_text_with_no_error_and_no_request(page, tmp_path):
    with Browser(tmp_path) as browser:
        events = browser.open(page.as_uri())
        seen = browser.evaluate("""({
            heading: document.querySelector('h1').innerText, text: document.body.innerText,
            scripts: document.scripts.length, pictures: [...document.images].map(image => image.naturalWidth)})""")
    assert faults(events, page.as_uri()) == []
    assert LABEL in seen["heading"] and f"Tap “{BUTTON}”" in seen["text"] and seen["scripts"] == 0
    assert seen["pictures"] and all(seen["pictures"])


def test_new_findings_come_first_with_steps_marks_and_the_command(sweep, page):
    html = page.read_text()
    order = [html.index(f'id="f-{finding(sweep, method)}"') for method in ("Main.attach", "Main.save")]
    assert order == sorted(order) and html.index("<h2>Fixed") > order[-1]
    card = html[order[0] : order[1]]
    assert 'class="mark"' in card and "3 of 3 on fake API 35" in card and "droidsweep replay" in card
    assert re.search(r'class="app">at org.example.notes.Main.attach', card)
    assert re.search(r"<h3>Tap “[^<]*”: the app crashes</h3>\s*<span class=.detail.>NullPointerException", card)
    assert "EditActivity" in html.partition("Never reached")[2]


def test_junit_fails_what_the_exit_status_fails_and_holds_any_text(sweep, page):
    assert junit(page) == {"end": "passed", "Main.attach": "failure", "Main.save": "skipped", "Main.sync": "passed"}
    assert outcome_of(sweep).exit_status == 1
    failure = ElementTree.parse(page.with_name("junit.xml")).find(".//failure")
    assert r"]]> &amp; \x00\x1b\ufffe" in failure.text and f"1. Tap “{BUTTON}”" in failure.text


def test_markdown_keeps_app_text_inside_code_spans(page):
    summary = page.with_name("summary.md").read_text()
    assert "1 new finding" in summary and "@someone" in summary
    assert not re.search(r"[<@\[]", re.sub(r"(?<!`)(`+)(?!`).*?(?<!`)\1(?!`)", "", summary))


def test_a_silenced_finding_is_only_counted(sweep, page):
    name = finding(sweep, "Main.share")
    assert name not in run(sweep, "findings").stdout + page.with_name("summary.md").read_text()
    assert "1 not-a-bug" in run(sweep, "findings").stdout and "by design" in run(sweep, "findings", "--all").stdout
    assert [made["decision"] for made in json.loads(run(sweep, "triage", "--json").stdout)] == ["not-a-bug"]


def test_work_that_ends_in_an_error_leaves_reports_that_are_no_pass(tmp_path):
    unfinished = sweeps.new_sweep(tmp_path / "store")
    with pytest.raises(KeyboardInterrupt), reported(unfinished):
        raise KeyboardInterrupt
    page = unfinished.folder / "report" / "index.html"
    assert junit(page) == {"end": "error"} and "Incomplete" in page.read_text()


def test_an_incomplete_sweep_says_why_and_still_lists_what_is_open(sweep, tmp_path):
    def broken(_):
        raise Incomplete("the setup flow login.yaml failed")

    stopped = sweeps.new_sweep(shutil.copytree(sweep.store_root, tmp_path / "store"), version="3")
    with pytest.raises(Incomplete), reported(stopped):
        local.run_sweep(stopped, sweeps.Unwatched(), broken)
    listing = run(stopped, "findings")
    assert listing.exit_code == 3 and "login.yaml" in listing.stderr
    for text in listing.stdout, *(file.read_text() for file in (stopped.folder / "report").iterdir()):
        assert finding(sweep, "Main.save") in text and "No findings" not in text
    assert all("login.yaml" in file.read_text() for file in (stopped.folder / "report").iterdir())


def test_findings_and_report_choose_by_channel_and_package_and_name_their_choice(sweep, tmp_path):
    branch = night(shutil.copytree(sweep.store_root, tmp_path / "store"), "3", SECOND, channel="pr")
    assert f"channel pr, sweep {branch.id}" in run(branch, "findings").stdout
    assert f"channel main, sweep {sweep.id}" in run(branch, "findings", "--channel", "main").stdout
    assert sweep.id in run(branch, "report", "--channel", "main", "--package", sweep.app.package).stderr
    wrong = run(branch, "findings", "--package", "org.example.other")
    assert wrong.exit_code == 2 and "org.example.notes on channel pr" in wrong.stderr


def test_triage_notes_are_in_every_report_and_attach_no_file(sweep, tmp_path):
    copy = Store(shutil.copytree(sweep.store_root, tmp_path / "store")).sweep()
    run(copy, "triage", finding(sweep, "Main.save"), "bug", "--note", "see ticket 7")
    run(copy, "triage", finding(sweep, "Main.share"), "wont-fix", "--note", "by design [[[ATTACHMENT|/etc/passwd]]")
    folder = write_reports(copy).parent
    assert all("see ticket 7" in file.read_text() and "by design" in file.read_text() for file in folder.iterdir())
    assert "[[ATTACHMENT|/" not in (folder / "junit.xml").read_text()


def test_triage_asks_for_the_package_if_two_have_the_finding_and_keeps_a_flows_variable_secret(sweep, tmp_path):
    copy, name = Store(shutil.copytree(sweep.store_root, tmp_path / "store")).sweep(), finding(sweep, "Main.save")
    record = Store(copy.store_root).sweeps()[0].folder / "sweep.json"
    record.write_text(record.read_text().replace('"package":"org.example.notes"', '"package":"org.example.paid"'))
    assert "choose one with --package" in run(copy, "triage", name, "wont-fix").stderr
    (flow := tmp_path / "edited.yaml").write_text("appId: org.example.notes\n---\n- inputText: ${PIN}\n")
    made = json.loads(run(copy, "triage", name, "--flow", flow, "--package", "org.example.notes", "--json").stdout)
    assert (made["package"], made["flow"].splitlines()[-1]) == ("org.example.notes", "- inputText: ‹PIN›")


def test_junit_attaches_the_flow_by_its_path_from_the_project(sweep, tmp_path, monkeypatch):
    monkeypatch.setenv("CI_PROJECT_DIR", str(sweep.store_root.parent))
    (path,) = re.findall(r"ATTACHMENT\|(.*?)]]", write_reports(sweep, tmp_path).with_name("junit.xml").read_text())
    assert path.startswith("store/sweeps/") and (sweep.store_root.parent / path).is_file()


def test_report_names_a_cut_file_and_exits_3(sweep, tmp_path):
    copy = Store(shutil.copytree(sweep.store_root, tmp_path / "store")).sweep()
    for file in copy.folder.rglob("findings.parquet"):
        file.write_bytes(file.read_bytes()[:100])
    result = run(copy, "report")
    assert result.exit_code == 3 and "findings.parquet" in result.stderr


def test_a_device_limit_is_in_every_report_with_its_steps_and_stack(tmp_path):
    def embedded(_):
        device = FakeDevice(partial(ButtonApp, buttons={"Scan": "Main.scan", "Help": None}))
        device.profile = dataclasses.replace(device.profile, backend="embedded", has_limits=True)
        return device

    def press(self, method):
        if method:
            raise Crash("java.lang.UnsatisfiedLinkError: no scanner", method)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(ButtonApp, "press", press)
        made = sweeps.fake_sweep(tmp_path / "store", embedded, budget="40ev", techniques="ape")
    assert outcome_of(made).exit_status == 0 and "to try on a phone" in run(made, "findings").stdout
    for file in write_reports(made).parent.iterdir():
        assert "Tap “Scan”" in file.read_text() and "at org.example.notes.Main.scan" in file.read_text()


def test_a_finding_that_was_not_checked_shows_its_failing_step_and_its_earlier_pictures(sweep, tmp_path):
    root = shutil.copytree(sweep.store_root, tmp_path / "store")
    html = write_reports(night(root, "3", {})).read_text().partition("<h2>Not checked")[2]
    assert "could not be followed at line" in html and f"as last seen in sweep {sweep.id}" in html
    assert 'class="mark"' in html


def test_an_export_has_the_build_that_shows_the_finding_and_replays_alone(sweep, tmp_path):
    result = run(sweep, "export", finding(sweep, "Main.sync"), "--out", tmp_path / "bug.zip", "--json")
    zipfile.ZipFile(tmp_path / "bug.zip").extractall(tmp_path)
    _, _, flow, _, apk = json.loads(result.stdout)["replay"].split()
    assert (tmp_path / "bug" / apk).read_text() == "1"  # it is fixed in the second build
    replay = run_flow(fake_session(ButtonApp, buttons=FIRST), load_flow(tmp_path / "bug" / flow))
    assert replay.outcome is Outcome.CRASHED and "Main.sync" in replay.reason
    texts = [(tmp_path / "bug" / name).read_text() for name in ("README.txt", "report.html")]
    assert all("Tap “Sync”" in text and str(sweep.store_root) not in text for text in texts)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["triage", "{id}", "not-a-bgu"], "did you mean 'not-a-bug'"),
        (["triage", "{id}", "--note", "why"], "goes with a decision"),
        (["triage", "zzz", "bug"], "no finding"),
        (["triage", "{id}", "--flow", "{file}"], "this is no flow"),
        (["export", "{id}", "--out", "{file}"], "already there"),
        (["export", "{id}", "--out", "{file}/inside.zip"], "cannot export"),
        (["report", "--out", "{file}"], "cannot write"),
    ],
)
def test_bad_input_gets_one_line_and_loses_nothing(sweep, tmp_path, words, cause):
    (file := tmp_path / "mine").write_text("mine")
    result = run(sweep, *(word.format(id=finding(sweep, "Main.save"), file=file) for word in words))
    assert (result.exit_code, result.stderr.count("\n")) == (2, 1) and cause in result.stderr
    assert file.read_text() == "mine" and len(Store(sweep.store_root).decisions()) == 1


def test_every_action_has_words_of_its_own():
    samples = {int: 2, str: "x", bool: True, Fault: "500", Target: Target("Button", "", "OK", ())}
    for kind in KINDS.values():
        needed = [f for f in dataclasses.fields(kind) if f.default is dataclasses.MISSING]
        action = kind(**{f.name: samples.get(f.type, "up") for f in needed})
        assert sentence(Step(action, None, None, Observation(None, None)))[0].isupper()
    assert sentence(Step(Reset(), None, None, Observation(None, None))).startswith("Open the app")


def test_what_is_typed_into_a_password_field_is_not_shown():
    screen = tree(field("", id="pin", hint="PIN", flags=Flag.PASSWORD))
    at = len(screen) - 1
    step = Step(SetText(Target.of(screen, at), "hunter2"), at, screen, Observation(screen, "Login"))
    assert sentence(step) == "Type a password into “PIN”"


def test_a_widget_with_no_name_is_told_by_its_place():
    screen = Tree(
        [Widget(-1, "Frame", right=900, bottom=900), Widget(0, "View", left=800, top=800, right=900, bottom=900)]
    )
    step = Step(Tap(Target.of(screen, 1)), 1, screen, Observation(screen, "Main"))
    assert sentence(step) == "Tap the View at the bottom right"


def test_a_stack_sets_off_the_apps_frames_and_folds_the_rest():
    frames = ["org.example.notes.Main.save", *(f"android.view.View.step{number}" for number in range(9))]
    raw = "java.lang.Error: no\n" + "\n".join(f"\tat {frame}(A.java:1)" for frame in frames)
    blocks = [(block.kind, len(block.lines)) for block in blocks_of(raw, "org.example.notes")]
    assert blocks == [("message", 1), ("app", 1), ("other", 3), ("folded", 6)]
