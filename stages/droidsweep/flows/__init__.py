"""Flows in Maestro's YAML: login scripts, hand-written tests and reproducers. See docs/flows.md."""

from droidsweep.flows.commands import Command, Flow
from droidsweep.flows.driver import Outcome
from droidsweep.flows.export import export_flow
from droidsweep.flows.load import load_flow, parse_flow
from droidsweep.flows.rewrite import repaired_text
from droidsweep.flows.run import FlowEnding, FlowResult, run_commands, run_flow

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
