"""Flows in Maestro's YAML: login scripts, hand-written tests and reproducers. See docs/flows.md."""

from droidsweep.replay.flow.commands import Command, Flow
from droidsweep.replay.flow.driver import Outcome
from droidsweep.replay.flow.export import export_flow
from droidsweep.replay.flow.load import load_flow, parse_flow
from droidsweep.replay.flow.rewrite import repaired_text
from droidsweep.replay.flow.run import FlowEnding, FlowResult, run_commands, run_flow

__all__ = [
    "Command",
    "Flow",
    "FlowEnding",
    "FlowResult",
    "Outcome",
    "export_flow",
    "load_flow",
    "parse_flow",
    "repaired_text",
    "run_commands",
    "run_flow",
]
