"""JUnit XML of a sweep. It has a failure or an error exactly when the exit status is not 0."""

from xml.etree.ElementTree import Element

from droidsweep.history.outcome import Outcome, record_of
from droidsweep.pipeline.reading import Row
from droidsweep.pipeline.settings import settings_of
from droidsweep.report.junit_writing import add, add_output, document, new_suite
from droidsweep.report.replays import Replays
from droidsweep.report.words import label_of, remarks_on, replay_command, silenced


def junit_xml(outcome: Outcome, replays: Replays) -> str:
    sweep, app, settings = outcome.sweep, outcome.sweep.app, settings_of(outcome.sweep)
    suite = new_suite(name=app.package, timestamp=f"{sweep.record.started:%Y-%m-%dT%H:%M:%S}")
    properties = add(suite, "properties")
    facts = {
        "sweep": sweep.id,
        "version": app.version,
        "version_code": app.version_code,
        "channel": sweep.record.channel,
        "baseline": outcome.baseline and outcome.baseline["sweep"],
        "commit": settings.commit,
        "ci_url": settings.ci_url,
    }
    for name, value in facts.items():
        if value is not None:
            add(properties, "property", name=name, value=str(value))
    whole = add(suite, "testcase", classname=app.package, name="the sweep runs to its end")
    if outcome.problems:
        details = "\n".join([*outcome.problems, outcome.start_failure or ""])
        add(whole, "error", details, type="incomplete", message=outcome.problems[0])
    for rule in (row["rule"] for row in outcome.rules if not row["checked"]):
        case = add(suite, "testcase", classname=f"{app.package}.rule", name=f"the rule {rule} applies")
        add(case, "skipped", message="it never applied, so it checked nothing")
    for finding in *outcome.shown, *outcome.device_limits:
        _add_finding(suite, finding, outcome, replays)
    lines = [
        *(f"{technique}: {line}" for technique, line in outcome.effort.items()),
        *outcome.notes,
        *silenced(outcome),
    ]
    add_output(suite, lines)
    return document(suite)


def _add_finding(suite: Element, finding: Row, outcome: Outcome, replays: Replays) -> None:
    """A fixed finding passes. One that is open but fails nothing is skipped, so that it never reads as a pass."""
    # CI servers follow a test by its name, so the name leaves out the message, which changes between builds.
    name = f"{finding['finding']} {(finding['title'] or '').partition(': ')[0]}"
    case = add(suite, "testcase", classname=f"{outcome.sweep.app.package}.{finding['kind']}", name=name)
    state = f"{finding['novelty']}, {label_of(finding)}: {finding['title']}"
    if outcome.fails(finding):
        details = _details(finding, outcome, replays)
        add(case, "failure", details, type=finding["exception"] or finding["kind"], message=state)
        if finding["flow"]:
            add_output(case, attachments=[finding["flow"]])
    elif finding["novelty"] != "fixed":
        details = _details(finding, outcome, replays) if finding["verdict"] == "device-limit" else ""
        add(case, "skipped", details, message="; ".join([state, *remarks_on(finding)]))


def _details(finding: Row, outcome: Outcome, replays: Replays) -> str:
    steps = "\n".join(replays.steps_of(finding))
    parts = record_of(finding), *remarks_on(finding), steps, replay_command(finding, outcome), finding["evidence"]
    return "\n\n".join(filter(None, (*parts, finding["raw"])))
