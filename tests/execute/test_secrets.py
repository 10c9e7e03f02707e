import io
from functools import partial

import pytest
from PIL import Image

from droidsweep.base.errors import BadInput
from droidsweep.execute.secrets import Secrets
from droidsweep.gui import actions as a
from droidsweep.gui.tree import Flag
from droidsweep.pipeline.steering import steer
from droidsweep.runner.config import load_settings
from tests.execute.test_steering import Saving
from tests.support.fake_app import NotesApp
from tests.support.fake_device import ListRecorder, act, fake_session
from tests.support.trees import button, column, field, find, label

FRAME = "\tat a.b.test(SourceFile:42)"


@pytest.mark.parametrize(
    ("value", "shown", "stored"),
    [
        ("42", "PIN: 42.", "PIN: ‹S›."),
        ("42", "?pin=42&n=420", "?pin=‹S›&n=420"),
        ("42", "3.42 at 12:42, 1,42", None),
        ("e", "Settings, Delete", None),
        ("a7x", "Code A7X", "Code ‹S›"),
        ("42", f"Oops 42\n{FRAME}", f"Oops ‹S›\n{FRAME}"),
        ("test", FRAME, None),
        ("hunter2secret", "Key: hunter2s…", "Key: ‹S›…"),
        ("hunter2secret", "HUN... and hu****", "‹S›... and ‹S›****"),
        ("hunter2secret", "…cret, ••••secret", "…‹S›, ••••‹S›"),
        ("hunter2secret", "hunter2…ret", "‹S›…‹S›"),
        ("hunter2secret", "Saved Hunter2se", "Saved ‹S›"),
        ("hunter2secret", "A hunter hunts a secret. Thunder…", None),
        ("password123", "Forgot password?", None),
        ("straße99", "STRASSE99", "‹S›"),
        ("41112222", "Card 4111 2222", "Card ‹S›"),
    ],
)
def test_a_secret_is_hidden_and_the_apps_words_are_not(monkeypatch, value, shown, stored):
    monkeypatch.setenv("S", value)
    secrets = Secrets()
    secrets.add("S")
    assert secrets.hide(shown) == (stored or shown)


def test_a_token_reads_no_variable_that_the_run_did_not_name(monkeypatch):
    monkeypatch.setenv("DEPLOY_KEY", "abcdef")
    with pytest.raises(BadInput, match="--secret DEPLOY_KEY"):
        Secrets().reveal("‹DEPLOY_KEY›")


class Form(NotesApp):
    """It shows the code backwards and spaced out, so that its letters do not give it away."""

    code = name = password = ""

    def render(self):
        return column(
            field(" ".join(reversed(self.code)), hint="Code", on_text=partial(setattr, self, "code")),
            field(self.name, hint="Name", on_text=partial(setattr, self, "name")),
            field(self.password, hint="Password", flags=Flag.PASSWORD, on_text=partial(setattr, self, "password")),
            label(f"Hello {self.password}", id="hello"),
            button("7"),
        )


def on_form(tmp_path, hints, script=Form):
    (tmp_path / "hints.txt").write_text(hints)
    (tmp_path / "config.toml").write_text('[steering]\nhints = "hints.txt"')
    session = fake_session(recorder=ListRecorder())
    session.guard.device, session.wants_screenshot = Saving(script), lambda _: True
    steer(session, load_settings(tmp_path / "config.toml"), 1)
    session.begin()
    return session


def text_of(session, name):
    return session.current.tree[find(session.current.tree, name)].text


@pytest.mark.parametrize("value", ["7", "739", "tiger-lily"])
def test_the_field_is_hidden_whatever_it_shows_until_it_gets_other_text(tmp_path, monkeypatch, value):
    monkeypatch.setenv("CODE", value)
    session = on_form(tmp_path, "Code: ${CODE}")
    act(session, a.SetText, "Code", "‹CODE›")
    step = act(session, a.SetText, "Name", "Ann")
    assert session.device.task.code == value
    assert [text_of(session, name) for name in ("Code", "Name", "7")] == ["‹CODE›", "Ann", "7"]
    tree, picture = step.after.tree, Image.open(io.BytesIO(session.recorder.screenshots[step.screenshot]))
    assert [picture.getpixel(tree[find(tree, name)].center)[0] for name in ("Code", "Name")] == [0, 255]
    act(session, a.SetText, "Code", "ab")
    assert text_of(session, "Code") == "b a"


def test_a_hints_text_is_a_secret_only_in_a_password_field(tmp_path):
    session = on_form(tmp_path, "Name: Annabel\nPassword: password")
    assert act(session, a.SetText, "Name", "Annabel").action.text == "Annabel"
    assert act(session, a.SetText, "Password", "password").action.text == "‹TYPED_PASSWORD_1›"
    assert session.device.task.password == "password" and text_of(session, "Name") == "Annabel"
    assert text_of(session, "hello") == "Hello ‹TYPED_PASSWORD_1›"
    assert text_of(session, "Password") == "‹TYPED_PASSWORD_1›"  # and its label is still there


class Toggled(Form):
    is_shown, input_type = False, 0

    def render(self):
        flags = 0 if self.is_shown or self.input_type else Flag.PASSWORD
        typing = partial(setattr, self, "password")
        entry = field(self.password, hint="Password", flags=flags, input_type=self.input_type, on_text=typing)
        return column(entry, button("Show", on_tap=partial(setattr, self, "is_shown", True)))


def test_a_password_field_stays_one_while_a_toggle_shows_its_text(tmp_path):
    session = on_form(tmp_path, "Password: hunter2secret", Toggled)
    session.begin()
    act(session, a.Tap, "Show")
    assert act(session, a.SetText, "Password", "hunter2secret").action.text == "‹TYPED_PASSWORD_1›"
    assert text_of(session, "Password") == "‹TYPED_PASSWORD_1›"


@pytest.mark.parametrize(("input_type", "is_secret"), [(0x80091, True), (0xE1, True), (0x12, True), (0x11, False)])
def test_the_input_type_tells_a_password_field_that_shows_its_text(tmp_path, input_type, is_secret):
    session = on_form(tmp_path, "Password: 80417355", type("Typed", (Toggled,), {"input_type": input_type}))
    act(session, a.SetText, "Password", "80417355")
    assert text_of(session, "Password") == ("‹TYPED_PASSWORD_1›" if is_secret else "80417355")
