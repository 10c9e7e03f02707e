"""Writes JUnit XML in which any text is safe."""

import os
import re
from collections.abc import Iterable
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

_NOT_XML = re.compile("[^\t\n\r\x20-\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")
_COUNTED = {"tests": "testcase", "failures": "*/failure", "errors": "*/error", "skipped": "*/skipped"}


def new_suite(**attributes: str) -> Element:
    return add(Element("testsuites"), "testsuite", **attributes)


def add(parent: Element, tag: str, text: str | None = None, /, **attributes: str) -> Element:
    element = SubElement(parent, tag, {name: _legal(value) for name, value in attributes.items()})
    element.text = text and _legal(text)
    return element


def add_output(parent: Element, lines: Iterable[str] = (), attachments: Iterable[str | Path] = ()) -> None:
    # CI servers attach any file that the output names in double brackets, so app text must not have those.
    plain = [re.sub(r"\[(?=\[)", "[ ", line) for line in lines]
    add(parent, "system-out", "\n".join([*plain, *(f"[[ATTACHMENT|{_from_project(path)}]]" for path in attachments)]))


def document(suite: Element) -> str:
    root = Element("testsuites", name="droidsweep")
    root.append(suite)
    for element in root, suite:
        element.attrib |= {name: str(len(suite.findall(path))) for name, path in _COUNTED.items()}
    ElementTree.indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{ElementTree.tostring(root, encoding="unicode")}\n'


def _from_project(path: str | Path) -> str:
    """GitLab reads an attachment's path from the project's folder, and Jenkins from the workspace."""
    project = os.environ.get("CI_PROJECT_DIR") or os.environ.get("WORKSPACE") or Path.cwd()
    return Path(os.path.relpath(path, project)).as_posix()


def _legal(text: str) -> str:
    """XML 1.0 cannot hold most control characters, not even escaped."""
    return _NOT_XML.sub(lambda match: match[0].encode("unicode_escape").decode(), text)
