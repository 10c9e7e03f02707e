"""JUnit XML. It has a failure or an error exactly when the exit status is not 0."""

import os
import re
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

from droidsweep.history.outcome import Outcome, record_of
from droidsweep.pipeline.reading import Row
from droidsweep.pipeline.settings import settings_of
from droidsweep.report.replays import Replays
from droidsweep.report.words import label_of, remarks_on, replay_command, silenced

_NOT_XML = re.compile("[^\t\n\r\x20-\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")


def junit_xml(outcome: Outcome, replays: Replays) -> str:
    sweep, app, settings = outcome.sweep, outcome.sweep.app, settings_of(outcome.sweep)
    root = Element("testsuites", name="droidsweep")
    suite = _add(root, "testsuite", name=app.package, timestamp=f"{sweep.record.started:%Y-%m-%dT%H:%M:%S}")
    properties = _add(suite, "properties")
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
            _add(properties, "property", name=name, value=str(value))
    whole = _add(suite, "testcase", classname=app.package, name="the sweep runs to its end")
    if outcome.problems:
        details = "\n".join([*outcome.problems, outcome.start_failure or ""])
        _add(whole, "error", details, type="incomplete", message=outcome.problems[0])
    for finding in *outcome.shown, *outcome.device_limits:
        _add_finding(suite, finding, outcome, replays)
    lines = [
        *(f"{technique}: {line}" for technique, line in outcome.effort.items()),
        *outcome.notes,
        *silenced(outcome),
    ]
    # CI servers attach any file that the output names in double brackets, so app text must not have those.
    _add(suite, "system-out", re.sub(r"\[(?=\[)", "[ ", "\n".join(lines)))
    counted = {"tests": "testcase", "failures": "*/failure", "errors": "*/error", "skipped": "*/skipped"}
    for element in root, suite:
        element.attrib |= {name: str(len(suite.findall(path))) for name, path in counted.items()}
    ElementTree.indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{ElementTree.tostring(root, encoding="unicode")}\n'


def _add_finding(suite: Element, finding: Row, outcome: Outcome, replays: Replays) -> None:
    """A fixed finding passes. One that is open but fails nothing is skipped, so that it never reads as a pass."""
    # CI servers follow a test by its name, so the name leaves out the message, which changes between builds.
    name = f"{finding['finding']} {(finding['title'] or '').partition(': ')[0]}"
    case = _add(suite, "testcase", classname=f"{outcome.sweep.app.package}.{finding['kind']}", name=name)
    state = f"{finding['novelty']}, {label_of(finding)}: {finding['title']}"
    if outcome.fails(finding):
        details = _details(finding, outcome, replays)
        _add(case, "failure", details, type=finding["exception"] or finding["kind"], message=state)
        if finding["flow"]:
            _add(case, "system-out", f"[[ATTACHMENT|{_from_project(finding['flow'])}]]")
    elif finding["novelty"] != "fixed":
        details = _details(finding, outcome, replays) if finding["verdict"] == "device-limit" else ""
        _add(case, "skipped", details, message="; ".join([state, *remarks_on(finding)]))


def _details(finding: Row, outcome: Outcome, replays: Replays) -> str:
    steps = "\n".join(replays.steps_of(finding))
    parts = record_of(finding), *remarks_on(finding), steps, replay_command(finding, outcome), finding["evidence"]
    return "\n\n".join(filter(None, (*parts, finding["raw"])))


def _from_project(path: str) -> str:
    """GitLab reads an attachment's path from the project's folder, and Jenkins from the workspace."""
    project = os.environ.get("CI_PROJECT_DIR") or os.environ.get("WORKSPACE") or Path.cwd()
    return Path(os.path.relpath(path, project)).as_posix()


def _add(parent: Element, tag: str, text: str | None = None, /, **attributes: str) -> Element:
    element = SubElement(parent, tag, {name: _legal(value) for name, value in attributes.items()})
    element.text = text and _legal(text)
    return element


def _legal(text: str) -> str:
    """XML 1.0 cannot hold most control characters, not even escaped."""
    return _NOT_XML.sub(lambda match: match[0].encode("unicode_escape").decode(), text)
