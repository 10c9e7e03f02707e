"""Reads the TOML config and the flags into settings, and says in one line what is wrong with them."""

import difflib
import re
import tomllib
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, TypeVar, get_args

from pydantic import BaseModel, ValidationError

from droidsweep.base.errors import BadInput
from droidsweep.base.text import read_text
from droidsweep.flows.workspace import read_workspace
from droidsweep.pipeline.settings import FLOW_SEEDS, RULE_CHECKING, Params, Settings
from droidsweep.pipeline.stage import Stage
from droidsweep.runner.registry import PIPELINE, TECHNIQUES

MAX_CONFIG_BYTES = 1 << 20
MAX_KEY_PARTS = 16

# tomllib needs memory in the square of a key's parts, so long keys are looked for before it runs.
_KEY_PART = r"""(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+"""
_DEEP_KEY = re.compile(rf"(?:^|[{{,])[ \t\[]*+(?:{_KEY_PART}\.[ \t]*+){{{MAX_KEY_PARTS}}}", re.MULTILINE)

# What pasting leaves on a line that TOML refuses.
_SLIPS = (
    (r"^\s*```", "remove the lines of backticks"),
    ("\xa0", "replace its no-break spaces with plain ones"),
    ("[\u2018\u2019\u201c\u201d]", "replace its curly quotes with straight ones"),
    (r'"[^"]*\\', "put a value with backslashes in single quotes"),
)

Checked = TypeVar("Checked", bound=Params)


def load_settings(config: Path | None = None, **flags: Any) -> Settings:
    """Reads the config file and the flags. A flag that is not None wins over the file."""
    values = read_toml(config) if config else {}
    where = f"{config}: " if config else ""
    tables, folder = {}, config.parent if config else None
    for key in list(values):
        if stage := next((stage for stage in PIPELINE if _plain(stage.name) == _plain(key)), None):
            table = values.pop(key)
            tables[stage.name] = check(stage.params, table, where, stage.name, folder=folder).model_dump(
                exclude_unset=True
            )
    from_file = check(Settings, values, where, also_known=(stage.name for stage in PIPELINE), folder=folder)
    given = {name: value for name, value in flags.items() if value is not None}
    settings = check(Settings, from_file.model_dump(exclude_unset=True) | given, "")
    if settings.techniques == ():
        raise BadInput(f"no technique is named; choose from {', '.join(TECHNIQUES)}")
    for technique in settings.techniques or ():
        if technique not in TECHNIQUES:
            raise BadInput(f"unknown technique {technique!r}; {nearest(technique, TECHNIQUES)}")
    weighted = [stage.name for stage in PIPELINE if stage.weight]
    weights = {_plain(name).replace("_", "-"): weight for name, weight in settings.weights.items()}
    for name in weights.keys() - set(weighted):
        raise BadInput(f"{where}weights.{name} is no stage that takes a share of the budget; {nearest(name, weighted)}")
    for name, folder_name in (RULE_CHECKING, settings.rules), (FLOW_SEEDS, settings.flows):
        if folder_name:
            tables[name] = {"flows": list(map(str, read_workspace([Path(folder_name)]).flows))}
    return settings.model_copy(update={"stages": tables, "weights": weights})


def stage_params(stage: Stage[Checked], base: Mapping[str, Any], assignments: Iterable[str] = ()) -> Checked:
    """A stage's parameters, changed by KEY=VALUE `assignments`, where a value is TOML or else plain text."""
    values = dict(base)
    for assignment in assignments:
        _refuse_deep_keys(assignment, "--set")
        key, equals, text = assignment.partition("=")
        if not equals:
            raise BadInput(f"--set {assignment} has no value; write --set KEY=VALUE")
        name = _plain(key).removeprefix(_plain(stage.name) + ".")
        try:
            values[name] = tomllib.loads(f"value = {text}")["value"]
        except (ValueError, RecursionError):
            values[name] = text
    return check(stage.params, values, "", stage.name)


def nearest(name: str, known: Iterable[str]) -> str:
    """Advice for an unknown name: the nearest known one, or the choices."""
    names = list(known)
    if close := difflib.get_close_matches(name, names, n=1):
        return f"did you mean {close[0]!r}?"
    return f"choose from {', '.join(names)}" if names else "there is none to set"


def read_toml(path: Path) -> dict[str, Any]:
    text = read_text(path, what="config", max_bytes=MAX_CONFIG_BYTES)
    _refuse_deep_keys(text, str(path))
    try:
        return tomllib.loads(text)
    except ValueError as error:
        place = re.search(r"at line (\d+)", str(error))
        line = text.split("\n")[int(place[1]) - 1] if place else ""
        remedy = next((remedy for sign, remedy in _SLIPS if re.search(sign, line)), "text values need quotes")
        raise BadInput(f"{path} is not valid TOML: {error}; {remedy}") from error
    except RecursionError:
        raise BadInput(f"{path} nests too deeply; a config needs three levels at most") from None


def _refuse_deep_keys(text: str, where: str) -> None:
    if _DEEP_KEY.search(text):
        raise BadInput(f"{where} has a key over the limit of {MAX_KEY_PARTS} dotted parts; a setting needs 3 at most")


def _plain(key: str) -> str:
    return key.strip().lower().replace("-", "_")


def check(
    model: type[Checked],
    values: Any,
    where: str,
    table: str = "",
    also_known: Iterable[str] = (),
    folder: Path | None = None,
) -> Checked:
    """Validates values as a model. `where` starts an error's message, and `table` is their table's name.

    The paths of files start at `folder`.
    """
    prefix = [table] if table else []
    try:
        return model.model_validate(_with_known_keys(model, values, where, prefix, also_known), context=folder)
    except ValidationError as error:
        first = error.errors()[0]
        key = ".".join([*prefix, *map(str, first["loc"])])
        cause = first["msg"].removeprefix("Value error, ")
        raise BadInput(f"{where}bad value for {key}: {cause}" if key else where + cause) from None


def _with_known_keys(
    model: type[BaseModel], values: Any, where: str, path: list[str], also_known: Iterable[str] = ()
) -> Any:
    """Keys read the same in any letter case, and with hyphens or underscores."""
    if isinstance(values, list | tuple):
        return [_with_known_keys(model, item, where, path) for item in values]
    if not isinstance(values, dict):
        return values
    known = [name for name, field in model.model_fields.items() if field.repr]
    result = {}
    for key, value in values.items():
        name = _plain(key)
        if name not in known:
            remedy = nearest(name, [*known, *also_known])
            raise BadInput(f"{where}unknown key {'.'.join([*path, key])!r}; {remedy}")
        if name in result:
            raise BadInput(f"{where}{'.'.join([*path, name])} is set twice; keep one")
        inner = _table_of(model.model_fields[name].annotation)
        result[name] = _with_known_keys(inner, value, where, [*path, name]) if inner else value
    return result


def _table_of(annotation: Any) -> type[BaseModel] | None:
    kinds = (annotation, *get_args(annotation))
    return next((kind for kind in kinds if isinstance(kind, type) and issubclass(kind, BaseModel)), None)
