from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from pathlib import Path

import pytest

from droidsweep.apk.resources import Resources
from droidsweep.device.settings import Phone
from droidsweep.diagnose.comparisons import shortened
from droidsweep.execute.executor import Executor
from droidsweep.execute.oracle import SetAside
from droidsweep.flows import Outcome, load_flow, run_flow
from droidsweep.gui import actions as a
from droidsweep.gui.trace import EndReason
from droidsweep.gui.tree import Flag
from droidsweep.history.outcome import outcome_of
from droidsweep.screens.reader import Reader
from droidsweep.techniques.settings import mutants
from droidsweep.techniques.settings.comparison import SettingsComparison, contrasts
from droidsweep.techniques.settings.translations import Translations, Untranslated
from tests.support.fake_app import ScriptedApp
from tests.support.fake_device import FakeDevice, fake_session
from tests.support.sweeps import fake_sweep
from tests.support.trees import button, checkbox, column, field, find, label, node

GERMAN = {
    "Good day": "Guten Tag",
    "Options": "Optionen",
    "Rain": "Regen",
    "Show the wind": "Wind zeigen",
    "Sun": "Sonne",
}
CAMERA = "android.permission.CAMERA"


class Weather(ScriptedApp):
    """Whatever its bugs, it has a clock, and loses what was typed whenever its screen is rebuilt.

    - "cached": it reads its greeting only when it starts.
    - "switch": a preference that was once on hides the rain for good.
    - "camera": it does not notice that it has its permission back.
    - "offline": it does not notice that the network is back.
    """

    def __init__(self, data, *, phone, bugs):
        super().__init__(data)
        self.phone, self.bugs, self.typed, self.age = phone, bugs, "", 0
        self.greeting, self.has_camera = self.say("Good day"), phone.granted

    def say(self, text):
        return GERMAN.get(text, text) if self.phone.locale == "de-DE" else text

    def render(self):
        if self.stack[-1] == "SettingsActivity":
            return column(
                checkbox(self.say("Show the wind"), self.data.get("wind", False), id="wind", on_tap=self.switch)
            )
        return column(
            label(self.greeting if "cached" in self.bugs else self.say("Good day"), id="greeting"),
            label(f"Up for {self.age // 1000}", id="age"),
            label(self.say("Sun" if self.data.get("dry") else "Rain"), id="sky"),
            label("Tap a day to see its hours"),
            *[label("Sky view")] * (self.has_camera if "camera" in self.bugs else self.phone.granted),
            *[label("Radar")] * (not self.phone.was_offline if "offline" in self.bugs else self.phone.is_online),
            field(self.typed, id="town", on_text=partial(setattr, self, "typed")),
            button(self.say("Options"), id="options", on_tap=partial(self.stack.append, "SettingsActivity")),
        )

    def switch(self):
        self.data.update(wind=not self.data.get("wind"), dry="switch" in self.bugs)

    def recreate(self):
        self.typed = ""

    def tick(self, milliseconds):
        self.age += milliseconds


class WeatherPhone(FakeDevice):
    def __init__(self, *bugs):
        super().__init__(partial(Weather, phone=self, bugs=bugs))

    def reset(self, app, env):
        self.locale, self.granted, self.is_online, self.was_offline = "", True, True, False
        return super().reset(app, env)

    def _apply(self, action, position):
        if isinstance(action, a.SetLocale):
            self.locale, action = action.locale, a.Relaunch()
        if isinstance(action, a.SetPermission):
            self.granted = action.granted
            self.task = self.task if action.granted else self.script(self.data)
        if isinstance(action, a.SetNetwork):
            self.is_online, self.was_offline = action.connected, True
        super()._apply(action, position)


def session_on(*bugs):
    session = fake_session()
    session.guard.device = WeatherPhone(*bugs)
    return session


def findings(tmp_path, *bugs):
    sweep = fake_sweep(tmp_path / "store", lambda _: WeatherPhone(*bugs), budget="1500ev", techniques="settings")
    return sweep, {found["title"]: found for found in outcome_of(sweep).listed}


def test_what_any_rotation_would_lose_and_a_clock_are_no_findings(tmp_path):
    assert findings(tmp_path)[1] == {}


def test_a_kept_language_and_a_switch_that_does_not_switch_back_are_found_and_replay(tmp_path):
    _, found = findings(tmp_path, "cached", "switch")
    assert {title: (each["severity"], each["steps"]) for title, each in found.items()} == {
        "With the language changed and put back, MainActivity shows “Guten Tag” instead of “Good day”": (
            "minor",
            4,
        ),
        "With “Show the wind” changed and put back, MainActivity shows “Sun” instead of “Rain”": ("major", 4),
    }
    for each in found.values():
        flow = load_flow(Path(each["flow"]))
        assert run_flow(session_on("cached", "switch"), flow).fails_last_assertion_of(flow)
        assert run_flow(session_on(), flow).outcome is Outcome.PASSED


@pytest.mark.parametrize(("bugs", "missing"), [((), []), (("camera",), ["Sky view"])])
def test_a_permission_that_is_granted_again_brings_the_screen_back(bugs, missing):
    mutant = mutants.of_a_permission(Phone(), [], [CAMERA], None)
    found = contrasts(Executor(session_on(*bugs)), Reader(), mutant)
    assert mutant.only([range(1)]) == mutant, "shortening must not cut the return to the app"
    assert [contrast.claim.fact.words for contrast in found] == missing


@pytest.mark.parametrize(("bugs", "missing"), [((), []), (("offline",), ["Radar"])])
def test_the_network_coming_back_brings_the_screen_back(bugs, missing):
    mutant = mutants.of_the_network(Phone(), [a.Wait(100)])
    found = contrasts(Executor(session_on(*bugs)), Reader(), mutant.without_last(1))
    assert [contrast.claim.fact.words for contrast in found] == missing


@pytest.mark.parametrize(("typed", "differs"), [("09/10/2017", False), ("Oslo", True)])
def test_a_date_that_is_typed_in_another_language_may_be_read_another_way(typed, differs):
    session = session_on("cached")
    tree = session.begin().after.tree
    typing = a.SetText(a.Target.of(tree, find(tree, "town")), typed)
    session.finish(EndReason.DONE)
    mutant = mutants.of_the_phone(Phone(), [], [typing], "de-DE", 0).without_last(2)
    assert bool(list(contrasts(Executor(session), Reader(), mutant))) is differs


@pytest.mark.parametrize(("widget", "differs"), [("NumberPicker", False), ("Spinner", False), ("GridView", True)])
def test_a_form_may_keep_the_values_that_it_was_opened_with(monkeypatch, widget, differs):
    monkeypatch.setattr(Weather, "render", lambda app: column(node(widget, label(app.greeting, id="value"))))
    mutant = mutants.of_the_phone(Phone(), [], [], "de-DE", 0).without_last(2)
    assert bool(list(contrasts(Executor(session_on("cached")), Reader(), mutant))) is differs


@pytest.mark.parametrize(("typed", "differs"), [("Oslo " * 40, False), ("Oslo", True)])
def test_a_long_text_may_push_other_views_out_of_sight(monkeypatch, typed, differs):
    def render(app):
        app.is_long = getattr(app, "is_long", False) or len(app.typed) > 100
        above = [label(word, id=word) for word in ("Sky", "Wind", "Rain")][2 * app.is_long :]
        town = field(app.typed, id="town", on_text=partial(setattr, app, "typed"))
        return node("ScrollView", *above, town, *[label("Radar")] * (app.greeting == "Good day"), flags=Flag.SCROLLABLE)

    monkeypatch.setattr(Weather, "render", render)
    session = session_on()
    tree = session.begin().after.tree
    session.finish(EndReason.DONE)
    typing = a.SetText(a.Target.of(tree, find(tree, "town")), typed)
    mutant = mutants.of_the_phone(Phone(), [], [typing], "de-DE", 0).without_last(2)
    assert bool(list(contrasts(Executor(session), Reader(), mutant))) is differs


def test_what_the_app_stored_in_another_language_may_stay_in_it(monkeypatch):
    def render(app):
        if app.data.setdefault("first", app) is not app:  # the second start makes an item
            app.data.setdefault("item", app.greeting)
        return column(label(app.data.get("item", ""), id="item"))

    monkeypatch.setattr(Weather, "render", render)
    mutant = mutants.of_the_phone(Phone(), [], [], "de-DE", 0).without_last(2)
    with pytest.raises(SetAside, match="outlasts a restart"):
        shortened(SettingsComparison(Executor(session_on()), Reader(), mutant))


def test_a_format_that_is_kept_on_two_screens_is_one_finding(tmp_path, monkeypatch):
    def render(app):
        price = label(f"{len(app.stack)} €" if app.greeting != "Good day" else f"${len(app.stack)}", id="price")
        more = button("Options", id="options", on_tap=partial(app.stack.append, "TotalActivity"))
        return column(price, *[more] * (len(app.stack) == 1))

    monkeypatch.setattr(Weather, "render", render)
    assert len(findings(tmp_path)[1]) == 1


@pytest.mark.parametrize(("german", "is_reported"), [("From 9 Jun", False), ("From 15 Juni", True)])
def test_a_screen_may_keep_a_value_of_the_other_language_but_not_its_words(monkeypatch, german, is_reported):
    def render(app):
        return column(label("From 15 Jun" if app.greeting == "Good day" else german, id="week"))

    monkeypatch.setattr(Weather, "render", render)
    mutant = mutants.of_the_phone(Phone(), [], [], "de-DE", 0).without_last(2)
    assert bool(list(contrasts(Executor(session_on()), Reader(), mutant))) is is_reported


def test_a_box_that_holds_only_for_one_visit_is_not_put_back(tmp_path, monkeypatch):
    monkeypatch.setattr(Weather, "back", lambda app: (app.data.pop("wind", None), app.stack.pop()))
    assert findings(tmp_path)[1] == {}


@pytest.mark.parametrize(("lasts_ms", "is_reported"), [(4_000, False), (600_000, True)])
def test_a_difference_that_goes_by_itself_is_no_finding(monkeypatch, lasts_ms, is_reported):
    def tick(app, milliseconds):
        app.age += milliseconds
        app.greeting = app.say("Good day") if app.age > lasts_ms else app.greeting

    monkeypatch.setattr(Weather, "tick", tick)
    mutant = mutants.of_the_phone(Phone(), [], [], "de-DE", 0).without_last(2)
    with nullcontext() if is_reported else pytest.raises(SetAside, match="pause"):
        assert "Guten Tag" in shortened(SettingsComparison(Executor(session_on("cached")), Reader(), mutant)).title


@pytest.mark.parametrize(("in_french", "widget", "count"), [(True, label, 1), (False, label, 0), (True, field, 0)])
def test_a_label_is_untranslated_only_if_another_language_has_it(monkeypatch, in_french, widget, count):
    hint = "Tap a day to see its hours"
    monkeypatch.setattr(Weather, "render", lambda app: column(*(label(app.say(text)) for text in GERMAN), widget(hint)))
    strings = [(False, text, text) for text in (*GERMAN, hint)] + [(True, *pair) for pair in GERMAN.items()]
    table = Resources({}, strings + [(True, hint, "Touchez un jour")] * in_french)
    run = Executor(session_on()).run(mutants.of_the_phone(Phone(), [], [], "de-DE", 0).scenario)
    found = {(locale, sentence) for _, locale, sentence in Translations(table).left_out(run, Reader())}
    assert found == set([("de-DE", hint)] * count)
    assert Untranslated("de-DE", hint).check(run).assertion == f"- assertNotVisible: {hint}"
    assert Untranslated("de-DE", hint).check(replace(run, steps=run.steps[:1])) is None


def test_the_control_run_rebuilds_the_screens_as_often_as_the_mutant():
    control = mutants.of_the_phone(Phone(), [], [], "de-DE", 0).control()
    assert [move.action.percent for move in control.moves if isinstance(move.action, a.SetFontScale)] == [
        101,
        102,
        101,
        100,
    ]


def test_one_of_several_buttons_that_exclude_each_other_is_no_switch(tmp_path, monkeypatch):
    def themes(app):
        chosen = app.data.get("theme", "Auto")
        names = ("Auto", "Light", "Dark")
        return column(*(checkbox(n, n == chosen, id=n, on_tap=partial(app.data.update, theme=n)) for n in names))

    plain = Weather.render
    monkeypatch.setattr(Weather, "render", lambda app: themes(app) if app.stack[1:] else plain(app))
    assert findings(tmp_path)[1] == {}


class MirroredPhone(WeatherPhone):
    """A swipe to the right opens the settings, but not in Arabic, where their drawer is on the other side."""

    def _apply(self, action, position):
        if isinstance(action, a.Swipe) and self.locale != "ar-EG":
            self.task.stack.append("SettingsActivity")
        elif isinstance(action, a.Swipe):
            self.task.typed = self.moves
        super()._apply(action, position)


@pytest.mark.parametrize("moves", ["", "something else"])
def test_a_swipe_that_misses_its_drawer_from_right_to_left_is_no_finding(moves):
    session = fake_session()
    session.guard.device = MirroredPhone()
    session.guard.device.moves = moves
    mutant = mutants.of_the_phone(Phone(), [], [a.Swipe(1, 700, 540, 700)], "ar-EG", 0).without_last(2)
    executor = Executor(session)
    ends = [executor.run(scenario).steps[-1].after.activity for scenario in (mutant.control(), mutant.scenario)]
    assert ends[0] != ends[1] and not list(contrasts(executor, Reader(), mutant))
