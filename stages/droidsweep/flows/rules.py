"""A rule is a flow that may run wherever its leading assertions hold. See docs/rules.md.

A sweep runs it as one `runFlow` with all its files written out. That same text ends the reproducer of a failure, so a
finding needs none of the team's files.
"""

import textwrap
from collections.abc import Callable, Sequence
from itertools import takewhile
from typing import Any

import yaml

from droidsweep.base.errors import BadInput
from droidsweep.flows import commands as c
from droidsweep.flows.commands import Command, Flow
from droidsweep.flows.document import Node
from droidsweep.flows.load import maestros_variables, parse_flow
from droidsweep.flows.recorded import write_chance
from droidsweep.flows.scripts import Chance
from droidsweep.flows.variables import literal

Written = dict[str, Any]  # the keys of that `runFlow`, as plain values, and its `variables`

_RESTART = "to restart the app, write `stopApp` and then `droidsweep: launch`"
_REFUSED = {
    "launchApp": f"it runs wherever the sweep has got to; {_RESTART}",
    "clearState": f"that would wipe the history that it is checked after; {_RESTART}",
    "setPermissions": "write `droidsweep: {do: set-permission, permission: NAME, granted: false}`",
    "assertScreenshot": "the screen differs with each history; assert a text",
}


class _Dumper(yaml.SafeDumper):
    """Writes each value on one line. All are text, so none gets quotes for looking like a number."""

    yaml_implicit_resolvers = {}  # noqa: RUF012

    def represent_scalar(self, tag: str, value: str, style: str | None = None) -> yaml.ScalarNode:
        is_null = tag.endswith(":null")
        is_plain = is_null or (value.isprintable() and value not in ("", "~", "null"))
        return super().represent_scalar(self.DEFAULT_SCALAR_TAG, value, None if is_plain else '"')

    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, False)

    def ignore_aliases(self, data: object) -> bool:
        return True


def precondition_of(commands: Sequence[Command]) -> list[Command]:
    return list(takewhile(lambda command: command.name in ("env", "assertVisible", "assertNotVisible"), commands))


def check_rules(flows: Sequence[Flow]) -> None:
    """Raises BadInput if one is no rule, or two have one name."""
    named: dict[str, Flow] = {}
    for flow in flows:
        if (first := named.setdefault(flow.path.stem, flow)) is not flow:
            raise BadInput(f"the rules {first.path} and {flow.path} have the same name; rename one")
        _check_rule(flow)


def _check_rule(flow: Flow) -> None:
    for command in flow.all_commands:
        if why := _REFUSED.get(command.name):
            raise command.node.error(f"a rule has no `{command.name}`: {why}")
        if isinstance(command.operation, c.Impossible) and not command.optional:
            raise command.node.error(f"{command.operation.reason}; remove the command")
    body = c.reachable(flow.commands[len(precondition_of(flow.commands)) :])
    if not any(isinstance(command.operation, c.Expect) and not command.optional for command in body):
        raise BadInput(
            f"{flow.commands[-1].path}:{flow.commands[-1].line}: this rule has no assertion after its steps, so it "
            "could never fail; add one. Leading assertions are its precondition, and a subflow goes in a subfolder"
        )
    try:
        parse_rule(written_out(flow), Chance(0, 0))
    except BadInput as error:
        raise BadInput(f"with its files written out, the rule {flow.path} is too large: {error}") from error


def own_commands(flow: Flow) -> list[Command]:
    """Those that `written_out` lists, in its order."""
    return [command for command in (*flow.commands, *flow.afterwards) if command.name != "env"]


def written_out(flow: Flow) -> Written:
    rule = {"label": f"Rule {flow.path.stem}", **({"env": _plain(flow.env)} if flow.env and flow.env.value else {})}
    rule |= {"commands": list(map(_written, own_commands(flow)))}
    own = {name: value for name, value in maestros_variables(flow.path).items() if name in str(rule)}
    return rule | {"variables": {name: literal(value, {}) for name, value in (own | dict(flow.secrets)).items()}}


def rule_text(written: Written, chance: Chance) -> str:
    """The one command that runs it. Another `runFlow` around it has the variables that it reads from outside."""
    text = _run_flow({key: value for key, value in written.items() if key != "variables"})
    text = text.replace("\n", f"  {write_chance(chance)}\n", 1)
    if written["variables"]:
        return f"{_run_flow({'env': written['variables']})}\n    commands:\n{textwrap.indent(text, ' ' * 6)}"
    return text


def parse_rule(written: Written, chance: Chance) -> c.RunRule:
    flow = parse_flow(f"appId: app\n---\n{rule_text(written, chance)}\n")
    return next(command.operation for command in flow.all_commands if isinstance(command.operation, c.RunRule))


def with_texts(value: Any, change: Callable[[str], str]) -> Any:
    """A written rule, or a part of one, with each of its values changed."""
    if isinstance(value, dict):
        return {key: with_texts(inner, change) for key, inner in value.items()}
    if isinstance(value, list):
        return [with_texts(inner, change) for inner in value]
    return value and change(value)


def _run_flow(keys: dict[str, Any]) -> str:
    return yaml.dump([{"runFlow": keys}], Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=1 << 30)[:-1]


def _written(command: Command) -> object:
    if command.joined:
        return {"runFlow": {"commands": list(map(_written, command.joined))}}
    if not isinstance(block := command.operation, c.Block):
        return command.name if command.node.value is None else {command.name: _plain(command.node)}
    keys = _plain(command.node) if isinstance(command.node.value, dict) else {}
    inner = [_written(each) for each in (*block.commands, *block.afterwards) if each.name != "env"]
    keys = {key: value for key, value in keys.items() if key not in ("file", "commands")} | {"commands": inner}
    return {"runFlow" if command.name == "runScript" else command.name: keys}


def _plain(node: Node | None) -> Any:
    if node and isinstance(node.value, dict):
        return {key: _plain(inner) for key, inner in node.value.items()}
    if node and isinstance(node.value, list):
        return list(map(_plain, node.value))
    return node and node.value
