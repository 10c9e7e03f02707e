"""People's flows mean what they mean under Maestro, exports mean the same there, and stored reproducers keep theirs."""

from dataclasses import replace
from functools import partial

import pytest
import yaml

from droidsweep.base.errors import BadInput
from droidsweep.device.port import Environment
from droidsweep.flows import export_flow, parse_flow, run_flow
from droidsweep.gui import actions as a
from droidsweep.gui.actions import BoundAction
from droidsweep.gui.trace import EndReason
from tests.support.fake_app import NotesApp, ScriptedApp
from tests.support.fake_device import APP, act, fake_session
from tests.support.trees import column, field, label

CAMERA, MICROPHONE, STEPS = (f"android.permission.{p}" for p in ("CAMERA", "RECORD_AUDIO", "ACTIVITY_RECOGNITION"))
ALL = {CAMERA, MICROPHONE, STEPS}
HEAD = f"appId: {APP.package}\n---\n"
STORED = f"# A title\n{HEAD}- launchApp:\n    clearState: true\n"  # as release 870eb5a begins a reproducer
TYPE = "- tapOn: Add\n- tapOn: Title\n- inputText: Milk\n"
BACK = a.PressKey("back")


def performed(text, session=None):
    result = run_flow(session or fake_session(), parse_flow(text))
    assert result.outcome == "passed", str(result)
    return [step.action for step in result.trace.steps[1:]]


def permissions_after(text, usual="grant"):
    """The policy at the reset, and the permissions that the app holds in the end."""
    session, seen = fake_session(), []
    session.app, session.env = (
        replace(APP, permissions=(*sorted(ALL), "android.permission.INTERNET")),
        Environment(usual),
    )
    reset = session.device.reset
    session.device.reset = lambda app, env: seen.append(env.permissions) or reset(app, env)
    held = set()
    for action in [a.ClearState(), *performed(text, session)]:
        if isinstance(action, a.ClearState):
            held = set(ALL) if seen == ["grant"] else set()
        elif isinstance(action, a.SetPermission):
            held = held | {action.permission} if action.granted else held - {action.permission}
    assert session.env.permissions == usual
    return seen[0], held


class FullScreen(ScriptedApp):
    """A field, in a window of 1080 by 2000."""

    text = ""

    def render(self):
        name = field(self.text, id="name", on_text=partial(setattr, self, "text"))
        return column(name, *(label(f"Row {n}") for n in range(19)))


def exported(*steps, env=None, script=NotesApp):
    session = fake_session(script)
    session.begin()
    for step in steps:
        if isinstance(step, a.Action):
            session.perform(BoundAction(step))
        else:
            act(session, *((a.Tap, step) if isinstance(step, str) else step))
    return export_flow(session.end(EndReason.DONE), APP, env=env)


def commands(text):
    """Those after the launch, as Maestro reads them."""
    return list(yaml.safe_load_all(text))[1][1:]


@pytest.mark.parametrize(
    ("flow", "policy", "held"),
    [
        ("- launchApp", "grant", ALL),
        ("- launchApp: {permissions: {all: deny}}", "ask", set()),
        ("- launchApp: {permissions: {camera: deny}}", "grant", set()),
        ("- launchApp: {permissions: {camera: allow}}", "grant", {CAMERA}),
        ("- launchApp: {permissions: {camera: deny, all: allow}}", "grant", ALL - {CAMERA}),
        ("- launchApp\n- launchApp: {permissions: {camera: deny}}", "grant", ALL - {CAMERA}),
        ("- launchApp\n- launchApp: {permissions: {all: unset}}", "grant", set()),
        ("- launchApp\n- launchApp: {clearState: true, permissions: {camera: allow}}", "grant", {CAMERA}),
        ("- launchApp\n- clearState\n- openLink: notes://settings", "grant", set()),
        ("- launchApp: {permissions: {all: deny}}\n- launchApp: {stopApp: false}", "ask", ALL),
        ("- launchApp: {permissions: {all: deny}}\n- launchApp: {permissions: {}}", "ask", set()),
    ],
)
def test_permissions_are_set_as_maestro_sets_them(flow, policy, held):
    assert permissions_after(HEAD + flow) == (policy, held)


def test_a_flow_that_names_no_permission_keeps_to_the_configured_policy():
    assert permissions_after(HEAD + "- launchApp\n- launchApp", "ask") == ("ask", set())


def test_the_first_start_is_under_the_named_permissions():
    session = fake_session()
    session.app = replace(APP, permissions=(CAMERA,))
    actions = performed(HEAD + "- launchApp: {permissions: {camera: deny, sms: deny}}", session)
    assert actions == [a.ClearState(), a.SetPermission(CAMERA, False), a.Launch()]


@pytest.mark.parametrize(
    ("flow", "last"),
    [
        (TYPE + "- back", [a.HideKeyboard()]),
        (TYPE + "- pressKey: Back\n- back", [a.HideKeyboard(), BACK]),
        (TYPE + "- hideKeyboard\n- back", [BACK]),
        (TYPE + "- tapOn: Save\n- back", [BACK]),
        (TYPE + "- pressKey: Enter\n- back", [BACK]),
        ("- tapOn: Add\n- tapOn: Title\n- back", [a.HideKeyboard()]),
        ("- tapOn: Add\n- back", [BACK]),
        ('- inputText: "a\\nb\\t"', [a.TypeText("ab")]),
        ('- inputText: "é\\nb"', [a.TypeText("é\nb")]),
        ("- pressKey: Tab", [a.TypeText(" ")]),
        (TYPE + "- droidsweep: {do: press-key, key: back}", [BACK]),
    ],
)
def test_keys_go_where_they_go_under_maestro(flow, last):
    assert performed(HEAD + flow)[-len(last) :] == last


def test_erasing_a_whole_field_takes_the_text_behind_the_cursor(monkeypatch):
    session = fake_session()
    send = session.device._input

    def in_the_middle(action, position):
        if isinstance(action, a.EraseText):
            session.device._edit(lambda old: old[: max(0, 2 - action.count)] + old[2:])
        else:
            send(action, position)

    monkeypatch.setattr(session.device, "_input", in_the_middle)
    performed(HEAD + TYPE + "- eraseText\n- inputText: rye\n- assertVisible: {id: title, text: rye}", session)
    performed(HEAD + TYPE + "- eraseText: 1\n- assertVisible: {id: title, text: Mlk}", session)


def test_a_selector_that_came_out_empty_is_refused():
    with pytest.raises(BadInput, match="names no widget"):
        parse_flow(HEAD + "- assertVisible: ${USER}", {"USER": ""})


def test_javas_set_intersection_matches():
    assert run_flow(fake_session(), parse_flow(HEAD + "- assertNotVisible: '[a-z&&[^x]]+'")).outcome != "passed"


@pytest.mark.parametrize(
    ("rest", "policy", "held"),
    [
        ("", "grant", ALL),
        ("    permissions:\n      all: deny\n", "deny", set()),
        ('    permissions:\n      all: deny\n- tapOn: Add  # was ["Button", "add", "Add", "1"]\n', "deny", set()),
        ("    permissions:\n      all: unset\n- killApp\n- launchApp:\n    stopApp: false\n", "ask", set()),
        ("- clearState\n- launchApp:\n    stopApp: false\n", "grant", ALL),
        (
            f"- droidsweep:\n    do: set-permission\n    permission: {CAMERA}\n    granted: false\n"
            "- launchApp:\n    stopApp: false\n",
            "grant",
            ALL - {CAMERA},
        ),
    ],
)
@pytest.mark.parametrize("usual", ["grant", "ask"])
def test_a_stored_reproducer_keeps_its_permissions(rest, policy, held, usual):
    assert permissions_after(STORED + rest, usual) == (policy, held)


def test_a_written_flow_that_begins_like_a_reproducer_is_none():
    assert permissions_after(STORED + "    permissions:\n      all: deny\n- tapOn: Add\n")[0] == "ask"


def test_a_stored_reproducer_keeps_its_keys_also_when_another_flow_includes_it(tmp_path):
    text = (
        f'{STORED}- tapOn: Add  # was ["Button", "add", "Add", "1"]\n'
        '- tapOn: Title  # field was ["EditText", "title", "Title", "0"]\n'
        '- inputText: "a\\nb"\n- pressKey: Tab\n- tapOn:\n    point: "5,6"\n- back\n'
    )
    (tmp_path / "stored.yaml").write_text(text)
    for flow in parse_flow(text), parse_flow(HEAD + "- runFlow: stored.yaml", path=tmp_path / "mine.yaml"):
        *_, typed, tab, tap, back = (step.action for step in run_flow(fake_session(), flow).trace.steps)
        assert (typed.text, tab, tap, back) == ("a\nb", a.PressKey("tab"), a.TapPoint(5, 6), BACK)


def test_an_export_leaves_permissions_alone_when_it_resumes():
    text = exported(a.ProcessDeath(), env=Environment("ask"))
    assert commands(text)[-1] == {"launchApp": {"stopApp": False, "permissions": {}}}
    assert commands(exported(a.ClearState()))[1] == {"setPermissions": {"permissions": {"all": "allow"}}}


def test_an_export_under_deny_refuses_the_prompts_that_maestro_shows():
    text = exported("Add", env=Environment("deny"))
    refusal = {"repeat": {"while": {"visible": (deny := {"id": "permission_deny.*"})}, "commands": [{"tapOn": deny}]}}
    assert commands(text) == [refusal, {"tapOn": "Add"}, refusal]
    assert permissions_after(text) == ("deny", set())


def test_an_export_closes_the_keyboard_but_never_sends_a_stray_back():
    if_up = {"runFlow": {"when": {"visible": {"id": ".*inputmethod.*"}}, "commands": ["hideKeyboard"]}}
    assert commands(exported("Add", (a.SetText, "title", "Milk"), "Save"))[3:] == ["hideKeyboard", {"tapOn": "Save"}]
    assert commands(exported("Add", "title", BACK))[2:] == [if_up, "back"]
    assert commands(exported("Add", BACK))[1:] == ["back"]
    assert commands(exported(a.HideKeyboard())) == [{"droidsweep": "hide-keyboard"}]


def test_an_export_erases_a_long_text_in_rounds():
    flow = commands(exported((a.SetText, "name", "x" * 45), (a.SetText, "name", "rye"), script=FullScreen))
    again = {"repeat": {"times": 2, "commands": [{"tapOn": {"focused": True}}, {"eraseText": 45}]}}
    assert flow[-4:-1] == [{"eraseText": 45}, again, {"inputText": "rye"}]


@pytest.mark.parametrize("step", [(a.SetText, "title", "a\nb"), a.TypeText("a\tb"), a.PressKey("tab")])
def test_what_maestro_would_type_wrongly_is_exported_as_our_command(step):
    assert list(commands(exported("Add", step))[1]) == ["droidsweep"]


def test_exported_points_are_percents_and_still_replay_to_the_pixel():
    steps = [a.TapPoint(541, 1001), a.Swipe(1, 960, 1079, 961)]
    text = exported(*steps, script=FullScreen)
    assert commands(text) == [
        {"tapOn": {"point": "50%,50%"}},
        {"swipe": {"start": "0%,48%", "end": "99%,48%", "duration": 400}},
    ]
    assert performed(text) == steps
    assert performed(text.replace("50%,50%", "10%,50%"))[0] == a.TapPoint(108, 960)
    wider = fake_session()
    wider.device.profile = replace(wider.device.profile, width=2160, height=4000)
    assert performed(text, wider)[0] == a.TapPoint(1082, 2002)
