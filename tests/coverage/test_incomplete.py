"""A sweep that tested almost nothing is not a pass, and one of a small app is."""

import dataclasses
from functools import partial
from random import Random
from types import SimpleNamespace

import pytest

from droidsweep.apk.app import Component
from droidsweep.base import budget
from droidsweep.base.budget import Budget, Meter
from droidsweep.coverage.shortfalls import shortfall
from droidsweep.coverage.visited import visited_in
from droidsweep.execute.explore import explore
from droidsweep.gui.tree import Flag
from droidsweep.history.outcome import outcome_of
from droidsweep.pipeline.settings import Settings
from droidsweep.techniques.ape.monkey import MonkeyPolicy
from tests.support import sweeps
from tests.support.fake_app import Crash, NotesApp, ScriptedApp
from tests.support.fake_device import APP, FakeDevice, fake_session
from tests.support.sweeps import fake_sweep, opener
from tests.support.trees import PACKAGE, button, checkbox, column, dialog, field, label, listing, node

pytestmark = pytest.mark.slow

ONLINE = {"permissions": ("android.permission.INTERNET",)}
LARGE = {"components": (*APP.components, *(Component("activity", f"{PACKAGE}.More{n}") for n in range(5)))}


class Pages(ScriptedApp):
    """Shows `pages[name](self)`, starting with the first."""

    def __init__(self, data, pages):
        super().__init__(data)
        self.pages, self.page, self.count, self.typed = pages, next(iter(pages)), 0, ""

    def render(self):
        return self.pages[self.page](self)

    def link(self, text, page):
        return button(text, on_tap=partial(setattr, self, "page", page))

    def add(self):
        self.count += 1

    def entry(self, hint, flags=0):
        return field(self.typed, hint=hint, flags=flags, on_text=partial(setattr, self, "typed"))


def login(app):
    complaint = label(f"{app.typed} 不存在" if app.count else "")
    entries = app.entry("邮箱"), field(hint="密码", flags=Flag.PASSWORD)
    links = app.link("注册", "register"), app.link("忘记密码", "forgot")
    return column(label("登录"), complaint, *entries, button("确定", on_tap=app.add), *links)


def lack_a_library():
    raise Crash("java.lang.UnsatisfiedLinkError: no auth in java.library.path", "MainActivity.signIn")


LOGIN = {
    "login": login,
    "register": lambda app: column(label("注册"), field(flags=Flag.PASSWORD), app.link("返回", "login")),
    "forgot": lambda app: column(label("找回"), app.entry("邮箱"), button("发送"), app.link("返回", "login")),
}
WELCOME = {"welcome": lambda app: column(label("欢迎"), app.link("开始", "login")), **LOGIN}
ERROR = {"error": lambda _: column(label("Keine Verbindung"), button("Wiederholen"))}
PROVIDER = {
    "login": lambda app: column(app.link("Mit Google anmelden", "failed")),
    "failed": lambda app: dialog(label("Fehler 12500"), app.link("OK", "login")),
}
NATIVE = {"login": lambda _: column(button("Mit Google anmelden", on_tap=lack_a_library))}
SERVER = {"form": lambda app: column(app.entry("URL"), label("?" * min(app.count, 2)), button("→", on_tap=app.add))}
ATTEMPTS = {
    "login": lambda app: column(field(flags=Flag.PASSWORD), label(f"Versuch {app.count}"), button("OK", on_tap=app.add))
}
SPLASH = {"splash": lambda _: column(label("Laden…"), node("ProgressBar"))}


def sweep(tmp_path, monkeypatch, pages, manifest=None, config="", **flags):
    monkeypatch.setattr(sweeps, "APP", dataclasses.replace(APP, **(manifest or {})))
    (tmp_path / "login.yaml").write_text(f"appId: {PACKAGE}\n---\n- tapOn: OK\n")
    (tmp_path / "config.toml").write_text(config)
    device = opener(Pages, pages=pages) if isinstance(pages, dict) else opener(pages)
    flags = {"budget": "90ev", "techniques": "ape", **flags}
    return outcome_of(fake_sweep(tmp_path / "store", device, config=tmp_path / "config.toml", **flags))


@pytest.mark.parametrize(
    ("pages", "manifest", "flags", "cause"),
    [
        (LOGIN, None, {"budget": "300ev"}, "never got past the login in MainActivity (“登录”"),
        (ATTEMPTS, LARGE, {}, "never got past the login"),
        (WELCOME, None, {"techniques": "genie"}, "add a flow that logs in"),
        (ERROR, ONLINE, {"techniques": "appdoctor"}, "first screen, MainActivity (“Keine Verbindung”, “Wiederholen”)"),
        (PROVIDER, ONLINE, {}, "never got past its first screen"),
        (NATIVE, ONLINE, {}, "never got past its first screen"),
        (SERVER, LARGE, {}, "never got past its first screen"),
        (SPLASH, None, {}, "first screen, MainActivity (“Laden…”)"),
        (NotesApp, None, {"budget": "3ev"}, "used up on starting the app, which got no input; raise --budget"),
    ],
    ids=["login", "attempts", "welcome", "error", "provider", "native", "server", "splash", "resets"],
)
def test_a_sweep_that_was_stopped_says_by_what(tmp_path, monkeypatch, pages, manifest, flags, cause):
    outcome = sweep(tmp_path, monkeypatch, pages, manifest, **flags)
    assert outcome.exit_status == 3 and cause in outcome.problems[0]


class NotesWithAccount(NotesApp):
    """The list is there for all, and one button leads to a login."""

    def __init__(self, data):
        super().__init__(data, fixed=True)

    def render(self):
        if self.stack[-1] == "AccountActivity":
            return column(label("Account"), field(hint="Name"), field(flags=Flag.PASSWORD), button("Sign in"))
        return super().render()

    def main(self):
        return column(button("Account", on_tap=partial(self.open, "AccountActivity")), super().main())


@pytest.mark.parametrize(
    ("pages", "manifest"),
    [
        ({"counter": lambda app: column(label(str(app.count)), button("+", on_tap=app.add))}, ONLINE),
        ({"torch": lambda app: column(checkbox("Light", app.count % 2, on_tap=app.add))}, ONLINE),
        ({"list": lambda _: listing(*(column(label(f"Row {n}"), on_tap=str) for n in range(8)))}, ONLINE),
        ({"greeter": lambda app: column(label("Greeter"), app.entry("Name"), label(f"Hi {app.typed}"))}, ONLINE),
        ({"bell": lambda _: column(label("Bell"), button("Ring"))}, None),
        (NotesWithAccount, ONLINE),
    ],
    ids=["counter", "torch", "list", "greeter", "bell", "account"],
)
def test_a_small_app_and_one_with_a_login_aside_pass(tmp_path, monkeypatch, pages, manifest):
    outcome = sweep(tmp_path, monkeypatch, pages, manifest, budget="150ev")
    assert (outcome.exit_status, outcome.problems) == (0, [])


@pytest.mark.parametrize(("ran", "passes"), [([True, True, True], True), ([True, False, False], False)])
def test_an_online_app_that_is_one_form_passes_if_its_code_ran(ran, passes):
    session = fake_session(Pages, pages=SERVER, meter=Meter(Budget(60, "ev")))
    explore(session, MonkeyPolicy(Random(0), session.device.profile))
    app = dataclasses.replace(APP, components=APP.components[:1], **ONLINE)
    methods = {f"{PACKAGE}.MainActivity.method{number}()V": reached for number, reached in enumerate(ran)}
    assert (shortfall(visited_in(session.recorder.traces, PACKAGE), app, Settings(), methods, []) is None) is passes


@pytest.mark.parametrize("pages", [LOGIN, PROVIDER], ids=["password", "provider"])
def test_a_login_flow_that_never_ran_is_named_as_the_cause(tmp_path, monkeypatch, pages):
    outcome = sweep(tmp_path, monkeypatch, pages, config='steering.setup = [{flow = "login.yaml", when = "Sing in"}]')
    assert outcome.exit_status == 3 and "when = 'Sing in'; correct that name" in outcome.problems[0]


def test_a_login_that_is_required_is_what_the_user_wants_tested(tmp_path, monkeypatch):
    assert sweep(tmp_path, monkeypatch, LOGIN, config='steering.require = "密码"').exit_status == 0


def test_requiring_the_only_activity_does_not_excuse_a_login(tmp_path, monkeypatch):
    assert sweep(tmp_path, monkeypatch, LOGIN, config='steering.require = "MainActivity"').exit_status == 3


def test_a_scan_alone_needs_no_input(tmp_path, monkeypatch):
    assert sweep(tmp_path, monkeypatch, LOGIN, techniques="apechecker").exit_status == 0


@pytest.mark.parametrize(("boot", "reset", "inputs"), [(0, 8, 8), (6, 2, 8), (0, 60, 10), (0, 1, 4)])
def test_a_slow_start_leaves_time_for_input(monkeypatch, boot, reset, inputs):
    """The budget is 5 s of a clock on which each event takes 1 s."""
    clock = SimpleNamespace(now=0, monotonic=lambda: clock.now)
    monkeypatch.setattr(budget, "time", clock)

    class Slow(FakeDevice):
        def reset(self, app, env):
            clock.now += reset
            return super().reset(app, env)

        def perform(self, action, fidelity, *, settle=True):
            clock.now += 1
            return super().perform(action, fidelity)

    session = fake_session(meter=Meter(Budget(5, "s")))
    session.guard.device = Slow(partial(NotesApp, fixed=True))
    clock.now += boot
    assert explore(session, MonkeyPolicy(Random(0), session.device.profile))
    assert len(session.device.performed) == inputs
