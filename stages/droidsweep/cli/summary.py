"""A sweep's outcome in words, ending in what to do next."""

import shlex
import textwrap
from collections import Counter
from collections.abc import Sequence
from typing import Any

from droidsweep.cli.output import command, count, print_json, say, shown
from droidsweep.history.outcome import Outcome, is_listed, is_past, is_quiet, record_of
from droidsweep.pipeline.reading import Row
from droidsweep.report.files import page_of
from droidsweep.report.words import changed_code_of, origin_of, reach_of, remarks_on, rules_of, standing


def print_outcome(outcome: Outcome, *, as_json: bool) -> None:
    if as_json:
        print_json(_as_object(outcome))
        return
    sweep, app = outcome.sweep, outcome.sweep.app
    say(f"{app.label} {app.version} ({app.package}), sweep {sweep.id}")
    say(origin_of(outcome))
    say(reach_of(outcome))
    for technique, line in outcome.effort.items():
        say(f"  {technique}: {line}")
    for line in *rules_of(outcome), *changed_code_of(outcome):
        say(line)
    say()
    print_findings(outcome.findings, everything=False, is_complete=not outcome.problems)
    for note in outcome.notes:
        say(f"Note: {note}")
    for problem in outcome.problems:
        say(f"Incomplete: {problem}")
    if outcome.start_failure:
        say(textwrap.indent(outcome.start_failure.rstrip(), "    "))
    say(f"\nReport: {shown(page_of(sweep))}")
    say("\nNext:")
    for words, purpose in _next_steps(outcome):
        say(f"  # {purpose}\n  {command(words, sweep.store_name)}")


def print_findings(findings: Sequence[Row], *, everything: bool, is_complete: bool) -> None:
    listed = [finding for finding in findings if everything or (is_listed(finding) and not is_past(finding))]
    novelties = Counter(finding["novelty"] for finding in listed)
    kinds = ", ".join(f"{number} {novelty}" for novelty, number in novelties.items())
    nothing = "No findings." if is_complete else "The sweep is incomplete, so it cannot say that there is no bug."
    say(f"{count(len(listed), 'finding')} ({kinds}):" if listed else nothing)
    for finding in listed:
        say()
        print_finding(finding)
    limits = [row for row in findings if row["verdict"] == "device-limit" and not is_quiet(row) and row not in listed]
    if limits:
        say(f"\n{count(len(limits), 'failure')} in what the embedded device lacks, to try on a phone:")
    for finding in limits:
        say()
        print_finding(finding)
    rest = [finding for finding in findings if finding not in listed + limits]
    if others := Counter("fixed earlier" if is_listed(finding) else standing(finding) for finding in rest):
        counts = ", ".join(f"{number} {why}" for why, number in sorted(others.items()))
        say(f"\nNot listed: {counts}. `droidsweep findings --all` shows them.")


def print_finding(finding: Row) -> None:
    minor = ", minor" if finding["severity"] == "minor" else ""
    say(f"{finding['finding']}  {finding['novelty']} {finding['kind']}, {finding['verdict']}{minor}")
    say(f"    {finding['title']}")
    for line in record_of(finding), *remarks_on(finding):
        if line:
            say(f"    {line}")
    if finding["flow"]:
        say(f"    {shown(finding['flow'])}")


def _next_steps(outcome: Outcome) -> list[tuple[str, str]]:
    apk = shlex.quote(shown(outcome.sweep.app.apks[0]))
    steps = []
    if outcome.start_failure:
        steps.append((f"doctor {apk}", "see whether the app needs something that this device lacks"))
    if not outcome.sweep.is_finished:
        steps.append((f"sweep {apk} --resume", "finish this sweep"))
    if still_open := [finding for finding in outcome.listed if finding["open"]]:
        first = still_open[0]["finding"]
        steps.append(("view", "step through the findings in a browser, and triage them"))
        steps.append((f"findings {first}", "read a finding's steps and stack trace"))
        steps.append((f"replay {first}", "run it again; add --apk to try it on a fixed build"))
    elif not outcome.problems:
        unreached = f"select name from reach where sweep = '{outcome.sweep.id}' and unit = 'activity' and not reached"
        steps.append((f'sql "{unreached}"', "see what was never reached; a larger --budget reaches more"))
    return steps or [("sql 'from attempts where error is not null'", "see what went wrong")]


def _as_object(outcome: Outcome) -> dict[str, Any]:
    sweep = outcome.sweep
    return {
        "sweep": sweep.id,
        "package": sweep.app.package,
        "version": sweep.app.version,
        "channel": sweep.record.channel,
        "baseline": outcome.baseline,
        "status": "partial" if outcome.problems else "complete",
        "exit_status": outcome.exit_status,
        "events": outcome.events,
        "coverage": outcome.coverage,
        "findings": outcome.listed,
        "device_limits": outcome.device_limits,
        "compared_with": sweep.old_app and {"version": sweep.old_app.version, "apk_sha256": sweep.old_app.sha256},
        "changed_methods": outcome.changed_methods,
        "rules": outcome.rules,
        "effort": outcome.effort,
        "unlisted": Counter(standing(finding) for finding in outcome.findings if not is_listed(finding)),
        "notes": outcome.notes,
        "problems": outcome.problems,
        "start_failure": outcome.start_failure,
        "report": page_of(sweep),
    }
