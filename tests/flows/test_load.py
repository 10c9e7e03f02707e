import re

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from droidsweep.base.errors import BadInput
from droidsweep.flows import load_flow
from droidsweep.flows.commands import reachable
from droidsweep.flows.readers import READERS
from tests.support.corpus import corpus_or_skip


def typed(flow):
    return [command.operation.action.text for command in reachable(flow.commands) if command.text.startswith("input")]


def nested(depth, times=1):
    return "- " + f"{{repeat: {{times: {times}, commands: [" * depth + "back" + "]}}" * depth


BOMB = "- &a0 [x, x]\n" + "".join(f"- &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40))
REFUSED = [
    ("- back\n- tapon: Save", ":4: unknown command `tapon`; did you mean `tapOn`?"),
    ("- tapOn:\n    text: a\n    indx: 1", ":5: unknown `tapOn` key `indx`; did you mean `index`?"),
    ("- takeScreenshot: ../x", "must name a file within"),
    ("- runFlow: {when: {platform: iOS}, commands: [pastText]}", "did you mean `pasteText`?"),
    ("- back\n- inputText: ${output.x +}", ":4: this is not valid JavaScript (SyntaxError"),
    ("- tapOn: {text: '${output.x}', below: {indx: 1}}", "did you mean `index`?"),
    ("- tapOn: {css: a}", "is for web pages"),
    ("- tapOn: {traits: round}", "unknown trait `round`"),
    ("- runScript: gone.js", "no file `gone.js`"),
    ("- inputText: ${NO_SUCH_VARIABLE}", "${NO_SUCH_VARIABLE} has no value"),
    ("- pressKey: Entr", "did you mean `Enter`?"),
    ("- droidsweep: relanch", "did you mean `relaunch`?"),
    ("- droidsweep: hold", "lacks `site`"),
    ("- droidsweep: {do: relaunch, site: x}", "key `site`"),
    ("- launchApp: {permissions: {camra: deny}}", "did you mean `camera`?"),
    ("- tapOn: #save", "names no widget"),
    ("- tapOn:\n  id: save", ":4: `id` stands beside `tapOn`"),
    ("- tapOn: {id: a, id: b}", "given twice"),
    ("- tapOn: {point: '101%,5%'}", "up to 100%"),
    ("- tapOn: {id: a, enabled: maybe}", "true or false"),
    ("- tapOn: '(a{999}){999}'", "counts"),
    ("- swipe: {start: '1,1', direction: UP}", "remove one"),
    ("- tapOn:\n    id:\xa0a\n    index: 0", "no-break spaces"),
    ("- tapOn:\xa0Save", "no-break spaces"),
    ("- back\n```", "backticks"),
    ("- tapOn: 'Save", "not valid YAML"),
    ("- back\n- tapOn: \x01", ":4: YAML does not allow"),
    ("- !!python/object/apply:print [x]", "no YAML tags"),
    ("- back\n---\n- back", "one `---`"),
    ("tapOn: Save", "a list of commands"),
    ("", "this is no flow"),
    ("- runFlow: flow.yaml", ":3: `flow.yaml` includes itself"),
    ("- runFlow: gone.yaml", "no file `gone.yaml`"),
    ("- repeat: {commands: [back]}", "never end"),
    ("- repeat: {times: 1001, commands: [back]}", "from 0 to 1,000"),
    (nested(2, times=1000), "over 100,000 commands"),
    (nested(17), "nest over 16 deep"),
    ("- " + "[" * 5000, "nests over 60 deep"),
    (BOMB, "over 20,000 values"),
    ("- &loop [*loop]", "names no anchor"),
    ("""- inputText: '${"ab".repeat(999999999)}'""", "expand to over"),
    ("# " + "x" * 2**20, "over the limit"),
]


@pytest.mark.parametrize(("commands", "message"), REFUSED, ids=[message for _, message in REFUSED])
def test_refusals(load, commands, message):
    with pytest.raises(BadInput, match=re.escape(message)) as refusal:
        load(commands)
    assert "flow.yaml" in str(refusal.value) and "\n" not in str(refusal.value)


def test_files_that_each_include_the_next_many_times_are_refused(load, tmp_path):
    for n in range(9):
        (tmp_path / f"{n}.yaml").write_text(
            "appId: a\n---\n" + (f"- runFlow: {n + 1}.yaml\n" if n < 8 else "- back\n") * 9
        )
    with pytest.raises(BadInput, match="over 100,000"):
        load("- runFlow: 0.yaml")


def test_values_are_typed_as_written(load):
    assert typed(load("- inputText: 007\n- inputText: no\n- inputText: \\${A} $B")) == ["007", "no", "${A} $B"]


def test_the_innermost_variable_wins_and_only_those_from_outside_are_secrets(load, tmp_path, monkeypatch):
    for name in "ABCDE":
        monkeypatch.setenv(name, f"shell {name}")
    (tmp_path / "sub.yaml").write_text("appId: a\nenv: {A: sub}\n---\n- inputText: ${A}, ${B}, ${C}, ${D}, ${E}")
    commands = "- runFlow: {file: sub.yaml, env: {A: call, B: call}}\n- inputText: ${B}"
    flow = load(commands, {"C": "given", "D": "given"}, header="env: {B: top, C: top}\n")
    assert typed(flow) == ["sub, call, top, given, shell E", "top"]
    assert flow.secrets == {"D": "given", "E": "shell E"}
    assert "shell E" not in repr(flow)


@pytest.mark.parametrize("command", ["eraseText: ${PIN}", "pressKey: ${PIN}", "runFlow: ${PIN}"])
def test_a_refusal_shows_no_secret(load, command):
    with pytest.raises(BadInput, match=r"\$\{PIN\}") as refusal:
        load(f"- {command}", {"PIN": "hunter2"})
    assert "hunter2" not in str(refusal.value)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_files_as_windows_saves_them(tmp_path, encoding):
    (tmp_path / "f.yaml").write_text("appId: a\n---\n- inputText: café\n", encoding=encoding, newline="\r\n")
    assert typed(load_flow(tmp_path / "f.yaml")) == ["café"]


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_another_encoding_is_asked_to_become_utf_8(tmp_path, encoding):
    (tmp_path / "f.yaml").write_text("appId: a\n---\n- inputText: café\n", encoding=encoding)
    with pytest.raises(BadInput, match="UTF-8"):
        load_flow(tmp_path / "f.yaml")


KEYS = sorted({key for reader in READERS.values() for key in reader.keys} | {"times", "while", "when", "commands"})
WORDS = ["1", "-1", "true", "'5%,5%'", "UP", "~", "'('", "scroll", "send-intent", "'${'", "back", '"\\0"']
VALUES = st.recursive(
    st.sampled_from(WORDS),
    lambda inner: (
        st.lists(inner, max_size=2).map(lambda items: f"[{', '.join(items)}]")
        | st.dictionaries(st.sampled_from(KEYS), inner, max_size=3).map(
            lambda keys: "{" + ", ".join(f"{key}: {value}" for key, value in keys.items()) + "}"
        )
    ),
    max_leaves=5,
)


@settings(
    derandomize=True, max_examples=300, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture]
)
@given(st.sampled_from([*READERS, "repeat", "runFlow", "retry"]), VALUES | st.text(max_size=8))
def test_any_command_runs_or_is_refused_with_its_file(run, name, value):
    try:
        assert run(f"- {name}: {value}").trace.steps
    except BadInput as refusal:
        assert ("flow.yaml is not UTF-8" if "\0" in value else "flow.yaml:") in str(refusal)


def test_maestros_own_flows():
    paths = sorted((corpus_or_skip() / "maestro").glob("*.yaml"))
    assert len(paths) > 50
    variables = {name: "x" for path in paths for name in re.findall(r"\$\{(\w+)\}", path.read_text())}
    for path in paths:
        assert load_flow(path, variables).commands
