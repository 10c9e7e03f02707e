"""Writes the repairs of a run into the flow's text, so that the next run needs none."""

import re

from droidsweep.flows.commands import Flow
from droidsweep.flows.document import LINE_BREAK, Node, parse_documents
from droidsweep.flows.export import Exporter
from droidsweep.flows.recorded import read_comment
from droidsweep.flows.run import FlowResult
from droidsweep.flows.selector import SELECTOR_KEYS
from droidsweep.flows.writing import command, short
from droidsweep.gui.actions import WidgetAction

_COMMAND_START = re.compile(r"( *)- +\w+:")


def repaired_text(text: str, flow: Flow, result: FlowResult) -> str:
    """`text`, which `flow` was parsed from, with each repaired command as it ran. All other lines stay as they are.

    A repair may be a guess, so keep the text only if the run showed the bug.
    """
    lines = LINE_BREAK.split(text)
    nodes = parse_documents(text, flow.path)[1].value
    assert isinstance(nodes, list)
    ends = [node.line - 1 for node in nodes[1:]] + [len(lines)]
    exporter = Exporter(result.trace, flow.secrets)
    for node, end in reversed(list(zip(nodes, ends, strict=True))):
        if node.line in result.repaired and (start := _COMMAND_START.match(node.source_line)):
            notes = [line for line in lines[node.line : end] if line.lstrip()[:1] in ("", "#")]
            written = "\n".join(_as_it_ran(node, result.repaired[node.line], exporter)).splitlines()
            lines[node.line - 1 : end] = [start[1] + line for line in written] + notes
    return "\n".join(lines)


def _as_it_ran(node: Node, steps: range, exporter: Exporter) -> list[str]:
    """The scrolling or typing that it took to get to the widget, then the command with the widget's new name."""
    touches = [index for index in steps if isinstance(exporter.steps[index].action, WidgetAction)]
    if not touches:
        return []
    assert isinstance(node.value, dict)
    ((name, value),) = node.value.items()
    recorded = read_comment(node.source_line)
    target, comment = exporter.target(touches[-1], is_field=bool(recorded and recorded[1]))
    given = value.value if isinstance(value.value, dict) else {}
    keys: dict[str, object] = {key: item.value for key, item in given.items()}
    if name == "droidsweep":
        keys["target"] = short(target)
    else:
        keys = {**target, **{key: item for key, item in keys.items() if key not in (*SELECTOR_KEYS, "point")}}
    way = [line for index in touches[:-1] for line in exporter.commands(index)]
    return [*way, command(name, short(keys), comment)]
