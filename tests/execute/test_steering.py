import contextlib
import copy
import io
import sys
from functools import partial
from pathlib import Path

import pytest
from PIL import Image

from droidsweep.base.budget import Budget, Meter
from droidsweep.base.errors import BadInput, Incomplete
from droidsweep.execute.explore import MAX_IDLE, explore
from droidsweep.execute.guard import Refused
from droidsweep.execute.hints import read_hints
from droidsweep.flows import load_flow, parse_flow, run_flow
from droidsweep.gui import actions as a
from droidsweep.gui.actions import BoundAction, Fidelity
from droidsweep.gui.trace import EndReason
from droidsweep.gui.tree import Flag
from droidsweep.history.outcome import outcome_of
from droidsweep.pipeline.copies import Copies
from droidsweep.pipeline.settings import settings_of
from droidsweep.pipeline.steering import load_copy, steer
from droidsweep.report import write_reports
from droidsweep.runner.config import load_settings
from droidsweep.runner.replays import Plan, replay_flows
from droidsweep.screens.names import Names
from droidsweep.store.store import Store
from tests.support.fake_app import Crash, NotesApp
from tests.support.fake_device import FakeDevice, ListRecorder, act, fake_session
from tests.support.leaks import files_holding
from tests.support.sweeps import fake_sweep, new_sweep, opener, query
from tests.support.trees import HEIGHT, PACKAGE, WIDTH, button, column, field, find, label

pytestmark = pytest.mark.slow

PASSWORD = "open/Sesame 9"
LOGIN = f"appId: {PACKAGE}\n---\n- tapOn: Password\n- inputText: ${{NOTES_PASSWORD}}\n- tapOn: Sign in\n"
SETUP = '[[steering.setup]]\nflow = "login.yaml"\nwhen = "Sign in"\n'


class Locked(NotesApp):
    """Notes behind a login, which is as careless with the password as it can be."""

    def __init__(self, data, log, remembers=True):
        super().__init__(data)
        self.log, self.typed, self.remembers = log, "", remembers
        self.is_in = data.get("in", False)

    def render(self):
        if self.is_in:
            return super().render()
        password = field(self.typed, hint="Password", flags=Flag.PASSWORD, on_text=partial(setattr, self, "typed"))
        return column(password, button("Sign in", on_tap=self.sign_in))

    def settings(self):
        out = button("Sign out", on_tap=partial(setattr, self, "is_in", False))
        wipe = column(label("Delete account"), on_tap=partial(self.log.append, "deleted"))
        return column(label(f"Key: {PASSWORD.upper()}", id="key"), super().settings(), out, wipe)

    def sign_in(self):
        self.log.append("login")
        self.is_in, self.typed = self.typed == PASSWORD, ""
        self.data["in"] = self.is_in and self.remembers

    def export(self):
        if self.data.get("sync"):
            raise Crash("java.lang.IllegalStateException: GET /?key=open%2FSesame%209", "SettingsActivity.export")


class Saving(FakeDevice):
    saved = None

    def save_data(self):
        self.saved = copy.deepcopy(self.data)

    def reset_to_saved(self, app, env):
        if self.saved is None:
            return None
        self.reset(app, env)
        self.data, self.task = copy.deepcopy(self.saved), None
        return self._observe(self._launch)

    def screenshot(self):
        png = io.BytesIO()
        Image.new("RGB", (WIDTH, HEIGHT), "white").save(png, "PNG")
        return png.getvalue()


@pytest.fixture
def config(tmp_path, monkeypatch):
    monkeypatch.setenv("NOTES_PASSWORD", PASSWORD)
    (tmp_path / "login.yaml").write_text(LOGIN)

    def write(text=""):
        (tmp_path / "config.toml").write_text(f"[steering]\n{text}\n{SETUP}")
        return tmp_path / "config.toml"

    return write


def steered(path, device=FakeDevice, worker=1, recorder=None, **options):
    session, log = fake_session(recorder=recorder), []
    session.guard.device = device(partial(Locked, log=log, **options))
    steer(session, load_settings(path), worker)
    return session, log


def in_settings(session):
    session.begin()
    act(session, a.Tap, "More options")
    act(session, a.Tap, "Settings")


def test_a_sweep_logs_in_keeps_the_secret_and_never_presses_an_avoided_button(tmp_path, config):
    log, root = [], tmp_path / "store"
    path = config('avoid = ["delete acc*"]\nrequire = ["SettingsActivity", "Export"]')
    sweep = fake_sweep(root, opener(Locked, log=log), config=path, budget="1000ev")
    write_reports(sweep)

    assert outcome_of(sweep).exit_status == 1
    assert "deleted" not in log and query(root, "FROM widgets WHERE text = 'Delete account'")
    ((flow, raw),) = query(root, "SELECT flow, raw FROM findings WHERE exception LIKE '%IllegalState%' AND hits = 3")
    assert "key=‹NOTES_PASSWORD›" in raw and files_holding(root, "sesame") == []
    replays = replay_flows(Plan([load_flow(Path(flow))], sweep.app, load_settings(path)), 1, opener(Locked, log=log))
    assert replays.results[0].outcome == "crashed"


def test_without_the_rule_the_button_is_pressed(tmp_path, config):
    log = []
    fake_sweep(tmp_path / "store", opener(Locked, log=log), config=config(), budget="300ev")
    assert "deleted" in log


def test_a_wrong_password_is_no_pass(tmp_path, config, monkeypatch):
    monkeypatch.setenv("NOTES_PASSWORD", "wrong-horse")
    with pytest.raises(Incomplete, match=r"login\.yaml failed: it ran to its end, but its screen still shows"):
        fake_sweep(tmp_path / "store", opener(Locked, log=[]), config=config())
    assert query(tmp_path / "store", "SELECT status FROM sweeps") == [("partial",)]


def test_a_required_screen_that_is_not_reached_is_no_pass(tmp_path, config):
    sweep = fake_sweep(tmp_path / "s", opener(Locked, log=[]), config=config('require = "Checkout"'), budget="100ev")
    outcome = outcome_of(sweep)
    assert outcome.exit_status == 3 and "not reached: Checkout" in outcome.problems[0]


def test_a_missing_secret_is_refused_before_the_store_is_touched(tmp_path, config, monkeypatch):
    monkeypatch.delenv("NOTES_PASSWORD")
    monkeypatch.setenv("NOTES_PASSWORD_1", PASSWORD)
    with pytest.raises(BadInput, match="NOTES_PASSWORD"):
        new_sweep(tmp_path / "store", config=config(), workers=2)
    assert not (tmp_path / "store").exists()


def test_each_worker_may_have_a_secret_of_its_own(config, monkeypatch):
    monkeypatch.setenv("NOTES_PASSWORD", "wrong-horse")
    monkeypatch.setenv("NOTES_PASSWORD_2", PASSWORD)
    assert find(steered(config(), worker=2)[0].begin().after.tree, "Add")
    with pytest.raises(Incomplete):
        steered(config(), worker=1)[0].begin()


def test_setup_fires_whenever_its_screen_shows_and_is_in_no_trace(config):
    session, log = steered(config())
    in_settings(session)
    act(session, a.Tap, "Sign out")
    assert log == ["login", "login"] and len(session.steps) == 4 and find(session.current.tree, "Export")


@pytest.mark.parametrize(
    ("device", "remembers", "logins"), [(Saving, True, 1), (Saving, False, 6), (FakeDevice, True, 5)]
)
def test_a_snapshot_saves_the_logins_where_it_can(config, device, remembers, logins):
    session, log = steered(config(), device, remembers=remembers)
    assert all(find(session.begin().after.tree, "Add") for _ in range(5))
    assert len(log) == logins


def test_a_login_behind_a_splash_screen_is_saved_too(config):
    class Slow(Locked):
        is_up = False

        def render(self):
            return super().render() if self.is_up else label("Loading")

        def tick(self, milliseconds):
            self.is_up = self.is_up or milliseconds >= 1000

    session, log = steered(config(), Saving)
    session.device.script = partial(Slow, log=log)
    for _ in range(3):
        session.begin()
        assert find(session.perform(BoundAction(a.Wait(1000))).after.tree, "Add")
    assert log == ["login"]


def test_a_secret_on_screen_is_painted_over(config):
    recorder = ListRecorder()
    session, _ = steered(config(), Saving, recorder=recorder)
    session.wants_screenshot = lambda _: True
    in_settings(session)
    tree, picture = session.current.tree, Image.open(io.BytesIO(recorder.screenshots[session.steps[-1].screenshot]))
    assert picture.getpixel(tree[find(tree, "key")].center) == (0, 0, 0)
    assert picture.getpixel(tree[find(tree, "Export")].center) == (255, 255, 255)


def test_no_kind_of_action_reaches_an_avoided_widget(config):
    session, log = steered(config('avoid = "Delete account"'))
    in_settings(session)
    x, y = session.current.tree[find(session.current.tree, "Delete account")].center
    for action in (a.TapPoint(x, y), a.Swipe(x, y, x + 1, y)):
        with pytest.raises(Refused):
            session.perform(BoundAction(action))
    script = f"appId: {PACKAGE}\n---\n- tapOn: More options\n- tapOn: Settings\n- tapOn: Delete account\n"
    with pytest.raises(Refused):
        run_flow(session, parse_flow(script))
    assert "deleted" not in log


@pytest.mark.parametrize(("avoided", "is_refused"), [("Sign in", True), ("Delete account", False)])
def test_enter_does_not_submit_a_form_whose_button_is_avoided(tmp_path, avoided, is_refused):
    (tmp_path / "config.toml").write_text(f'steering.avoid = "{avoided}"')
    session, _ = steered(tmp_path / "config.toml")
    session.begin()
    act(session, a.SetText, "Password", "x")
    with pytest.raises(Refused) if is_refused else contextlib.nullcontext():
        session.perform(BoundAction(a.PressKey("enter")))


def test_an_avoided_activity_is_left_at_once(config):
    session, _ = steered(config('avoid_activities = ["SettingsActivity"]'))
    in_settings(session)
    assert session.current.activity == f"{PACKAGE}.MainActivity"


def test_the_backend_is_reset_with_the_app(tmp_path, config):
    (tmp_path / "reset.py").write_text("import os; open('resets', 'a').write(os.environ['DROIDSWEEP_WORKER'])")
    session, _ = steered(config(f"reset_command = [{sys.executable!r}, 'reset.py']"), worker=2)
    session.begin()
    session.begin()
    assert (tmp_path / "resets").read_text() == "22"
    (tmp_path / "reset.py").write_text("import os; exit('refused ' + os.environ['NOTES_PASSWORD'])")
    with pytest.raises(Incomplete, match=r"exited with 1 \(refused ‹NOTES_PASSWORD›\)"):
        session.begin()


def test_hints_hold_for_every_technique(tmp_path):
    (tmp_path / "hints.txt").write_bytes(
        f"# ours\r\n{PACKAGE}:id/body: a: b\r\nTITLE: No. {{01..09}}\r\n".encode("utf-8-sig")
    )
    (tmp_path / "config.toml").write_text('[steering]\nhints = "hints.txt"')
    fake_sweep(tmp_path / "s", config=tmp_path / "config.toml")
    typed = "SELECT DISTINCT stage FROM steps JOIN traces USING (trace) WHERE regexp_matches(arguments, ?)"
    for pattern in (r'"text":"No\. 0[1-9]"', '"text":"a: b"'):
        assert {("exploration",), ("stress",)} <= set(query(tmp_path / "s", typed, pattern))


def test_a_bad_hint_is_refused_with_its_line(tmp_path):
    (tmp_path / "hints.txt").write_text("name: Tea\njust words\n")
    with pytest.raises(BadInput, match=r"hints\.txt:2"):
        list(read_hints(tmp_path / "hints.txt"))


@pytest.mark.parametrize(
    ("name", "matches"), [("*.Pay*", True), (".payactivity", True), ("Pay", False), ("PayA*Activity", False)]
)
def test_names_match_whole_texts(name, matches):
    assert Names([name]).has_activity("org.shop.PayActivity") == matches


def test_a_stuck_policy_gets_back_pressed_for_it():
    class Stubborn:
        fidelity = Fidelity.FAITHFUL

        def observe(self, step):
            pass

        def choose(self, observation):
            return BoundAction(a.PressKey("tab" if observation.tree.floating else "menu"))

    recorder = ListRecorder()
    explore(fake_session(recorder=recorder, meter=Meter(Budget(MAX_IDLE + 3, "ev"))), Stubborn())
    (trace,) = recorder.traces
    assert trace.end_reason is EndReason.BUDGET and trace.steps[-1].action == a.PressKey("back")


def test_a_setup_flow_that_reaches_an_avoided_widget_fails_by_its_name(config):
    session, log = steered(config('avoid = "Sign in"'))
    with pytest.raises(Incomplete, match=r"login\.yaml failed: .* avoids"):
        session.begin()
    assert log == []


@pytest.mark.parametrize(
    ("env", "typed", "rest"),
    [
        ("{BASE: open/Sesame}", "${BASE} 9", "open/Sesame"),
        ("{END: '9'}", "open/Sesame ${END}", "open/Sesame "),
        ("{BASE: open/Sesame}", "${BASE} ${NINE}", "open/Sesame"),
    ],
)
def test_the_parts_of_a_password_are_withheld_from_the_stored_flow(tmp_path, config, monkeypatch, env, typed, rest):
    monkeypatch.setenv("NINE", "9")
    (tmp_path / "login.yaml").write_text(LOGIN.replace("---", f"env: {env}\n---").replace("${NOTES_PASSWORD}", typed))
    sweep = fake_sweep(tmp_path / "s", opener(Locked, log=[]), config=config(), budget="30ev", techniques="ape")
    assert files_holding(tmp_path / "s", "sesame") == []

    stored = settings_of(Store(tmp_path / "s").sweep())
    names = list(load_copy(Path(stored.steering.setup[0].flow), Copies(sweep.folder)).secrets)
    for name, value in zip(names, ["9", rest] if "END" in env else [rest, "9"], strict=False):
        monkeypatch.setenv(name, value)
    session = fake_session(Locked, log=[])
    steer(session, stored.model_copy(update={"secrets": tuple(names)}), 1)
    assert find(session.begin().after.tree, "Add")
