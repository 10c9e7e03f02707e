import contextlib
import random
import tomllib

import pytest

from droidsweep.base.errors import BadInput, Incomplete
from droidsweep.device.port import DeviceLost
from droidsweep.flows import Outcome, load_flow, parse_flow, run_flow
from droidsweep.gui.actions import Tap, TapPoint
from droidsweep.gui.tree import Flag
from droidsweep.live.app import position_of
from droidsweep.live.saving import Folder
from droidsweep.runner.config import load_settings
from tests.support.fake_app import ScriptedApp
from tests.support.fake_device import FakeDevice, fake_session
from tests.support.serving import fake_live_app
from tests.support.trees import button, column, field, label, node

PASSWORD = "Quince-$-\"jam'-9"


class SignIn(ScriptedApp):
    """Its toggle makes the password field a plain one."""

    name = password = ""
    is_shown = False

    def render(self):
        if self.data.get("in"):
            return column(label(f"Hello {self.name}, your key is {self.password}", id="hello"))
        return column(
            field(self.name, hint="Name", on_text=lambda text: setattr(self, "name", text)),
            field(
                self.password,
                hint="Password",
                flags=0 if self.is_shown else Flag.PASSWORD,
                on_text=lambda text: setattr(self, "password", text),
            ),
            button("Show", on_tap=lambda: setattr(self, "is_shown", True)),
            button("Sign in", on_tap=lambda: self.data.update({"in": self.password == PASSWORD})),
        )


def tap(live, *names):
    for name in names:
        live.tap_at(*live.current.tree[position_of(live.current.tree, name)].center)


def fill(live, name, text):
    live.type_text(position_of(live.current.tree, name), text)


def add_note(live):
    tap(live, "Add")
    fill(live, "Title", "Quince jam")
    tap(live, "Save")


def test_a_rule_has_its_precondition_and_no_launch_and_replays_as_a_flow(tmp_path):
    add_note(live := fake_live_app())
    live.expect(position_of(live.current.tree, "Quince jam"))
    (path,) = Folder(tmp_path).save(live, "rule", "rules/add").paths
    assert path.read_text().splitlines() == [
        "appId: org.example.notes",
        "---",
        "- assertVisible: Add",
        "- tapOn: Add",
        "- tapOn: Title",
        "- inputText: Quince jam",
        "- hideKeyboard",
        "- tapOn: Save",
        "- assertVisible: Quince jam",
    ]
    assert run_flow(fake_session(), load_flow(path)).outcome is Outcome.PASSED


def test_a_rule_may_begin_on_a_later_screen_and_fails_where_the_bug_is():
    outcomes = []
    for fixed in False, True:
        tap(live := fake_live_app(fixed=fixed), "Add")
        live.begin_here()
        fill(live, "Body", "Two pounds")
        live.rotate()
        assert live.expect_text("Two pounds") is fixed
        assert live.recording.text("rule").splitlines()[2] == "- assertVisible: Body"
        outcomes.append(live.try_out("rule").outcome)
        assert len(live.recording.steps) == 4
    assert outcomes == [Outcome.ASSERTION_FAILED, Outcome.PASSED]


@pytest.mark.parametrize("before", [[], ["Show"]])
def test_a_password_becomes_a_variable_also_where_a_toggle_shows_it(tmp_path, before):
    tap(live := fake_live_app(SignIn), *before)
    fill(live, "Name", "Ada")
    fill(live, "Password", PASSWORD)
    tap(live, "Sign in")
    live.expect(position_of(live.current.tree, "hello"))
    saved = Folder(tmp_path).save(live, "login", "login.yaml")
    flow, config = saved.paths
    assert "Quince" not in f"{flow.read_text()} {config.read_text()} {live.recording} {live.current.tree.widgets}"
    assert saved.variables == ["APP_PASSWORD"] and "inputText: Ada" in flow.read_text()
    assert tomllib.loads(config.read_text())["steering"]["setup"] == [{"flow": "login.yaml", "when": "Sign in"}]
    assert load_settings(config).steering.setup[0].flow == str(flow)
    assert run_flow(fake_session(SignIn), load_flow(flow, {"APP_PASSWORD": PASSWORD})).outcome is Outcome.PASSED
    assert live.try_out("login").outcome is Outcome.PASSED


def test_a_password_that_was_first_typed_into_the_wrong_field_is_not_saved_either():
    fill(live := fake_live_app(SignIn), "Name", PASSWORD)
    live.expect(position_of(live.current.tree, "Name"))
    fill(live, "Password", PASSWORD)
    assert "Quince" not in live.recording.text("flow") + str(live.recording.entries())


@pytest.mark.parametrize("seed", range(12))
def test_whatever_was_done_replays_to_the_same_screen(seed):
    rng, live = random.Random(seed), fake_live_app(fixed=True)
    for _ in range(15):
        if not (tree := live.current.tree):
            live.launch()
            continue
        position = rng.randrange(len(tree))
        if tree[position].has(Flag.EDITABLE) and rng.random() < 0.7:
            live.type_text(position, rng.choice(["", "a: #b", "${HOME}", "é (1)", "Save"]))
        elif rng.random() < 0.7:
            live.tap_at(*tree[position].center, rng.choice(["single", "single", "long"]))
        else:
            rng.choice([live.rotate, live.wait, lambda: live.scroll("down"), lambda: live.press("back")])()
        with contextlib.suppress(BadInput):  # it has no name
            live.expect(rng.randrange(len(live.current.tree or [0])))
    result = run_flow(fake_session(fixed=True), parse_flow(text := live.recording.text("flow")))
    assert result.outcome is Outcome.PASSED, f"{result}\n{text}"
    assert result.trace.steps[-1].after.tree == live.current.tree, text


def test_a_touch_names_its_row_but_not_a_canvas():
    class Drawing(ScriptedApp):
        def render(self):
            return node("View", *(node("View") for _ in range(5)), id="canvas", on_tap=lambda: None)

    tap(live := fake_live_app(), "Note 2")
    assert isinstance(live.recording.steps[-1].action, Tap) and "- tapOn: Note 2" in live.recording.text("flow")
    (live := fake_live_app(Drawing)).tap_at(30, 40)
    assert live.recording.steps[-1].action == TapPoint(30, 40)


def test_undo_takes_back_an_assertion_and_then_the_step_that_crashed():
    (live := fake_live_app()).press("menu")
    tap(live, "Settings", "Sync", "Export")
    live.expect_text("Idle")
    live.undo()
    assert live.current.failures and not live.recording.assertions
    live.undo()
    assert live.current.tree[position_of(live.current.tree, "Sync")].has(Flag.CHECKED)


def test_a_lost_device_keeps_the_recording(monkeypatch):
    def lose(*_, **__):
        raise DeviceLost("it ended")

    tap(live := fake_live_app(), "Add")
    with monkeypatch.context() as patch, pytest.raises(DeviceLost):
        patch.setattr(FakeDevice, "perform", lose)
        live.rotate()
    with pytest.raises(Incomplete, match="restart"):
        live.rotate()
    live.redo()
    assert not live.is_lost and live.current.activity.endswith("EditActivity")


@pytest.mark.parametrize(
    ("kind", "name", "cause"),
    [
        ("flow", "mine", "already there"),
        ("flow", "../up", "give a file name"),
        ("flow", "/abs", "give a file name"),
        ("flow", "mine.yaml/below", "cannot save"),
        ("rule", "rule", "needs an assertion"),
        ("login", "login", "still shows the screen"),
    ],
)
def test_what_cannot_be_saved_is_refused_and_nothing_is_lost(tmp_path, kind, name, cause):
    (folder := tmp_path / "out").mkdir()
    (folder / "mine.yaml").write_text("mine")
    (live := fake_live_app()).wait()
    with pytest.raises(BadInput, match=cause):
        Folder(folder).save(live, kind, name)
    assert [path.read_text() for path in tmp_path.rglob("*.*")] == ["mine"] and live.recording.steps[1:]


def test_saving_again_replaces_its_own_file_until_somebody_edits_it(tmp_path):
    folder, live = Folder(tmp_path), fake_live_app()
    for _ in range(2):
        live.rotate()
        (path,) = folder.save(live, "flow", "turn").paths
    assert path.read_text().count("setOrientation") == 2
    path.write_text("edited")
    with pytest.raises(BadInput, match="already there"):
        folder.save(live, "flow", "turn")
