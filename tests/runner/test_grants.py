"""What a later run takes from a stored sweep, and what only its own flags and config grant."""

import json
import shutil

import pytest
from typer.testing import CliRunner

from droidsweep.airflow import work
from droidsweep.airflow.nightly import Nightly
from droidsweep.base.errors import BadInput
from droidsweep.cli.app import app as cli
from droidsweep.pipeline.copies import Copies
from droidsweep.pipeline.pack import read_pack, write_pack
from droidsweep.pipeline.settings import Settings, read_stored, settings_of
from droidsweep.pipeline.steering import SteeringFiles
from droidsweep.runner import grants, local
from droidsweep.runner.config import load_settings
from droidsweep.runner.registry import STAGES
from droidsweep.store.store import Store
from tests.execute.test_steering import PASSWORD, Locked, Saving
from tests.support.leaks import files_holding
from tests.support.sweeps import Unwatched, fake_sweep, new_sweep, opener, query
from tests.support.trees import PACKAGE

pytestmark = pytest.mark.slow

HEAD = f"appId: {PACKAGE}\n---\n"
FILES = {
    "flows/login.yaml": f"{HEAD}# it is {PASSWORD}\n- runFlow: {{file: ../parts/type.yaml, env: {{P: {PASSWORD}}}}}\n",
    "parts/type.yaml": f"{HEAD}- tapOn: Password\n- inputText: ${{P}}\n- tapOn: Sign in\n",
    "script.yaml": f"{HEAD}- tapOn: Add\n- tapOn: {{id: title}}\n- inputText: From a script\n",
    "hints.txt": "title: From a hint\nVoucher: never-typed\n",
    "config.toml": """
        steering = {hints = "hints.txt", setup = [{flow = "flows/login.yaml", when = "Sign in"}]}
        stress = {method = "scripted", scripts = ["script.yaml"]}""",
}
EXPLORATION = [STAGES["exploration"]]


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder / "config.toml"


def with_stored(sweep, **settings):
    record = json.loads((sweep.folder / "sweep.json").read_text())
    record["settings"] |= settings
    (sweep.folder / "sweep.json").write_text(json.dumps(record))
    return Store(sweep.store_root).sweep()


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    """Each worker logs in once, so most units meet the password without typing it."""
    folder = tmp_path_factory.mktemp("original")
    config = write(folder / "project", FILES)
    fake_sweep(folder / "store", lambda _: Saving(lambda data: Locked(data, [])), config=config, budget="300ev")
    shutil.rmtree(folder / "project")
    return folder / "store"


@pytest.fixture
def moved(original, tmp_path):
    return Store(shutil.copytree(original, tmp_path / "moved")).sweep()


def test_a_password_that_is_written_in_a_flow_or_a_hint_is_not_stored(original):
    assert query(original, "FROM widgets WHERE text = 'Key: ‹TYPED_LOGIN_1›'")
    assert files_holding(original, "sesame") == files_holding(original, "never-typed") == []


def test_a_moved_store_runs_its_own_flows_and_hints(moved, monkeypatch, capsys):
    monkeypatch.setenv("TYPED_LOGIN_1", PASSWORD)
    stages = [STAGES["exploration"], STAGES["stress"]]
    with pytest.raises(BadInput, match="--secret TYPED_LOGIN_1"):
        grants.to_run(moved, Settings(), stages)

    sweep = grants.to_run(moved, load_settings(secrets=["TYPED_LOGIN_1"]), stages)
    runs = local.rerun(sweep, stages, [], Unwatched(), opener(Locked, log=[]))

    assert [run.seal.status for run in runs] == ["complete"] * 2 and "Voucher" in capsys.readouterr().err
    for run, text in zip(runs, ("From a hint", "From a script"), strict=True):
        assert query(moved.store_root, "FROM steps WHERE run = ? AND contains(arguments, ?)", run.id, text)


def test_a_stored_flow_reads_no_variable_and_no_file_outside(moved, tmp_path, monkeypatch):
    monkeypatch.setenv("DEPLOY_KEY", "abcdef")
    (tmp_path / "outside.yaml").write_text(f"{HEAD}- back")
    (copy,) = moved.folder.rglob("type.yaml")
    cases = {"inputText: ${DEPLOY_KEY}": "--secret DEPLOY_KEY", f"runFlow: {tmp_path}/outside.yaml": "lies outside"}
    monkeypatch.setenv("TYPED_LOGIN_1", PASSWORD)
    for command, refusal in cases.items():
        copy.write_text(f"{HEAD}- {command}")
        with pytest.raises(BadInput, match=refusal):
            grants.to_run(moved, load_settings(secrets=["TYPED_LOGIN_1"]), EXPLORATION)


@pytest.mark.parametrize("stage", ["exploration", "stress"])
def test_the_paths_in_a_store_with_no_copies_are_not_followed_and_the_config_supplies_the_files(moved, tmp_path, stage):
    shutil.rmtree(moved.folder / "steering")
    config = write(tmp_path / "elsewhere", FILES)
    sweep = with_stored(moved, steering=load_settings(config).steering.model_dump(mode="json"))
    with pytest.raises(BadInput, match=r"has no copy .* --config"):
        grants.to_run(sweep, Settings(), [STAGES[stage]])

    sweep = grants.to_run(sweep, load_settings(config), [STAGES[stage]])
    (run,) = local.rerun(sweep, [STAGES[stage]], [], Unwatched(), opener(Locked, log=[]))
    assert run.seal.status == "complete"


def test_no_stored_power_reaches_a_run(tmp_path):
    powers = {"allow_unconfined": True, "allow_phones": True, "secrets": ["HOME"], "mapping": "/mapping.txt"}
    powers |= {"network": {"allow": ["127.0.0.1:1"]}, "steering": {"reset_command": "true"}, "adb": {"avd": "Mine"}}
    sweep = with_stored(new_sweep(tmp_path / "s"), **powers, confirm_on="adb:R58M", copies="/")
    replay = grants.to_replay(read_stored(sweep.record.settings, sweep.folder), sweep.folder, Settings())
    ticket = work._ticket(grants.to_resume(sweep, Settings()), [], {})
    for settings in settings_of(sweep), replay, settings_of(work._sweep(ticket)):
        assert all(getattr(settings, key) == getattr(Settings(), key) for key in (*powers, "confirm_on"))
        assert settings.copies == str(sweep.folder)


def test_a_store_chooses_no_device(tmp_path):
    sweep = with_stored(new_sweep(tmp_path / "s"), device="adb:R58M")
    with pytest.raises(BadInput, match="give --device again"):
        local.run_sweep(sweep, Unwatched(), None)
    assert settings_of(grants.to_resume(sweep, load_settings(device="adb:mine"))).device == "adb:mine"
    replay = grants.to_replay(read_stored(sweep.record.settings, sweep.folder), sweep.folder, Settings())
    assert (replay.device, replay.lacking) == ("embedded", ("--device adb",))
    sweep = with_stored(new_sweep(tmp_path / "t", confirm_on="adb:R58M"))
    with pytest.raises(BadInput, match="give --confirm-on again"):
        grants.to_resume(sweep, Settings())


def test_workers_and_airflow_get_the_command_from_the_config_alone_and_a_run_without_it_is_no_pass(tmp_path):
    touched = tmp_path / "touched"
    config = write(tmp_path, {"config.toml": f'steering.reset_command = ["touch", "{touched}"]'})
    sweep = new_sweep(tmp_path / "s", config=config, workers=2, budget="40ev", techniques="ape")
    assert str(touched) not in (sweep.folder / "sweep.json").read_text()
    sweep = with_stored(sweep, steering={"reset_command": ["touch", str(touched)]})

    local.run_sweep(sweep, Unwatched(), opener())
    assert not touched.exists() and "without the sweep's steering.reset_command" in sweep.problems()[0]

    for given, command in (Settings(), ()), (load_settings(config), ("touch", str(touched))):
        ticket = work.start_rerun(Nightly(store=tmp_path / "s"), None, "exploration", [], False, given)
        granted = work._sweep(json.loads(json.dumps(ticket)))
        assert settings_of(granted).steering.reset_command == command
    (run,) = local.rerun(granted, EXPLORATION, [], Unwatched(), opener())
    assert touched.exists() and run.seal.status == "complete"


@pytest.mark.parametrize(
    "typing",
    [
        "- inputText: 907",
        "- inputText: '907' # the PIN",
        "- inputText: {text: 907, label: PIN}",
        "- inputText: |-\n    907\n- back",
        "- droidsweep: {do: set-text, text: '907', target: PIN}",
        "- repeat: {times: 2, commands: [{inputText: 907}]}",
    ],
)
def test_a_copy_has_a_variable_until_the_text_was_typed_into_an_ordinary_field(tmp_path, typing):
    config = 'steering.setup = [{flow = "pin.yaml", when = "PIN"}]'
    files = SteeringFiles(load_settings(write(tmp_path, {"pin.yaml": HEAD + typing, "config.toml": config})))
    files.copy_into(home := tmp_path / "sweep")
    files.share_with(home)
    copy = Copies(home).of(tmp_path / "pin.yaml")
    assert "907" not in copy.read_text()
    stored = Settings(steering={"setup": [{"flow": str(copy), "when": "PIN"}]}, copies=str(home))
    assert list(SteeringFiles(stored).setups[0].secrets) == ["TYPED_PIN_1"]
    files.secrets.typed("907", as_password=False)
    assert copy.read_text() == HEAD + typing
    files.secrets.typed("907", as_password=True)
    assert not any("907" in file.read_text() for file in home.rglob("*") if file.is_file())


def test_a_pack_holds_its_setup_flows_and_grants_nothing(moved, tmp_path, monkeypatch):
    monkeypatch.setenv("TYPED_LOGIN_1", PASSWORD)
    pack = tmp_path / "pack"
    assert write_pack(pack, moved) == ["TYPED_LOGIN_1"]
    shutil.rmtree(moved.store_root)
    values = json.loads((pack / "droidsweep-pack.json").read_text())
    values["steering"]["reset_command"], values["allow_unconfined"] = ["true"], True
    (pack / "droidsweep-pack.json").write_text(json.dumps(values))

    settings = grants.to_replay(read_pack(pack), pack, load_settings(secrets=["TYPED_LOGIN_1"]))
    assert (settings.steering.reset_command, settings.allow_unconfined) == ((), False)
    assert SteeringFiles(settings).setups[0].files == (
        pack / "steering/flows/login.yaml",
        pack / "steering/parts/type.yaml",
    )

    (tmp_path / "outside.yaml").write_text(f"{HEAD}- back")
    for command, refusal in {"runFlow: ../outside.yaml": "lies outside", "inputText: ${PATH}": "has no value"}.items():
        (pack / "flow.yaml").write_text(f"{HEAD}- {command}")
        done = CliRunner().invoke(cli, ["replay", str(pack / "flow.yaml"), "--secret", "TYPED_LOGIN_1"])
        assert done.exit_code == 2 and refusal in done.stderr
