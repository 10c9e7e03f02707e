"""JavaScript, and the commands that remember or make up values. The expectations follow Maestro's source."""

import re

import pytest

from droidsweep.base.errors import BadInput
from droidsweep.flows import run_flow, scripts
from droidsweep.gui import actions as a
from tests.support.fake_device import fake_session

FIELD = "- tapOn: Add\n- tapOn: Title\n"


def actions(result, kind):
    return [step.action for step in result.trace.steps if isinstance(step.action, kind)]


def typed(result):
    assert result.outcome == "passed", result
    return [action.text for action in actions(result, a.TypeText)]


@pytest.mark.parametrize(
    ("commands", "texts"),
    [
        ("- inputText: ${1 + 1} and ${'a'.toUpperCase()}", ["2 and A"]),
        ("- inputText: ${NOT_SET || 'else'}", ["else"]),
        ("- inputText: ${typeof notSet}-${maestro.platform}", ["undefined-android"]),
        ("- evalScript: '${output.a = {b: [1, 2]}}'\n- inputText: ${output.a.b.length}", ["2"]),
        ("- evalScript: ${var kept = 1}\n- inputText: ${typeof kept}", ["undefined"]),
        ("- inputText: ${json('[7]')[0]} ${relativePoint(0.5, 0.101)}", ["7 50%,11%"]),
        ("- copyTextFrom: {id: save}\n- pasteText\n- inputText: ${maestro.copiedText}!", ["Save", "Save!"]),
        ("- copyTextFrom: {id: body}\n- action: pasteText", ["Body"]),
        ("- pasteText\n- setClipboard: abc\n- pasteText", ["abc"]),
        ("- evalScript: ${output.n = 2}\n- repeat: {times: '${output.n}', commands: [inputText: x]}", ["x", "x"]),
        (
            "- evalScript: ${output.n = 0}\n"
            "- repeat: {while: {true: '${output.n < 3}'}, commands: [inputText: '${output.n++}']}",
            ["0", "1", "2"],
        ),
        ("- runFlow: {when: {true: '${NOT_SET}'}, commands: [inputText: '${NOT_SET}']}", []),
        ("- runFlow: {when: {true: '${0.0}'}, commands: [inputText: x]}", []),
        (
            "- runFlow:\n    env: {N: '${output.n = 5}'}\n    commands:\n"
            "      - runFlow: {env: {N: '${N + 1}'}, commands: [inputText: '${N}']}\n"
            "      - evalScript: ${output.n = 9}\n      - inputText: ${N}",
            ["51", "5"],
        ),
    ],
)
def test_what_is_typed(run, commands, texts):
    assert typed(run(FIELD + commands)) == texts


def test_a_script_file_has_its_env_and_a_console(run, tmp_path):
    (tmp_path / "greet.js").write_text("const who = `${WHO}`\noutput.text = who + PIN\nconsole.log('pin', PIN)")
    commands = "- runScript: {file: greet.js, env: {WHO: Ann}}\n- inputText: ${output.text} ${typeof WHO}"
    result = run(FIELD + commands, {"PIN": "4711"})
    assert (typed(result), result.log) == (["Ann4711 undefined"], ["pin ${PIN}"])


def test_a_syntax_error_names_the_script_and_its_line(load, tmp_path):
    (tmp_path / "bad.js").write_text("let a = 1\n\nlet = = 2\n")
    with pytest.raises(BadInput, match=r"bad\.js:3: this is not valid JavaScript"):
        load("- runScript: bad.js")


@pytest.mark.parametrize(
    ("script", "reason"),
    [
        ("while (true) {}", "was stopped after"),
        ("while (true) try { while (true) {} } catch {}", "was stopped after"),
        ("/(a+)+b/.test(output.x || 'a'.repeat(60))", "was stopped after"),
        ("const all = []; while (true) all.push(new ArrayBuffer(1 << 24))", "over 64 MiB"),
        ("(function f() { f() })()", "stack"),
        ("http.get('x')", "no network"),
        ("require('fs')", "not a function"),
        ("std.open('x')", "undefined"),
        ("throw new Error('wrong ' + PIN)", "wrong ${PIN}"),
    ],
)
def test_a_script_that_fails_ends_the_flow_even_if_it_is_optional(run, monkeypatch, script, reason):
    monkeypatch.setattr(scripts, "MAX_SECONDS", 0.2)
    result = run(f'- evalScript: {{script: "${{{script}}}", optional: true}}\n- tapOn: Add', {"PIN": "4711"})
    assert (result.outcome, result.command.line, len(result.trace.steps)) == ("script-failed", 3, 1)
    assert reason in result.reason


def test_a_loop_on_the_clock_lets_the_apps_time_pass(run):
    sleep = "${const end = Date.now() + 3000; while (new Date().getTime() < end) {}}"
    (wait,) = actions(run(f"- evalScript: {sleep}"), a.Wait)
    assert 3000 <= wait.duration_ms < 3010


def test_a_value_that_the_command_does_not_take_is_named(run):
    result = run("- eraseText: ${output.nothing}")
    assert result.outcome == "script-failed" and "write a whole number" in result.reason


@pytest.mark.parametrize(("condition", "outcome"), [("'Add'", "passed"), ("'Other'", "assertion-failed")])
def test_assert_true(run, condition, outcome):
    result = run(f"- copyTextFrom: {{id: add}}\n- assertTrue: ${{maestro.copiedText == {condition}}}")
    assert result.outcome == outcome and ('the copied text is "Add"' in result.reason) == (outcome != "passed")


def test_random_values_have_their_form_and_follow_the_seed(load):
    names = "Text", "Number: {length: 3}", "Email", "PersonName", "CityName", "CountryName", "ColorName"
    flow = load(FIELD + "".join(f"- inputRandom{name}\n" for name in names) + "- inputText: ${Math.random()}")
    first, again, other = (typed(run_flow(fake_session(), flow, seed=seed)) for seed in (1, 1, 2))
    assert re.fullmatch(r"[a-z]{8}\|\d{3}\|\S+@example\.\w+\|\w+ \w+(\|[^|]+){3}\|0\.\d+", "|".join(first))
    assert first == again and first[0] != other[0] and first[-1] != other[-1]


@pytest.mark.parametrize(("most", "tries"), [("", 2), ("maxRetries: 0, ", 1), ("maxRetries: 9, ", 4)])
def test_retry_runs_its_commands_again(run, most, tries):
    result = run(f"{FIELD}- retry: {{{most}commands: [inputText: x, assertVisible: Gone]}}")
    assert (result.outcome, len(actions(result, a.TypeText))) == ("assertion-failed", tries)


def test_retry_ends_with_the_first_success(run):
    assert typed(run(f"{FIELD}- retry: {{maxRetries: 3, commands: [inputText: x, assertVisible: xx]}}")) == ["x", "x"]


def test_hooks_run_around_a_flow_and_a_subflow_even_if_it_fails(load, tmp_path):
    hooks = "onFlowStart: [inputText: b]\nonFlowComplete: [inputText: c]"
    (tmp_path / "sub.yaml").write_text(f"appId: a\n{hooks}\n---\n- assertVisible: Gone\n- inputText: never")
    header = "jsEngine: graaljs\nonFlowStart: [launchApp, tapOn: Add, tapOn: Title]\nonFlowComplete: [inputText: d]\n"
    result = run_flow(fake_session(), load("- inputText: a\n- runFlow: sub.yaml", header=header))
    assert (result.outcome, result.command.path.name) == ("assertion-failed", "sub.yaml")
    assert [action.text for action in actions(result, a.TypeText)] == list("abcd")


def test_a_slip_in_the_header_is_refused(load):
    with pytest.raises(BadInput, match="did you mean `onFlowStart`"):
        load("- back", header="onflowstart: [back]\n")


def test_settings_of_the_device(run):
    result = run(
        "- assertLightMode\n- toggleDarkMode\n- assertDarkMode\n- setAirplaneMode: enabled\n- toggleAirplaneMode\n"
        "- clearKeychain\n- setLocation: {latitude: 1, longitude: 2, optional: true}\n- assertLightMode"
    )
    assert [step.action for step in result.trace.steps[1:]] == [
        a.SetDarkMode(True),
        a.SetNetwork(False),
        a.SetNetwork(True),
    ]
    assert (result.outcome, result.command.line) == ("assertion-failed", 10)


def test_launch_arguments_are_extras(run):
    (intent,) = actions(run("- launchApp: {arguments: {mode: demo, code: '7'}}"), a.SendIntent)
    assert intent.extras == ("mode=demo", "code=7")
    with pytest.raises(BadInput, match="only text"):
        run("- launchApp: {arguments: {isDemo: true}}")


def test_a_screenshot_can_be_compared_with_an_earlier_one(load):
    flow = load(
        "- takeScreenshot: shots/list\n- assertScreenshot: shots/list\n- tapOn: Add\n- assertScreenshot: shots/list"
    )
    result = run_flow(fake_session(), flow, pictures=True)
    assert (result.outcome, result.command.line) == ("assertion-failed", 6) and "pixels are alike" in result.reason
    assert result.screenshots["shots/list.png"].startswith(b"\x89PNG")
