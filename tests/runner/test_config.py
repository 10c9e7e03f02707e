import pytest

from droidsweep.base.errors import BadInput
from droidsweep.runner.config import load_settings, stage_params
from droidsweep.runner.registry import STAGES

CONFIG = 'budget = "2m"\nfail_on = ["verified"]\nchannel = "größe"\n[exploration]\npolicy = "random"\n'


def load(tmp_path, data, **flags):
    path = tmp_path / "droidsweep.toml"
    path.write_bytes(data if isinstance(data, bytes) else data.encode())
    return load_settings(path, **flags)


@pytest.mark.parametrize(
    "saved",
    [
        CONFIG.encode("utf-8-sig"),
        CONFIG.replace("\n", "\r\n"),
        CONFIG.replace("fail_on", "Fail-On").replace("verified", "Verified"),
        CONFIG.replace("exploration", "Exploration").replace("random", "RANDOM"),
    ],
)
def test_a_config_reads_the_same_however_it_was_saved(tmp_path, saved):
    settings = load(tmp_path, saved)
    assert (settings.budget, settings.fail_on, settings.channel) == ("2m", ("verified",), "größe")
    assert settings.stages == {"exploration": {"policy": "random"}}


def test_a_flag_wins_over_the_file(tmp_path):
    assert load(tmp_path, CONFIG, budget="5ev", seed=None).budget == "5ev"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('budgte = "1m"', "unknown key 'budgte'; did you mean 'budget'"),
        ("[exploraton]", "did you mean 'exploration'"),
        ('[exploration]\npolcy = "ape"', "unknown key 'exploration.polcy'; did you mean 'policy'"),
        ("[network]\nalow = []", "did you mean 'allow'"),
        ("limits = []", "unknown key 'limits'"),
        ("budget = 10m", "not valid TOML.*line 1"),
        ('seed = 1\nbudget =\xa0"1m"', "line 2.*no-break spaces"),
        ("budget = \u201c1m\u201d", "curly quotes"),
        ('```toml\nbudget = "1m"\n```', "backticks"),
        (r'mapping = "C:\Users\mapping.txt"', "single quotes"),
        ('budget = "soon"', "bad value for budget.*2000ev"),
        ("workers = 0", "bad value for workers"),
        ("seed = 1\nSeed = 2", "seed is set twice"),
        ('techniques = "aep"', "unknown technique 'aep'"),
        ('fail_on = "true"', "'true' is no verdict"),
        pytest.param("a = " + "[" * 5000 + "]" * 5000, "nests too deeply|not valid TOML", id="deep"),
        pytest.param("#" * 2_000_000, "over the limit", id="huge"),
    ],
)
def test_a_bad_config_gets_one_line_with_the_cause(tmp_path, text, message):
    with pytest.raises(BadInput, match=message) as raised:
        load(tmp_path, text)
    assert "\n" not in str(raised.value)


def test_assignments_take_toml_or_plain_text():
    assert stage_params(STAGES["exploration"], {}, ["exploration.policy=random"]).policy == "random"
    assert stage_params(STAGES["model-mining"], {"adaptive": True}, ["adaptive=false"]).adaptive is False
    with pytest.raises(BadInput, match="KEY=VALUE"):
        stage_params(STAGES["exploration"], {}, ["policy"])


def test_a_weight_is_read_in_any_case_and_needs_a_stage_that_has_one(tmp_path):
    (tmp_path / "app.toml").write_text("[Weights]\nMutant_Execution = 3\n")
    assert load_settings(tmp_path / "app.toml").weights == {"mutant-execution": 3}
    (tmp_path / "app.toml").write_text("[weights]\nextensions = 3\n")
    with pytest.raises(BadInput, match="did you mean 'extension'"):
        load_settings(tmp_path / "app.toml")
