"""Maven checks the same Java, against the same libraries, as droidsweep compiles and runs."""

import re
from typing import get_args
from xml.etree import ElementTree

from droidsweep.device.embedded import java_modules, jdk, pins

POM = ElementTree.parse(java_modules.SOURCES / "pom.xml").getroot()


def value(element, name):
    return re.sub(r"\$\{(.+?)\}", lambda found: property_(found[1]), element.findtext("{*}" + name))


def property_(name):
    return POM.findtext("{*}properties/{*}" + name)


def test_maven_has_the_pinned_versions():
    groups = pins.groups()
    used = ("host", "web", "translator", "r8", f"android-{java_modules.COMPILE_API}")
    pinned = {artifact.coordinates for group in used for artifact in groups[group]}
    managed = {
        ":".join(value(dependency, part) for part in ("groupId", "artifactId", "version"))
        for dependency in POM.findall("{*}dependencyManagement/{*}dependencies/{*}dependency")
    }
    assert managed
    assert managed - pinned == set()


def test_no_module_has_a_version_of_its_own():
    for module in get_args(java_modules.Module):
        assert ElementTree.parse(java_modules.SOURCES / module / "pom.xml").findall(".//{*}dependency/{*}version") == []


def test_maven_builds_the_same_modules_for_the_same_java():
    assert {module.text for module in POM.findall("{*}modules/{*}module")} == set(get_args(java_modules.Module))
    assert property_("maven.compiler.release") == str(jdk.OLDEST)
