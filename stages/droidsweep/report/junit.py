"""JUnit XML. It has a failure or an error exactly when the exit status is not 0."""

import re
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

from droidsweep.pipeline.outcome import Outcome, Row, record_of
from droidsweep.report.evidence import Evidence
from droidsweep.report.words import replay_command

_NOT_XML = re.compile("[^\t\n\r\x20-\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")


def junit_xml(outcome: Outcome, evidence: Evidence) -> str:
    sweep, app = outcome.sweep, outcome.sweep.app
    root = Element("testsuites", name="droidsweep")
    suite = _add(root, "testsuite", name=app.package, timestamp=f"{sweep.record.started:%Y-%m-%dT%H:%M:%S}")
    properties = _add(suite, "properties")
    for name, value in ("sweep", sweep.id), ("version", app.version), ("channel", sweep.record.channel):
        _add(properties, "property", name=name, value=value)
    whole = _add(suite, "testcase", classname=app.package, name="the sweep runs to its end")
    if outcome.problems:
        details = "\n".join([*outcome.problems, outcome.start_failure or ""])
        _add(whole, "error", details, type="incomplete", message=outcome.problems[0])
    for finding in outcome.shown:
        _add_finding(suite, finding, outcome, evidence)
    counted = {"tests": "testcase", "failures": "*/failure", "errors": "*/error", "skipped": "*/skipped"}
    for element in root, suite:
        element.attrib |= {name: str(len(suite.findall(path))) for name, path in counted.items()}
    ElementTree.indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{ElementTree.tostring(root, encoding="unicode")}\n'


def _add_finding(suite: Element, finding: Row, outcome: Outcome, evidence: Evidence) -> None:
    """A fixed finding passes. One that is open but fails nothing is skipped, so that it never reads as a pass."""
    # CI servers follow a test by its name, so the name leaves out the message, which changes between builds.
    name = f"{finding['finding']} {(finding['title'] or '').partition(': ')[0]}"
    case = _add(suite, "testcase", classname=f"{outcome.sweep.app.package}.{finding['kind']}", name=name)
    state = f"{finding['novelty']}, {finding['verdict']}: {finding['title']}"
    if outcome.fails(finding):
        steps = evidence.steps_of(finding)
        parts = record_of(finding), "\n".join(steps), replay_command(finding, outcome), finding["evidence"]
        text = "\n\n".join(filter(None, (*parts, finding["raw"])))
        _add(case, "failure", text, type=finding["exception"] or finding["kind"], message=state)
        if finding["flow"]:
            _add(case, "system-out", f"[[ATTACHMENT|{finding['flow']}]]")
    elif finding["novelty"] != "fixed":
        _add(case, "skipped", message="; ".join(filter(None, (state, finding["reason"]))))


def _add(parent: Element, tag: str, text: str | None = None, /, **attributes: str) -> Element:
    element = SubElement(parent, tag, {name: _legal(value) for name, value in attributes.items()})
    element.text = text and _legal(text)
    return element


def _legal(text: str) -> str:
    """XML 1.0 cannot hold most control characters, not even escaped."""
    return _NOT_XML.sub(lambda match: match[0].encode("unicode_escape").decode(), text)
