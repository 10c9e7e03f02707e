"""What the terminal and the reports say of a sweep, a finding and a replay."""

import shlex
from collections import Counter
from dataclasses import replace

from droidsweep.gui import actions as a
from droidsweep.gui.trace import EndReason, Step, Trace
from droidsweep.gui.wording import quoted, short_name
from droidsweep.history.outcome import Outcome, is_past, is_quiet
from droidsweep.pipeline.reading import Row
from droidsweep.pipeline.settings import settings_of

PLURALS = {"activity": "activities", "method": "methods"}

_MOST_METHODS = 10


def headline(outcome: Outcome) -> str:
    """The first thing to know about a sweep."""
    counts = Counter(finding["novelty"] for finding in outcome.shown if not is_past(finding))
    parts = [f"{counts[novelty]} {novelty}" for novelty in ("new", "regressed") if counts[novelty]]
    total = counts["new"] + counts["regressed"]
    found = f"{' and '.join(parts)} finding{'' if total == 1 else 's'}" if parts else ""
    if outcome.problems:
        return f"Incomplete, with {found} so far" if found else "Incomplete, so this is no pass"
    if outcome.sweep.is_import:
        return "Imported traces, which are not judged"
    return found or ("Nothing new" if counts else "No findings")


def origin_of(outcome: Outcome) -> str:
    """Which build this is, and what it was judged against."""
    app, commit, baseline = outcome.sweep.app, settings_of(outcome.sweep).commit, outcome.baseline
    old = outcome.sweep.old_app
    is_other = old and not (baseline and baseline["apk_sha256"] == old.sha256)
    parts = [
        f"channel {outcome.sweep.record.channel}",
        app.version_code is not None and f"version code {app.version_code}",
        commit and f"commit {commit}",
        baseline and f"against version {baseline['version']} of {baseline['channel']} (sweep {baseline['sweep']})",
        old and is_other and f"compared with version {old.version}",
    ]
    return ", ".join(part for part in parts if part)


def label_of(finding: Row) -> str:
    """Such as "verified crash", or "minor verified data-loss"."""
    return f"{'minor ' * (finding['severity'] == 'minor')}{finding['verdict']} {finding['kind']}"


def remarks_on(finding: Row) -> list[str]:
    """Why it has its novelty, what a person can do about that, and what people said of it."""
    name, is_news = finding["finding"], finding["novelty"] in ("new", "regressed")
    edit = f"`droidsweep triage {name} --flow FILE` swaps in an edited flow"
    remarks = [finding["reason"]]
    if finding["unguarded"]:
        remarks.append(f"it was fixed, but is unguarded: nothing would show its return. {edit}")
    elif is_news and finding["last_seen"] != finding["sweep"]:
        remarks.append(f"it counts until a replay clears it. {edit}, and `droidsweep triage {name} fixed` closes it")
    if finding["baseline_hits"]:
        remarks.append("it shows on the baseline build too")
    elif is_news and finding["baseline_reason"]:
        remarks.append(f"the baseline build could not show whether it is old: {finding['baseline_reason']}")
    elif is_news and finding["baseline_tries"]:
        remarks.append("the same steps run cleanly on the baseline build")
    if finding["triage"]:
        remarks.append(triage_of(finding))
    return list(filter(None, remarks))


def triage_of(finding: Row) -> str:
    return ": ".join(filter(None, (f"triaged as {finding['triage']}", finding["triage_note"])))


def silenced(outcome: Outcome) -> list[str]:
    """The findings that triage keeps out of the lists, each with its reason."""
    return [f"{row['title']} ({triage_of(row)})" for row in outcome.findings if is_quiet(row) and not is_past(row)]


def standing(finding: Row) -> str:
    """In a word, why a finding is not listed."""
    return str(finding["triage"] if is_quiet(finding) else finding["verdict"])


def reach_of(outcome: Outcome) -> str:
    reached = [f"{row['reached']:,} of {row['total']:,} {PLURALS[row['unit']]}" for row in outcome.coverage]
    return ", ".join([f"{outcome.events:,} event{'' if outcome.events == 1 else 's'}", *reached])


def changed_code_of(outcome: Outcome) -> list[str]:
    """Which changed methods ran, and which did not. The sweep says nothing about the latter."""
    lines, total = [], len(outcome.changed_methods)
    for reached, verb in (True, "ran"), (False, "did not run"):
        if names := [short_name(row["name"], 2) for row in outcome.changed_methods if row["reached"] is reached]:
            more = f", and {len(names) - _MOST_METHODS:,} more" if names[_MOST_METHODS:] else ""
            lines.append(
                f"{len(names):,} of {total:,} changed methods {verb}: {', '.join(names[:_MOST_METHODS])}{more}"
            )
    return lines


def rules_of(outcome: Outcome) -> list[str]:
    return [
        f"Rule {row['rule']}: "
        + (f"{row['failed']:,} of {row['checked']:,} checks failed" if row["checked"] else "NEVER APPLIED")
        for row in outcome.rules
    ]


def change_of(row: Row) -> str:
    """A row of `changes`."""
    old, new = (quoted(row[side]) if row[side] else "nothing" for side in ("old", "new"))
    return f"{row['widget'] or short_name(row['activity'])}: {old} → {new}"


def replay_command(finding: Row, outcome: Outcome) -> str:
    return f"droidsweep replay {finding['finding']} --store {shlex.quote(outcome.sweep.store_name)}"


def told(trace: Trace) -> list[Step]:
    """The reset, and the steps worth telling. A flow looks for a widget in many short waits, which are told as one."""
    steps: list[Step] = []
    for step in trace.steps:
        if isinstance(step.action, a.Wait) and steps and isinstance(earlier := steps[-1].action, a.Wait):
            steps[-1] = replace(step, action=a.Wait(earlier.duration_ms + step.action.duration_ms))
        else:
            steps.append(step)
    looked_in_vain = trace.end_reason is EndReason.DIVERGED and isinstance(steps[-1].action, a.Wait)
    return steps[:-1] if looked_in_vain else steps
