"""Writes what `replay` leaves behind: screenshots, and JUnit XML."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from droidsweep.base.errors import Incomplete
from droidsweep.report.junit_flows import Case, flows_xml
from droidsweep.runner.replays import Replays


def write_files(
    replays: Replays, summary: Mapping[str, Any], out: Path, junit: Path | None, doubt: str | None
) -> list[Path]:
    """Returns the screenshots. The screen at a failure is kept only for JUnit."""
    cases = []
    for number, (turn, row) in enumerate(zip(replays.turns, summary["replays"], strict=True), 1):
        taken = turn.result.screenshots if turn.result else {}
        pictures = {out / "screenshots" / name: png for name, png in taken.items()}
        if junit and turn.result and turn.result.failure_screenshot:
            pictures[out / "failures" / f"{number}-{turn.flow.path.stem}.png"] = turn.result.failure_screenshot
        for path, png in pictures.items():
            _write(path, png)
        cases.append(Case(turn.flow, row, list(pictures)))
    if junit:
        _write(junit, flows_xml(replays.app.package, summary["device"], cases, doubt).encode())
    return [path for case in cases for path in case.screenshots]


def _write(path: Path, content: bytes) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    except OSError as error:
        raise Incomplete(f"cannot write {path}: {error.strerror}; give another --out or --junit") from error
