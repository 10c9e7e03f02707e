"""A scan as SARIF 2.1.0, for code scanning tools and editors."""

from pathlib import Path
from typing import Any
from urllib.parse import quote

from droidsweep.techniques.apechecker.rules import RULES
from droidsweep.techniques.apechecker.suspect import Place, Scan, Suspect


def to_sarif(scan: Scan, sources: Path | None = None) -> dict[str, Any]:
    """With `sources`, a file that is found below that folder is named relative to it."""
    files = _source_files(sources) if sources else {}
    rules = [
        {
            "id": rule.name,
            "shortDescription": {"text": rule.summary},
            "fullDescription": {"text": f"{rule.summary} {rule.remedy}"},
            "help": {"text": rule.remedy},
            "properties": {"pattern": rule.pattern},
        }
        for rule in RULES.values()
    ]
    notes = [{"level": "warning", "message": {"text": note}} for note in scan.notes]
    run = {
        "tool": {"driver": {"name": "droidsweep", "rules": rules}},
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": notes}],
        "results": [_result(suspect, files) for suspect in scan.suspects],
    }
    return {"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]}


def _result(suspect: Suspect, files: dict[str, list[str]]) -> dict[str, Any]:
    flow = [{"location": _location(place, files)} for place in (suspect.start, *suspect.chain)]
    return {
        "ruleId": suspect.rule,
        "level": "warning",
        "message": {"text": f"{suspect.message} {RULES[suspect.rule].remedy}"},
        "locations": [_location(suspect.use, files)],
        "codeFlows": [{"threadFlows": [{"locations": flow}]}],
        "partialFingerprints": {"suspect/v1": suspect.id},
    }


def _location(place: Place, files: dict[str, list[str]]) -> dict[str, Any]:
    candidates = files.get(place.file.rpartition("/")[2], [])
    path = next((path for path in candidates if f"/{path}".endswith(f"/{place.file}")), place.file)
    # GitHub requires a line, and a shrunk build may have none.
    physical = {"artifactLocation": {"uri": quote(path)}, "region": {"startLine": max(place.line or 1, 1)}}
    return {
        "physicalLocation": physical,
        "logicalLocations": [{"fullyQualifiedName": place.method, "kind": "function"}],
        "message": {"text": place.method},
    }


def _source_files(folder: Path) -> dict[str, list[str]]:
    """By name. Copies under a build folder come last."""
    files: dict[str, list[str]] = {}
    paths = [path.relative_to(folder) for pattern in ("*.java", "*.kt") for path in folder.rglob(pattern)]
    for path in sorted(paths, key=lambda path: ("build" in path.parts, path)):
        files.setdefault(path.name, []).append(path.as_posix())
    return files
