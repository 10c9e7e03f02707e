"""JUnit XML of a suite of flows, with the names and properties that Maestro gives its test cases."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from droidsweep.flows import Flow
from droidsweep.report.junit_writing import add, add_output, document, new_suite

_TAGS = {"failed": "failure", "error": "error", "skipped": "skipped"}
_NAMING = ("junitId", "junitClassname")


class Case(NamedTuple):
    flow: Flow
    row: Mapping[str, Any]  # as `replay --json` gives it
    screenshots: Sequence[Path]


def ending_of(row: Mapping[str, Any]) -> str:
    where = f" at {row['command']}" if row["command"] else ""
    return f"{row['outcome']}{where}: {row['reason']}" if row["reason"] else str(row["outcome"])


def flows_xml(package: str, device: str, cases: Sequence[Case], doubt: str | None = None) -> str:
    """`doubt` says why even flows that passed make no pass."""
    suite = new_suite(name=package, device=device, time=f"{sum(case.row['seconds'] for case in cases):.3f}")
    for flow, row, screenshots in cases:
        case_id, classname = (flow.properties.get(key, row["name"]) for key in _NAMING)
        case = add(suite, "testcase", id=case_id, name=row["name"], classname=classname, file=row["flow"])
        case.set("time", str(row["seconds"]))
        values = {key: value for key, value in flow.properties.items() if key not in _NAMING}
        if values := values | ({"tags": ", ".join(flow.tags)} if flow.tags else {}):
            properties = add(case, "properties")
            for name, value in values.items():
                add(properties, "property", name=name, value=value)
        if tag := _TAGS.get(row["status"]):
            details = "\n\n".join(filter(None, (ending_of(row), row["device_limit"], row["raw"])))
            add(case, tag, details, type=row["exception"] or row["outcome"], message=ending_of(row))
        if row["log"] or screenshots:
            add_output(case, row["log"], screenshots)
    if doubt:
        whole = add(suite, "testcase", classname=package, name="the suite runs as it should")
        add(whole, "error", doubt, type="incomplete", message=doubt)
    return document(suite)
