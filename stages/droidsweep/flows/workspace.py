"""Finds the flows of a Maestro workspace, as its `WorkspaceExecutionPlanner` does."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path

from droidsweep.base.errors import BadInput
from droidsweep.flows.document import Node, parse_documents, read_flow_file
from droidsweep.flows.fields import Fields
from droidsweep.flows.variables import ExternalVariables, Scope

MAX_FLOWS, MAX_FILES = 1_000, 100_000

_SUFFIXES = (".yaml", ".yml")
_CONFIG_KEYS = {"flows", "includeTags", "excludeTags", "executionOrder", "testOutputDir"}
_CLOUD_KEYS = {"baselineBranch", "notifications", "disableRetries", "platform"}
_GLOB = re.compile(r"\*\*|\[!?\w[\w-]*\]|\\?.", re.DOTALL)
_GLOB_SIGNS = {"**": ".*", "*": "[^/]*", "?": "[^/]", "{": "(?:", "}": ")"}


@dataclass(frozen=True)
class Workspace:
    ordered: tuple[Path, ...]  # those of `flowsOrder`, which run first
    others: tuple[Path, ...]
    continues: bool = True  # with the rest of the ordered ones, after one has failed
    output: str | None = None  # its `testOutputDir`

    @property
    def flows(self) -> tuple[Path, ...]:
        return *self.ordered, *self.others


def read_workspace(paths: Sequence[Path], include: Sequence[str] = (), exclude: Sequence[str] = ()) -> Workspace:
    """`paths` are flows and folders. The tags to `include` and `exclude` are added to those of the config."""
    for path in paths:
        if not os.path.lexists(path):
            raise BadInput(f"cannot read the flow {path}: there is no such file or folder; check the path")
    folders = [path for path in paths if os.path.isdir(path)]  # noqa: PTH112 (Path.is_dir raises on a long name)
    if not (folders or include or exclude):
        return Workspace((), tuple(paths))
    configs = (folder / f"config{suffix}" for folder in folders for suffix in _SUFFIXES)
    config = _read_config(next(filter(Path.is_file, configs), None))
    found = [flow for path in paths for flow in (_flows_in(path, config) if path in folders else [path])]
    headers = {path: _header(path) for path in found}
    found = [path for path, header in headers.items() if header or path in paths]
    where = ", ".join(map(str, paths))
    if not found:
        raise BadInput(
            f"there is no flow in {where}; one in a subfolder counts only if `flows` in config.yaml names it"
        )
    if len(found) > MAX_FLOWS:
        raise BadInput(f"there are over {MAX_FLOWS:,} flows in {where}; name fewer")
    include, exclude = [*include, *config.words("includeTags")], [*exclude, *config.words("excludeTags")]
    tags = {path: set(header.words("tags") if (header := headers[path]) else ()) for path in found}
    chosen = [path for path in found if (not include or tags[path] & {*include}) and not tags[path] & {*exclude}]
    if not chosen:
        raise BadInput(f"no flow in {where} is left with the tags {include or 'all'} and without {exclude}")
    order = config.table("executionOrder")
    ordered = _in_order({_name(path, headers[path]): path for path in chosen}, order)
    others = tuple(path for path in chosen if path not in ordered)
    output = str(config["testOutputDir"].value or "") if "testOutputDir" in config else None
    return Workspace(ordered, others, order.flag("continueOnFailure", True), output)


def _fields(node: Node, owner: str) -> Fields:
    """Maestro ignores keys that it does not know."""
    return Fields(
        node, Scope(ExternalVariables({}), {}), owner, node.value if isinstance(node.value, dict) else ["flows"]
    )


def _read_config(path: Path | None) -> Fields:
    documents = parse_documents(read_flow_file(path), path) if path else []
    return _fields(documents[0] if documents else Node(None, path or Path(), 1, ""), "config")


def _header(path: Path) -> Fields | None:
    """None for another config. What is wrong with a flow is said when it is loaded."""
    first, *rest = parse_documents(read_flow_file(path), path) or [Node(None, path, 1, "")]
    if not isinstance(first.value, dict):
        return _fields(Node(None, path, 1, ""), "header")
    return None if not rest and first.value.keys() <= _CONFIG_KEYS | _CLOUD_KEYS else _fields(first, "header")


def _name(path: Path, header: Fields | None) -> str:
    return str(header["name"].value) if header and "name" in header else path.stem


def _flows_in(folder: Path, config: Fields) -> list[Path]:
    globs = config.words("flows") or ["*"]
    wanted = [_pattern(glob, config) for glob in globs if not glob.startswith("!")]
    unwanted = [_pattern(glob[1:], config) for glob in globs if glob.startswith("!")]
    flows: list[Path] = []
    count = 0
    for parent, subfolders, names in os.walk(folder):
        if globs == ["*"]:
            subfolders.clear()
        if (count := count + len(names) + len(subfolders)) > MAX_FILES:
            raise BadInput(f"{folder} has over {MAX_FILES:,} files; name the folder that holds the flows")
        for path in (Path(parent, name) for name in names if not name.startswith(".")):
            name = path.relative_to(folder).as_posix()
            is_named = any(each.fullmatch(name) for each in wanted) and not any(e.fullmatch(name) for e in unwanted)
            if is_named and path.suffix.lower() in _SUFFIXES and path.stem != "config" and path.is_file():
                flows.append(path)
    return sorted(flows)


def _pattern(glob: str, config: Fields) -> re.Pattern[str]:
    """Of one of Java's globs."""
    parts, depth = [], 0
    for sign in _GLOB.findall(re.sub(r"\*{3,}", "**", glob.removeprefix("./"))):
        depth += (sign == "{") - (sign == "}")
        plain = sign.replace("[!", "[^") if sign[1:] and sign[0] == "[" else re.escape(sign[-1])
        parts.append("|" if sign == "," and depth else _GLOB_SIGNS.get(sign, plain))
    try:
        return re.compile("".join(parts))
    except re.error:
        raise config["flows"].error(f"`{glob}` is no pattern of file names; check its brackets") from None


def _in_order(paths: dict[str, Path], order: Fields) -> tuple[Path, ...]:
    """As in Maestro, the order ends at the first name that was left out."""
    names = list(dict.fromkeys(order.words("flowsOrder")))
    present = list(takewhile(paths.__contains__, names))
    if not present and paths.keys() & set(names):
        raise order["flowsOrder"].error(f"the first flow of `flowsOrder`, {names[0]}, is not among those to run")
    return tuple(paths[name] for name in present)
