"""A summary for a CI job's page or a pull request. App text stands in code spans, where it cannot link or mention."""

import re
from urllib.parse import quote

from droidsweep.history.outcome import Outcome, is_past, record_of
from droidsweep.pipeline.reading import Row
from droidsweep.pipeline.settings import settings_of
from droidsweep.report.replays import Replays
from droidsweep.report.words import (
    changed_code_of,
    headline,
    label_of,
    origin_of,
    reach_of,
    remarks_on,
    rules_of,
    silenced,
)

_MOST_FINDINGS, _MOST_STEPS, _MOST_NOTES, _MOST_STACK_LINES, _LONGEST_SPAN = 30, 12, 30, 12, 600
_MOST_CHANGES = 5
_HEADINGS = {"new": "New", "regressed": "Regressed", "known": "Known", "not-checked": "Not checked", "fixed": "Fixed"}


def markdown_summary(outcome: Outcome, replays: Replays) -> str:
    sweep, app, link = outcome.sweep, outcome.sweep.app, settings_of(outcome.sweep).ci_url
    lines = [
        f"## {_code(f'{app.label} {app.version}')}: {headline(outcome)}",
        "",
        f"{_code(app.package)}, sweep `{sweep.id}`, {_code(origin_of(outcome))}: {reach_of(outcome)}."
        + (f" [CI job]({quote(link, safe=':/?#&=%')})" if link else ""),
    ]
    lines += _section("Why it is incomplete", _bullets(outcome.problems) + _stack(outcome.start_failure))
    findings = [finding for finding in outcome.shown if not is_past(finding)]
    for novelty, heading in _HEADINGS.items():
        chosen = [finding for finding in findings[:_MOST_FINDINGS] if finding["novelty"] == novelty]
        lines += _section(heading, [line for finding in chosen for line in _entry(finding, replays)])
    if len(findings) > _MOST_FINDINGS:
        lines += ["", f"The HTML report has {len(findings) - _MOST_FINDINGS} more."]
    limits = [_entry(row, replays) + _stack(row["raw"]) for row in outcome.device_limits[:_MOST_FINDINGS]]
    lines += _section("To try on a phone", [line for entry in limits for line in entry])
    lines += _section("Rules", _bullets(rules_of(outcome)))
    lines += _section("Changed code", _bullets(changed_code_of(outcome)))
    lines += _section("Silenced by triage", _bullets(silenced(outcome)))
    lines += _section("What each technique got done", [f"- {name}: {line}" for name, line in outcome.effort.items()])
    lines += _section("Skipped", _bullets(outcome.notes))
    return "\n".join(lines) + "\n"


def _section(heading: str, lines: list[str]) -> list[str]:
    return ["", f"### {heading}", "", *lines] if lines else []


def _bullets(texts: list[str]) -> list[str]:
    more = [f"- The HTML report has {len(texts) - _MOST_NOTES} more."] if texts[_MOST_NOTES:] else []
    return [f"- {_code(text)}" for text in texts[:_MOST_NOTES]] + more


def _stack(raw: str | None) -> list[str]:
    """Its top and its causes, as a list within the item above."""
    lines = (raw or "").strip().splitlines()
    causes = [line for line in lines[_MOST_STACK_LINES:] if line.startswith("Caused by")]
    return [f"  - {_code(line)}" for line in lines[:_MOST_STACK_LINES] + causes[-2:]]


def _entry(finding: Row, replays: Replays) -> list[str]:
    lines = [
        f"- {_code(finding['title'] or '')}  ",
        f"  `{finding['finding']}`, {label_of(finding)}: {_code(record_of(finding))}",
    ]
    lines += [f"  - {_code(remark)}" for remark in remarks_on(finding)]
    if finding["novelty"] in ("new", "regressed") or finding["verdict"] == "device-limit":
        if changes := replays.changes_of(finding):
            lines += [f"  - {_code(text)}" for text in (*changes[:_MOST_CHANGES], finding["evidence"])]
        steps = replays.steps_of(finding)
        lines += ["", f"  The last {_MOST_STEPS} steps:", ""] if steps[_MOST_STEPS:] else []
        lines += [f"  {number} {_code(words)}" for number, words in (s.split(" ", 1) for s in steps[-_MOST_STEPS:])]
    return lines


def _code(text: str) -> str:
    plain = " ".join("".join(c if c.isprintable() else " " for c in text[:_LONGEST_SPAN]).split()) or " "
    fence = "`" * (1 + max(map(len, re.findall("`+", plain)), default=0))
    return f"{fence} {plain} {fence}" if "`" in plain else f"`{plain}`"
