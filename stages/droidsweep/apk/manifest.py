"""Reads AndroidManifest.xml, with references to resources resolved."""

import re
from functools import cached_property
from pathlib import Path
from typing import Any, Literal
from xml.etree.ElementTree import Element

from droidsweep.apk.app import Component, IntentFilter
from droidsweep.apk.archive import open_zip, read_member
from droidsweep.base.errors import BadInput

NAME = "AndroidManifest.xml"
MAX_MANIFEST_BYTES = 8 << 20
MAX_RESOURCES_BYTES = 128 << 20
PREVIEW_SDK = 10_000  # what Android takes a codename such as "Baklava" to mean

ANDROID = "{http://schemas.android.com/apk/res/android}"
_ORIENTATION, _SCREEN_SIZE = 0x80, 0x400  # bits of configChanges
_KINDS: dict[str, Literal["activity", "service", "receiver", "provider"]] = {
    "activity": "activity",
    "activity-alias": "activity",
    "service": "service",
    "receiver": "receiver",
    "provider": "provider",
}


class Manifest:
    def __init__(self, apk: Path) -> None:
        self.apk = apk
        self._root = _parse(apk)
        self.package = self._root.get("package", "")
        self.split = self._root.get("split", "")  # empty in a base APK
        if not re.fullmatch(r"[A-Za-z]\w*(\.[A-Za-z]\w*)*", self.package, re.ASCII):
            raise BadInput(f"the manifest of {apk} has no valid package name; build the APK again")

    @property
    def version(self) -> str:
        return self._value(self._root, "versionName") or self.version_code

    @property
    def version_code(self) -> str:
        return str(_number(self._value(self._root, "versionCode"), 0))

    @property
    def declarations(self) -> list[tuple[str, dict[str, str]]]:
        """Each element but the root, which holds the version, with its attributes as they are written."""
        return [(element.tag, dict(element.attrib)) for element in self._root.iter() if element is not self._root]

    @property
    def label(self) -> str:
        return self._value(self._root.find("application"), "label") or self.package

    @property
    def has_application_class(self) -> bool:
        return bool(self._value(self._root.find("application"), "name"))

    @property
    def space_manager(self) -> str:
        name = self._value(self._root.find("application"), "manageSpaceActivity")
        return name and self._class_name(name)

    @property
    def min_sdk(self) -> int:
        return _number(self._value(self._root.find("uses-sdk"), "minSdkVersion"), 1)

    @cached_property
    def target_sdk(self) -> int:
        return _number(self._value(self._root.find("uses-sdk"), "targetSdkVersion"), self.min_sdk)

    @property
    def permissions(self) -> list[str]:
        tags = ("uses-permission", "uses-permission-sdk-23")
        return [name for element in self._root if element.tag in tags and (name := self._value(element, "name"))]

    @property
    def meta_data(self) -> dict[str, str]:
        elements = self._root.findall("application/meta-data")
        return {self._value(element, "name"): element.get(f"{ANDROID}value", "") for element in elements}

    @property
    def needs_splits(self) -> bool:
        """Whether Android refuses to install this base alone, since resources or native code would be missing."""
        return (
            self._flag(self._root, "isSplitRequired", False)
            or self._flag(self._root.find("application"), "isSplitRequired", False)
            or bool(self._value(self._root, "requiredSplitTypes"))
            or self.meta_data.get("com.android.vending.splits.required") == "true"
        )

    @property
    def components(self) -> list[Component]:
        elements = self._root.findall("application/*")
        return [self._component(element) for element in elements if element.tag in _KINDS]

    @property
    def rotation_proof(self) -> set[str]:
        """The activities that a rotation does not destroy, since they handle it themselves."""
        needed = _ORIENTATION | (_SCREEN_SIZE if self.target_sdk >= 13 else 0)
        activities = self._root.findall("application/activity")
        handling = (e for e in activities if _number(self._value(e, "configChanges"), 0) & needed == needed)
        return {self._class_name(self._value(element, "name")) for element in handling}

    @property
    def in_other_tasks(self) -> set[str]:
        """The activities that ask for a task apart from the app's."""
        activities = self._root.findall("application/activity")
        apart = (e for e in activities if self._value(e, "taskAffinity") not in ("", self.package))
        return {self._class_name(self._value(element, "name")) for element in apart}

    def _component(self, element: Element) -> Component:
        filters = tuple(map(self._filter, element.findall("intent-filter")))
        by_default = self.target_sdk < 17 if element.tag == "provider" else bool(filters)
        target = self._value(element, "targetActivity")
        return Component(
            kind=_KINDS[element.tag],
            name=self._class_name(self._value(element, "name")),
            exported=self._flag(element, "exported", by_default),
            enabled=all(self._flag(owner, "enabled", True) for owner in (element, self._root.find("application"))),
            filters=filters,
            alias_of=self._class_name(target) if target else None,
            permission=self._value(element, "permission") or self._value(self._root.find("application"), "permission"),
        )

    def _filter(self, element: Element) -> IntentFilter:
        def values(tag: str, attribute: str) -> tuple[str, ...]:
            return tuple(dict.fromkeys(filter(None, (self._value(e, attribute) for e in element.findall(tag)))))

        paths = [*values("data", "path"), *values("data", "pathPrefix")]
        paths += [f"/a{suffix}" for suffix in values("data", "pathSuffix")]
        paths += map(example_path, values("data", "pathPattern"))
        return IntentFilter(
            actions=values("action", "name"),
            categories=values("category", "name"),
            schemes=values("data", "scheme"),
            hosts=values("data", "host"),
            paths=tuple(dict.fromkeys(paths)),
            mime_types=values("data", "mimeType"),
        )

    def _class_name(self, name: str) -> str:
        if name.startswith("."):
            return self.package + name
        return name if "." in name else f"{self.package}.{name}"

    def _flag(self, element: Element | None, name: str, default: bool) -> bool:
        value = self._value(element, name).lower()
        return value not in ("false", "0") if value else default

    def _value(self, element: Element | None, name: str) -> str:
        """An attribute's text; empty if it is absent, or refers to a resource that cannot be found."""
        value = "" if element is None else element.get(ANDROID + name) or element.get(name, "")
        return value if (resource_id := reference(value)) is None else self.resolve(resource_id)

    def resolve(self, resource_id: int) -> str:
        try:
            choices = self.resources.get_resolved_res_configs(resource_id)
            # A value for newer API levels beats the plain one, as it does on every device that we offer.
            ranked = sorted(choices, key=lambda choice: _rank(choice[0].get_qualifier()))
            return str(ranked[-1][1])
        except Exception:  # androguard has no error type of its own for a table that it cannot follow
            return ""

    @cached_property
    def resources(self) -> Any:
        from androguard.core.axml import ARSCParser

        with open_zip(self.apk) as archive:
            return ARSCParser(read_member(archive, "resources.arsc", MAX_RESOURCES_BYTES))


def reference(value: str | int) -> int | None:
    """The id of the resource that an attribute's value refers to, if any."""
    if isinstance(value, int):
        return value
    match = re.fullmatch(r"@(?:android:)?([0-9A-F]{8})", value)
    return int(match[1], 16) if match else None


def example_path(pattern: str) -> str:
    """A path that a `pathPattern` accepts: `.` is any character, `*` repeats one, and a backslash escapes."""
    parts = re.findall(r"(\\.|.)(\*?)", pattern)
    path = "".join("a" if character == "." else character[-1] for character, _ in parts)
    return f"/{path}" if pattern.startswith(".*") and not pattern.startswith(".*/") else re.sub(r"\Aa/", "/", path)


def _rank(qualifier: str) -> int:
    if level := re.fullmatch(r"v(\d+)", qualifier):
        return int(level[1])
    return {"": 0, "en": -1}.get(qualifier, -2)


def _number(text: str, default: int) -> int:
    try:
        return int(text, 16 if text.startswith("0x") else 10) if text else default
    except ValueError:
        return PREVIEW_SDK


def _parse(apk: Path) -> Element:
    with open_zip(apk) as archive:
        if NAME not in archive.namelist():
            raise BadInput(f"{apk} is a zip file but no APK, as it has no {NAME}; name the app's APK")
        data = read_member(archive, NAME, MAX_MANIFEST_BYTES)
    if data.lstrip().startswith(b"<"):
        raise BadInput(f"{apk} holds an uncompiled manifest, as a library or sources do; name the built APK")

    from androguard.core.axml import AXMLPrinter
    from loguru import logger

    logger.disable("androguard")
    try:
        root: Element | None = AXMLPrinter(data).get_xml_obj()
    except Exception:  # damaged input surfaces as any kind of error
        root = None
    if root is None or root.tag != "manifest":
        raise BadInput(f"the manifest of {apk} is damaged; download or build the APK again")
    return root
