import pytest

from droidsweep.base.errors import BadInput
from droidsweep.runner.config import read_toml, stage_params
from droidsweep.runner.registry import PIPELINE

DEEP = ".".join(["a"] * 20_000)
QUOTED = " . ".join(['"a.\\"b"', "'c'"] * 10_000)


@pytest.mark.parametrize(
    "text",
    [f"{DEEP} = 1", f"seed = 1\n  {QUOTED} = 1", f"[{DEEP}]", f"[[ {DEEP} ]]", f"x = [{{b = 1, {DEEP} = 1}}]"],
    ids=["bare", "quoted", "table", "array of tables", "inline table"],
)
def test_a_key_of_thousands_of_parts_is_refused(tmp_path, text):
    (tmp_path / "c.toml").write_text(text)
    with pytest.raises(BadInput, match=r"c\.toml has a key over the limit of 16 dotted parts"):
        read_toml(tmp_path / "c.toml")


@pytest.mark.parametrize("assignment", [f"{DEEP}=1", f"x={{{DEEP}=1}}", f"x=1\n{DEEP}=1"], ids=["key", "table", "line"])
def test_such_a_key_is_refused_in_set(assignment):
    with pytest.raises(BadInput, match="--set has a key over the limit of 16 dotted parts"):
        stage_params(PIPELINE[0], {}, [assignment])


def test_dots_in_a_value_are_not_counted(tmp_path):
    (tmp_path / "c.toml").write_text(f'a.b = ["{DEEP}", "{DEEP}"]')
    assert read_toml(tmp_path / "c.toml") == {"a": {"b": [DEEP, DEEP]}}


def test_a_number_of_thousands_of_digits_is_bad_input(tmp_path):
    (tmp_path / "c.toml").write_text("seed = " + "1" * 5000)
    with pytest.raises(BadInput, match="is not valid TOML"):
        read_toml(tmp_path / "c.toml")
