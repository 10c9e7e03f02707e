"""A summary for a CI job's page or a pull request. App text stands in code spans, where it cannot link or mention."""

import re

from droidsweep.pipeline.outcome import Outcome, Row, is_past, reach_of, record_of
from droidsweep.report.evidence import Evidence
from droidsweep.report.words import headline

_MOST_FINDINGS, _MOST_STEPS, _MOST_NOTES, _LONGEST_SPAN = 30, 12, 10, 300
_HEADINGS = {"new": "New", "regressed": "Regressed", "known": "Known", "not-checked": "Not checked", "fixed": "Fixed"}


def markdown_summary(outcome: Outcome, evidence: Evidence) -> str:
    sweep, app = outcome.sweep, outcome.sweep.app
    lines = [
        f"## {_code(f'{app.label} {app.version}')}: {headline(outcome)}",
        "",
        f"{_code(app.package)}, channel {_code(sweep.record.channel)}, sweep `{sweep.id}`: {reach_of(outcome)}.",
    ]
    lines += _section("Why it is incomplete", [f"- {_code(text)}" for text in outcome.problems[:_MOST_NOTES]])
    findings = [finding for finding in outcome.shown if not is_past(finding)]
    for novelty, heading in _HEADINGS.items():
        chosen = [finding for finding in findings[:_MOST_FINDINGS] if finding["novelty"] == novelty]
        lines += _section(heading, [line for finding in chosen for line in _entry(finding, evidence)])
    if len(findings) > _MOST_FINDINGS:
        lines += ["", f"The HTML report has {len(findings) - _MOST_FINDINGS} more."]
    lines += _section("Skipped", [f"- {_code(note)}" for note in outcome.notes[:_MOST_NOTES]])
    return "\n".join(lines) + "\n"


def _section(heading: str, lines: list[str]) -> list[str]:
    return ["", f"### {heading}", "", *lines] if lines else []


def _entry(finding: Row, evidence: Evidence) -> list[str]:
    lines = [
        f"- {_code(finding['title'] or '')}  ",
        f"  `{finding['finding']}`, {finding['verdict']} {finding['kind']}: {_code(record_of(finding))}",
    ]
    if finding["reason"]:
        lines.append(f"  - {_code(finding['reason'])}")
    if finding["novelty"] in ("new", "regressed") and len(steps := evidence.steps_of(finding)) <= _MOST_STEPS:
        lines += [f"  {number} {_code(words)}" for number, _, words in (step.partition(" ") for step in steps)]
    return lines


def _code(text: str) -> str:
    plain = " ".join("".join(c if c.isprintable() else " " for c in text[:_LONGEST_SPAN]).split()) or " "
    fence = "`" * (1 + max(map(len, re.findall("`+", plain)), default=0))
    return f"{fence} {plain} {fence}" if "`" in plain else f"`{plain}`"
