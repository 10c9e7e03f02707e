"""The settings of the phone: in the config, in a flow, and on the embedded device."""

from contextlib import closing

import pytest

from droidsweep.apk.load import load_app
from droidsweep.base.errors import BadInput
from droidsweep.device.embedded.device import EmbeddedDevice
from droidsweep.device.port import Environment
from droidsweep.device.settings import Phone
from droidsweep.execute.session import Session
from droidsweep.flows import Outcome, export_flow, parse_flow, run_flow
from droidsweep.gui import actions as a
from droidsweep.gui.trace import EndReason
from droidsweep.runner.config import load_settings
from tests.support.apk_builder import app_or_skip
from tests.support.fake_device import ListRecorder, act

TABLET = Phone(screen="800x1280", locale="de-DE", time_zone="Asia/Tokyo", dark_mode=True, font_scale=1.3)


def phone_of(tmp_path, table):
    (tmp_path / "config.toml").write_text(f"[phone]\n{table}", encoding="utf-8")
    return load_settings(tmp_path / "config.toml").phone


def test_settings_read_as_people_write_them(tmp_path):
    table = 'screen = "1280 X 800 dp"\nLocale = "de_de"\ntime-zone = "asia/tokyo"\ndark_mode = true\nfont_scale = 1.3'
    assert phone_of(tmp_path, table) == TABLET
    assert [Phone(locale=tag).locale for tag in ("pt-rBR", "zh-hant-tw", "es-419")] == ["pt-BR", "zh-Hant-TW", "es-419"]


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ('screen = "1440x3120"', "phone.screen: write a size in dp"),
        ('locale = "German"', "phone.locale: write a language tag"),
        ('time_zone = "Europe/Berln"', "did you mean Europe/Berlin"),
        ("font_scale = 130", "phone.font_scale"),
    ],
)
def test_a_bad_setting_is_named(tmp_path, table, message):
    with pytest.raises(BadInput, match=message):
        phone_of(tmp_path, table)


@pytest.mark.parametrize(
    "text",
    [
        "appId: a.b\nproperties:\n  droidsweep-time-zone: Mars/Olympus\n---\n- back\n",
        "appId: a.b\n---\n- droidsweep: {do: set-time-zone, time_zone: Mars/Olympus}\n",
    ],
)
def test_a_bad_setting_in_a_flow_names_its_line(text):
    with pytest.raises(BadInput, match=r"flow.yaml:3: .*no such time zone"):
        parse_flow(text)


def status(session):
    act(session, a.Tap, "Settings")
    return next(widget.text for widget in session.current.tree if widget.description == "status")


@pytest.mark.device
@pytest.mark.parametrize("api", [28, 35])
def test_the_app_feels_each_setting_a_flow_keeps_them_and_a_reset_puts_them_back(api):
    with closing(EmbeddedDevice(api)) as device:
        session = Session(device, load_app(app_or_skip("contract")), Environment(phone=TABLET), ListRecorder())
        session.begin()
        assert status(session) == (tablet := "night true font 1.3 de-DE Abbrechen Asia/Tokyo 9 800dp")
        assert (session.current.tree[0].right, device.profile.width) == (1600, 1600)
        for action in a.SetLocale("fr-FR"), a.SetTimeZone("America/Lima"), a.SetDarkMode(False), a.ProcessDeath():
            session.perform(a.BoundAction(action))
        assert status(session) == (changed := "night false font 1.3 fr-FR Annuler America/Lima -5 800dp")
        flow = export_flow(session.end(EndReason.DONE), session.app, env=session.env)
        session.begin()
        assert status(session) == tablet
        for action in a.SetLocale("fr-FR"), a.SetTimeZone("America/Lima"), a.SetLocale(), a.SetTimeZone():
            session.perform(a.BoundAction(action))
        assert status(session) == tablet

        session.env = Environment()
        assert run_flow(session, parse_flow(f"{flow}- assertVisible: {changed}\n")).outcome is Outcome.PASSED
        session.begin()
        assert status(session) == "night false font 1.0 en-US Cancel UTC 0 360dp"
