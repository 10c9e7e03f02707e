"""Reads a flow and all that it includes. Whatever is wrong with it is refused here, before a device starts."""

import difflib
import json
import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeVar

from droidsweep.base.errors import BadInput
from droidsweep.base.text import read_text
from droidsweep.flows import commands as c
from droidsweep.flows.commands import MAX_REPEATS, MAX_STEPS, Block, Command, Condition, Flow
from droidsweep.flows.document import MAX_BYTES, Node, parse_documents, read_flow_file, shown
from droidsweep.flows.fields import Fields, unknown
from droidsweep.flows.phone import read_phone
from droidsweep.flows.readers import READERS, read_condition
from droidsweep.flows.recorded import FOR_MAESTRO, is_reproducer, read_chance, read_comment
from droidsweep.flows.scripts import Scripts
from droidsweep.flows.selector import COMMON_KEYS
from droidsweep.flows.variables import ExternalVariables, Pending, Scope, mask
from droidsweep.gui.actions import EraseText, SetText, TypeText

MAX_NESTING = 16  # of `repeat`, `retry` and `runFlow`, across files
MAX_VALUES = 100_000  # YAML values, counting an included file each time
SEED_PROPERTY = "droidsweep-seed"

_UNNAMED = Path("flow.yaml")
_MOST_RETRIES = 3  # Maestro's
_HEADER_KEYS = ("appId", "name", "tags", "env", "properties", "onFlowStart", "onFlowComplete")
_BLOCK_KEYS = {
    "repeat": ("times", "while", "commands"),
    "runFlow": ("file", "commands", "when", "env"),
    "retry": ("file", "commands", "maxRetries", "env"),
    "runScript": ("file", "when", "env"),
}
_CONDITION_KEYS = ("visible", "notVisible", "platform", "true", *COMMON_KEYS)
_MAESTROS_OWN = {"MAESTRO_SHARD_ID": "1", "MAESTRO_SHARD_INDEX": "0", "MAESTRO_DEVICE_UDID": "droidsweep"}

T = TypeVar("T")
Evaluated = Callable[[Scripts], c.Operation]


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
    header, body = loader.file(path, _Context(Scope(external, maestros_variables(path)), "", (), 0))
    properties = header.table("properties")
    return Flow(
        path,
        header.text("appId"),
        _name_of(header) or path.stem,
        body.commands,
        external.read,
        properties.number(SEED_PROPERTY, -(2**63), 2**64) if SEED_PROPERTY in properties else None,
        tuple(loader.files),
        external.parts,
        external.has_scripts,
        tuple(text for text in external.quoted if not isinstance(text, Pending)),
        body.afterwards,
        header.table("env").node,
        tuple(header.words("tags")),
        {key: node.value for key, node in _keys_of(properties.node).items() if isinstance(node.value, str)},
        read_phone(properties),
    )


def maestros_variables(path: Path) -> dict[str, str]:
    return {**_MAESTROS_OWN, "MAESTRO_FILENAME": path.stem}


def _name_of(header: Fields) -> str:
    """Reports show it, so a secret in it stays a variable."""
    name = header.text("name", unset="undefined") if "name" in header else ""
    return name if not name or name == header["name"].value else mask(name, header.scope.external.read)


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

    def file(self, path: Path, context: _Context) -> tuple[Fields, Block]:
        head, body = self._parts(path)
        # Maestro lets a header have any other key, such as `jsEngine`. One that is nearly a known key is a slip.
        others = (key for key in _keys_of(head) if key != "url" and not _is_nearly(key, _HEADER_KEYS))
        header = Fields(head, context.scope, "header", (*_HEADER_KEYS, *others))
        header.scope, defining = _with_env(header)
        files = (*context.files, os.path.realpath(path))
        inner = _Context(header.scope, header.text("appId"), files, context.depth, self._reproducers[files[-1]])
        first, last = (header.items(key) if key in header and header[key].value else [] for key in _HEADER_KEYS[-2:])
        commands = (*defining, *self._commands([*first, *body], inner))
        return header, Block(commands, Condition(), 1, afterwards=self._commands(last, inner))

    def _parts(self, path: Path) -> tuple[Node, list[Node]]:
        if (real := os.path.realpath(path)) not in self._documents:
            text = read_flow_file(path)
            self._documents[real], self._reproducers[real] = parse_documents(text, path), is_reproducer(text)
        match self._documents[real]:
            case [Node(value=dict()) as head, Node(value=list(commands)) as body] if commands:
                self._count(head.size + body.size, body)
                return head, commands
            case [Node(value=dict()), Node(value=list()), extra, *_]:
                raise extra.error("a flow has one `---`, between its header and its commands; remove the other")
            case [Node(value=dict()), body, *_]:
                raise body.error("after `---` comes a list of commands; start each with `- `")
        raise BadInput(f"{path}:1: this is no flow; write `appId: PACKAGE`, a line `---`, and then a list of commands")

    def _count(self, values: int, node: Node) -> None:
        self._values += values
        if self._values > MAX_VALUES:
            raise node.error(f"with its included files the flow has over {MAX_VALUES:,} values; shorten it")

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
            operation, evaluated = _read(fields, reader.read)
            if context.is_reproducer and isinstance(operation, c.Do | c.LaunchApp):
                operation = replace(operation, is_exact=True)
            if "appId" in reader.keys:
                app_id = fields.maybe_text("appId") or context.app_id
        else:
            short = "file" if name in ("runFlow", "runScript") else None
            fields = Fields(value, context.scope, name, (*_BLOCK_KEYS[name], *COMMON_KEYS), short)
            if context.depth >= MAX_NESTING:
                raise node.error(f"`repeat` and `runFlow` nest over {MAX_NESTING} deep; flatten the flow")
            operation, evaluated = self._block(fields, replace(context, depth=context.depth + 1))
        written = name if value.value is None or "commands" in fields else f"{name}: {shown(str(value), 120)}"
        text = str(fields["label"]) if "label" in fields else written
        app_id = None if isinstance(app_id, Pending) else app_id
        return Command(
            operation, text, name, replace(value, line=node.line), fields.flag("optional"), app_id, evaluated
        )

    def _block(self, fields: Fields, context: _Context) -> tuple[c.Operation, Evaluated | None]:
        head, evaluated = _read(fields, _empty_block)
        if evaluated or not head.condition.possible:
            fields = fields.within(replace(fields.scope, may_not_run=True))
        chance = read_chance(fields.node.source_line)
        scope, defining = _with_env(fields)
        inner = replace(context, scope=scope, is_reproducer=context.is_reproducer and not chance)
        commands = (*defining, *self._body(fields, inner))
        if chance and commands:
            return c.RunRule(commands, chance), None
        return replace(head, commands=commands), evaluated and (lambda run: replace(evaluated(run), commands=commands))

    def _body(self, fields: Fields, context: _Context) -> tuple[Command, ...]:
        if fields.owner == "runScript":
            return (self._script(fields, context.scope),)
        if fields.owner != "repeat" and ("file" in fields) == ("commands" in fields):
            raise fields.node.error(f"`{fields.owner}` takes either `file` or `commands`; give one of them")
        if "file" not in fields:
            return self._commands(fields.items("commands"), context)
        if os.path.realpath(path := self._included(fields)) in context.files:
            raise fields["file"].error(f"`{fields['file']}` includes itself; use `repeat` for a loop")
        header, body = self.file(path, context)
        if not body.afterwards and "env" not in header:
            return body.commands
        keys = replace(header.node, value={"env": header["env"]} if "env" in header else {})
        return (Command(body, f"runFlow: {fields['file']}", "runFlow", keys),)

    def _script(self, fields: Fields, scope: Scope) -> Command:
        source = read_text(path := self._included(fields), what="script", max_bytes=MAX_BYTES)
        self._count(1 + len(source) // 100, fields.node)
        scope.evaluate(source, Node(source, path, 1, ""))
        quoted = json.dumps(source).replace("$", "\\u0024")  # which would end the expression
        node = replace(fields["file"], value=f"${{eval({quoted})}}")

        def evaluated(scripts: Scripts) -> c.Operation:
            scope.running(scripts).evaluate(source, node)
            return c.Define()

        return Command(c.Define(), f"runScript: {fields['file']}", "evalScript", node, evaluated=evaluated)

    def _included(self, fields: Fields) -> Path:
        path = fields.node.path.parent / fields.text("file").replace("\\", "/")
        if not self.files:
            raise fields["file"].error("a stored flow cannot include a file; write its steps under `commands`")
        if "\0" not in str(path) and _is_outside(path, self._within):
            raise fields["file"].error(f"`{fields['file']}` lies outside {self._within}; put the file in that folder")
        if not os.path.isfile(path):  # noqa: PTH113 (Path.is_file raises on a name that is too long)
            raise fields["file"].error(f"there is no file `{fields['file']}`; paths start at this flow's folder")
        self.files[Path(os.path.abspath(path))] = None  # noqa: PTH100
        return path


def _read(fields: Fields, read: Callable[[Fields], T]) -> tuple[T, Callable[[Scripts], T] | None]:
    """The operation and, if any of its values is `Pending`, the way to read it again."""
    pending = fields.scope.external.pending
    operation = read(fields)
    if fields.scope.external.pending == pending:
        return operation, None
    return operation, lambda scripts: read(fields.within(fields.scope.running(scripts)))


def _with_env(owner: Fields) -> tuple[Scope, tuple[Command, ...]]:
    """The scope with the owner's `env`, and the command that works out what is `Pending` there."""
    env = owner.table("env")
    scope, values = env.scope, env.texts()
    pending = [name for name, value in values.items() if isinstance(value, Pending)]

    def evaluated(scripts: Scripts) -> c.Operation:
        return c.Define({name: env.within(scope.running(scripts)).text(name) for name in pending})

    defining = Command(c.Define(), "env", "env", env.node, evaluated=evaluated)
    return scope.with_values(values), (defining,) if pending else ()


def _empty_block(fields: Fields) -> Block:
    if fields.owner == "retry":
        return Block((), Condition(), 1, min(fields.number("maxRetries", 0, 2**31, 1), _MOST_RETRIES))
    if fields.owner != "repeat":
        return Block((), _condition(fields, "when"), 1)
    if "times" not in fields and "while" not in fields:
        raise fields.node.error("this `repeat` would never end; add `times` or `while`")
    times = fields.number("times", 0, MAX_REPEATS) if "times" in fields else None
    return Block((), _condition(fields, "while"), times)


def _keys_of(node: Node) -> dict[str, Node]:
    return node.value if isinstance(node.value, dict) else {}


def _is_nearly(key: str, known: Sequence[str]) -> bool:
    return bool(difflib.get_close_matches(key.lower(), [name.lower() for name in known], cutoff=0.8))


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
    match [None if command.evaluated else command.operation for command in (*since_tap, typing)]:
        case [c.Touch() as tap, c.Do(TypeText(text))] | [c.Touch() as tap, c.Do(EraseText()), c.Do(TypeText(text))]:
            filling = replace(tap, action=SetText(tap.action.target, text))
            return replace(since_tap[0], operation=filling, joined=(*since_tap, typing))
    return None


def _count_steps(commands: Sequence[Command]) -> int:
    count = 0
    for command in commands:
        match command.operation:
            case Block(inner, _, times, afterwards=afterwards):
                count += (1 if times is None else times) * max(1, _count_steps((*inner, *afterwards)))
            case c.RunRule(inner):
                count += _count_steps(inner)
            case operation:
                count += operation.times if isinstance(operation, c.Touch) else 1
    return count
