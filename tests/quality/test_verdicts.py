"""Each of AppDoctor's four verdicts, on the sample app and the embedded device."""

import pytest

from droidsweep.cli.demo import sample_file
from tests.support.command import as_json

pytestmark = pytest.mark.device

SETTINGS = ["pressKey: Remote Menu", "tapOn: Settings"]


def set_directly(field, text):
    return f'droidsweep: {{do: set-text, target: {{id: {field}}}, text: "{text}", approximate: true}}'


SCRIPTS = {
    "verified": ["tapOn: Add item", set_directly("name", "Tea"), set_directly("quantity", ""), "tapOn: Save"],
    "likely-bug": [*SETTINGS, *["tapOn: {id: month}"] * 6, "droidsweep: process-death"],
    "pruned": [*SETTINGS, set_directly("month", "test")],
    "likely-false": [*SETTINGS, set_directly("least", "1,5"), set_directly("most", "2,5"), "tapOn: Check"],
}


@pytest.fixture(scope="module")
def findings(tmp_path_factory):
    folder = tmp_path_factory.mktemp("verdicts")
    for name, commands in SCRIPTS.items():
        lines = ["appId: com.example.pantry", "---", *(f"- {command}" for command in commands)]
        (folder / f"{name}.yaml").write_text("\n".join(lines))
    scripts = [f"{name}.yaml" for name in SCRIPTS]
    (folder / "config.toml").write_text(f'[stress]\nmethod = "scripted"\nscripts = {scripts}')
    flags = ("--techniques", "appdoctor", "--workers", 1, "--budget", "1000ev", "--allow-unconfined")
    store = ("--store", folder / "store")
    as_json("sweep", sample_file("sample.apk"), "--config", folder / "config.toml", *flags, *store, status=1)
    return as_json("findings", "--all", *store)


@pytest.mark.parametrize(
    ("verdict", "method", "steps", "reason"),
    [
        ("verified", "EditActivity.readQuantity", 3, "With real input, the flow showed it in 3 of 3 runs"),
        ("likely-bug", "Reminders.countItems", 9, "the exported flow in only 0 of 3 runs (it ran to its end)"),
        ("pruned", "Reminders.afterTextChanged", 3, "only if step 3, set-text on EditText #month"),
        ("likely-false", "Reminders.checkRange", 5, "when steps 3, 4 call the app directly"),
    ],
)
def test_the_verdict_has_the_right_reason(findings, verdict, method, steps, reason):
    (finding,) = (row for row in findings if row["top_app_frame"] == f"com.example.pantry.{method}")
    assert (finding["verdict"], finding["steps"]) == (verdict, steps)
    assert reason in finding["evidence"]
