"""What an app's XML resources say about its code: the classes and handlers that they name, and its menu items."""

import contextlib
import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from droidsweep.apk.archive import open_zip, read_member
from droidsweep.apk.manifest import ANDROID, Manifest, reference

MAX_XML_BYTES = 4 << 20


class Declared(NamedTuple):
    """A widget or menu item. Its values are as the XML has them, so they may refer to resources."""

    tag: str
    id: str
    label: str


class Layouts:
    """A file that cannot be parsed is passed over: the app may never load it."""

    def __init__(self, apks: Sequence[Path]) -> None:
        self._manifest = Manifest(apks[0])
        self.strings: set[str] = set()  # every tag, attribute and literal value
        self._with_events: list[bytes] = []
        for apk in apks:
            with open_zip(apk) as archive:
                for member in archive.infolist():
                    if re.fullmatch(r"(res|r)/.*\.xml", member.filename) and member.file_size <= MAX_XML_BYTES:
                        self._add(read_member(archive, member.filename, MAX_XML_BYTES))

    def handled_by(self, method: str) -> list[Declared]:
        """The widgets whose `android:onClick` names it."""
        return self._declared.get(method, [])

    def menu_title(self, resource_id: int) -> str:
        items = self._declared.get(f"@{resource_id:08X}", [])
        return self.text(items[0].label) if items else ""

    def text(self, value: str | int) -> str:
        """That of a string resource, or the value itself if it refers to none."""
        resource_id = reference(value)
        return str(value) if resource_id is None else self._manifest.resolve(resource_id)

    def id_name(self, value: str | int) -> str:
        """As in "save" for R.id.save; empty if the value is no id of the app's."""
        with contextlib.suppress(Exception):  # androguard has no error type of its own
            name = self._manifest.resources.get_resource_xml_name(reference(value))
            return str(name).partition("id/")[2] if re.match(r"@([\w.]+:)?id/", name) else ""
        return ""

    def _add(self, data: bytes) -> None:
        from androguard.core.axml import AXMLParser

        with contextlib.suppress(Exception):
            strings = set(AXMLParser(data).sb)
            self.strings |= strings
            if strings & {"onClick", "menu"}:
                self._with_events.append(data)

    @cached_property
    def _declared(self) -> dict[str, list[Declared]]:
        """By handler, and menu items also by id."""
        from androguard.core.axml import AXMLPrinter

        found = defaultdict(list)
        for data in self._with_events:
            elements: list[Any] = []
            with contextlib.suppress(Exception):
                elements = list(AXMLPrinter(data).get_xml_obj().iter())
            for element in elements:
                label = element.get(f"{ANDROID}title") or element.get(f"{ANDROID}text", "")
                declared = Declared(str(element.tag), element.get(f"{ANDROID}id", ""), label)
                if handler := element.get(f"{ANDROID}onClick"):
                    found[handler].append(declared)
                if declared.tag == "item":
                    found[declared.id].append(declared)
        return found
