"""Reads a flow and all that it includes. Whatever is wrong with it is refused here, before a device starts."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from droidsweep.base.errors import BadInput
from droidsweep.flows.commands import (
    MAX_REPEATS,
    MAX_STEPS,
    Block,
    Command,
    Condition,
    Do,
    Flow,
    LaunchApp,
    Touch,
)
from droidsweep.flows.document import Node, parse_documents, read_flow_file, shown
from droidsweep.flows.fields import Fields, unknown
from droidsweep.flows.readers import READERS, read_condition
from droidsweep.flows.recorded import FOR_MAESTRO, is_reproducer, read_comment
from droidsweep.flows.selector import COMMON_KEYS
from droidsweep.flows.variables import ExternalVariables, Scope
from droidsweep.gui.actions import EraseText, SetText, TypeText

MAX_NESTING = 16  # of `repeat` and `runFlow`, across files
MAX_VALUES = 100_000  # YAML values, counting an included file each time
SEED_PROPERTY = "droidsweep-seed"

_UNNAMED = Path("flow.yaml")
_HEADER_KEYS = ("appId", "name", "tags", "env", "properties")
_BLOCK_KEYS = {"repeat": ("times", "while", "commands"), "runFlow": ("file", "commands", "when", "env")}
_CONDITION_KEYS = ("visible", "notVisible", "platform", "true", *COMMON_KEYS)


def load_flow(path: Path, variables: Mapping[str, str] | None = None, *, within: Path | None = None) -> Flow:
    """A `${NAME}` that the flow does not define comes from `variables`, else from the environment.

    `within` is for a flow from a store or a pack: no file outside that folder is read, and neither is the environment.
    """
    if _is_outside(path, within):
        raise BadInput(f"the flow {path} lies outside {within}; put the file itself in that folder")
    return parse_flow(read_flow_file(path), variables, path, within=within)


def parse_flow(
    text: str, variables: Mapping[str, str] | None = None, path: Path | None = None, *, within: Path | None = None
) -> Flow:
    """As `load_flow`, for the text that a file at `path` would hold. With no path, no file or environment is read."""
    external = ExternalVariables({**(os.environ if path and not within else {}), **(variables or {})})
    loader = _Loader(path, text, within)
    path = path or _UNNAMED
    header, commands = loader.file(path, _Context(Scope(external, {"MAESTRO_FILENAME": path.stem}), "", (), 0))
    properties = header.table("properties")
    seed = properties.number(SEED_PROPERTY, -(2**63), 2**64) if SEED_PROPERTY in properties else None
    name = header.maybe_text("name") or path.stem
    return Flow(path, header.text("appId"), name, commands, external.read, seed, tuple(loader.files), external.parts)


def _is_outside(path: Path, folder: Path | None) -> bool:
    return folder is not None and not Path(os.path.realpath(path)).is_relative_to(os.path.realpath(folder))


@dataclass(frozen=True, slots=True)
class _Context:
    scope: Scope
    app_id: str
    files: tuple[str, ...]  # those being read, outermost first
    depth: int
    is_reproducer: bool = False


class _Loader:
    def __init__(self, path: Path | None, text: str, within: Path | None) -> None:
        self.files = {Path(os.path.abspath(path)): None} if path else {}  # noqa: PTH100 (links keep their names)
        self._within = within
        self._documents = {os.path.realpath(path or _UNNAMED): parse_documents(text, path or _UNNAMED)}
        self._reproducers = dict.fromkeys(self._documents, is_reproducer(text))
        self._values = 0

    def file(self, path: Path, context: _Context) -> tuple[Fields, tuple[Command, ...]]:
        head, body = self._parts(path)
        header = Fields(head, context.scope, "header", _HEADER_KEYS)
        header.scope = context.scope.with_values(header.table("env").texts())
        files = (*context.files, os.path.realpath(path))
        inner = _Context(header.scope, header.text("appId"), files, context.depth, self._reproducers[files[-1]])
        return header, self._commands(body, inner)

    def _parts(self, path: Path) -> tuple[Node, list[Node]]:
        if (real := os.path.realpath(path)) not in self._documents:
            text = read_flow_file(path)
            self._documents[real], self._reproducers[real] = parse_documents(text, path), is_reproducer(text)
        match self._documents[real]:
            case [Node(value=dict()) as head, Node(value=list(commands)) as body] if commands:
                self._values += head.size + body.size
                if self._values > MAX_VALUES:
                    raise body.error(f"with its included files the flow has over {MAX_VALUES:,} values; shorten it")
                return head, commands
            case [Node(value=dict()), Node(value=list()), extra, *_]:
                raise extra.error("a flow has one `---`, between its header and its commands; remove the other")
            case [Node(value=dict()), body, *_]:
                raise body.error("after `---` comes a list of commands; start each with `- `")
        raise BadInput(f"{path}:1: this is no flow; write `appId: PACKAGE`, a line `---`, and then a list of commands")

    def _commands(self, nodes: list[Node], context: _Context) -> tuple[Command, ...]:
        commands: list[Command] = []
        field_at = None  # where in `commands` the tap on a recorded field stands
        for node in nodes:
            if node.source_line.rstrip().endswith(f" {FOR_MAESTRO}"):
                continue
            command = self._command(node, context)
            if field_at is not None and (filled := _filled(commands[field_at:], command)):
                commands[field_at:] = [filled]
                field_at = None
                continue
            if (recorded := read_comment(node.source_line)) and recorded[1]:
                field_at = len(commands)
            commands.append(command)
        if _count_steps(commands) > MAX_STEPS:
            raise nodes[0].error(f"with their repeats these are over {MAX_STEPS:,} commands; lower `times`")
        return tuple(commands)

    def _command(self, node: Node, context: _Context) -> Command:
        name, value = _name_and_value(node)
        app_id = None
        if reader := READERS.get(name):
            fields = Fields(value, context.scope, name, (*reader.keys, *COMMON_KEYS), reader.short)
            operation = reader.read(fields)
            if context.is_reproducer and isinstance(operation, Do | LaunchApp):
                operation = replace(operation, is_exact=True)
            if "appId" in reader.keys:
                app_id = fields.maybe_text("appId") or context.app_id
        else:
            short = "file" if name == "runFlow" else None
            fields = Fields(value, context.scope, name, (*_BLOCK_KEYS[name], *COMMON_KEYS), short)
            if context.depth >= MAX_NESTING:
                raise node.error(f"`repeat` and `runFlow` nest over {MAX_NESTING} deep; flatten the flow")
            read = self._repeat if name == "repeat" else self._run_flow
            operation = read(fields, replace(context, depth=context.depth + 1))
        written = name if value.value is None or "commands" in fields else f"{name}: {shown(str(value), 120)}"
        text = str(fields["label"]) if "label" in fields else written
        return Command(operation, text, node.path, node.line, fields.flag("optional"), app_id)

    def _repeat(self, fields: Fields, context: _Context) -> Block:
        if "times" not in fields and "while" not in fields:
            raise fields.node.error("this `repeat` would never end; add `times` or `while`")
        times = fields.number("times", 0, MAX_REPEATS) if "times" in fields else None
        return Block(self._commands(fields.items("commands"), context), _condition(fields, "while"), times)

    def _run_flow(self, fields: Fields, context: _Context) -> Block:
        if ("file" in fields) == ("commands" in fields):
            raise fields.node.error("`runFlow` takes either `file` or `commands`; give one of them")
        inner = replace(context, scope=context.scope.with_values(fields.table("env").texts()))
        if "commands" in fields:
            return Block(self._commands(fields.items("commands"), inner), _condition(fields, "when"), 1)
        path = fields.node.path.parent / fields.text("file").replace("\\", "/")
        if not self.files:
            raise fields["file"].error("a stored flow cannot include a file; write its steps under `commands`")
        if "\0" not in str(path) and _is_outside(path, self._within):
            raise fields["file"].error(f"`{fields['file']}` lies outside {self._within}; put the file in that folder")
        if not os.path.isfile(path):  # noqa: PTH113 (Path.is_file raises on a name that is too long)
            raise fields["file"].error(f"there is no file `{fields['file']}`; paths start at this flow's folder")
        if os.path.realpath(path) in context.files:
            raise fields["file"].error(f"`{fields['file']}` includes itself; use `repeat` for a loop")
        self.files[Path(os.path.abspath(path))] = None  # noqa: PTH100
        return Block(self.file(path, inner)[1], _condition(fields, "when"), 1)


def _name_and_value(node: Node) -> tuple[str, Node]:
    if isinstance(node.value, str):
        name, value = node.value, replace(node, value=None)
    elif isinstance(node.value, dict) and node.value:
        name, value = next(iter(node.value.items()))
    else:
        raise node.error("this is no command; write one such as `- back` or `- tapOn: Save`")
    if name not in READERS and name not in _BLOCK_KEYS:
        raise unknown(node, "command", name, [*READERS, *_BLOCK_KEYS])
    if isinstance(node.value, dict) and len(node.value) > 1:
        key, stray = list(node.value.items())[1]
        raise stray.error(f"`{shown(key)}` stands beside `{name}`; indent it further, or start a command with `- `")
    return name, value


def _condition(fields: Fields, key: str) -> Condition:
    return read_condition(Fields(fields[key], fields.scope, key, _CONDITION_KEYS)) if key in fields else Condition()


def _filled(since_tap: list[Command], typing: Command) -> Command | None:
    """The one `SetText` that was exported as a tap, perhaps an erasure, and typing."""
    match [command.operation for command in (*since_tap, typing)]:
        case [Touch() as tap, Do(TypeText(text))] | [Touch() as tap, Do(EraseText()), Do(TypeText(text))]:
            return replace(since_tap[0], operation=replace(tap, action=SetText(tap.action.target, text)))
    return None


def _count_steps(commands: list[Command] | tuple[Command, ...]) -> int:
    count = 0
    for command in commands:
        match command.operation:
            case Block(inner, _, times):
                count += (1 if times is None else times) * max(1, _count_steps(inner))
            case operation:
                count += operation.times if isinstance(operation, Touch) else 1
    return count
