"""The sample app reads the same in German and in Japanese as in English."""

import shutil
from contextlib import closing

import pytest

from droidsweep.apk.load import load_app
from droidsweep.apk.resources import string_names
from droidsweep.device.embedded.device import EmbeddedDevice
from droidsweep.device.port import Environment
from droidsweep.execute.session import Session, Unrecorded
from droidsweep.flows import Outcome, parse_flow, run_flow
from droidsweep.screens.inputs import content_of
from droidsweep.screens.purpose import Purpose
from droidsweep.screens.reader import Reader
from droidsweep.techniques.contrast.run import Run
from tests.support.apk_builder import NO_AAPT, link_resources
from tests.support.translated_sample import SAMPLE, translate_sample, translations

pytestmark = pytest.mark.skipif(not shutil.which("aapt"), reason=NO_AAPT)

# The rows of a menu have no ids of their own, and the title of the settings is only a string.
TOUR = """appId: com.example.pantry
---
- launchApp
- tapOn: {Add item}
- tapOn: {Name}
- inputText: Quince
- tapOn: {Save}
- longPressOn: Quince
- tapOn: {Add to shopping list}
- tapOn: More options
- tapOn: {Settings}
- tapOn: Navigate up
"""


@pytest.fixture
def embedded():
    with closing(EmbeddedDevice(35)) as device:
        yield device


def reading(device, folder, texts):
    """The role of each move, and what each widget on the way is taken to be."""
    session, read = Session(device, load_app(folder / "sample.apk"), Environment(), Unrecorded()), []
    seeds = [path.read_text(encoding="utf-8") for path in sorted(folder.glob("seed-*.yaml"))]
    for flow in *seeds, TOUR.format_map(texts):
        result = run_flow(session, parse_flow(flow))
        assert result.outcome is Outcome.PASSED
        run = Run(result.trace, Reader())
        read += zip(run.roles, run.purposes, strict=True)
        for screen in run.screens:
            fields = [options[0].position for event, options in screen.options.items() if event.startswith("set-text")]
            pressed = sorted({o.position for options in screen.options.values() for o in options} - {None})
            contents = [content_of(screen.tree, position) for position in fields]
            read.append((screen.is_settings, screen.tree.typed, contents, list(map(screen.purpose, pressed))))
    return read


@pytest.mark.device
def test_every_widget_along_the_flows_has_the_same_role_in_each_language(embedded, tmp_path):
    english = reading(embedded, SAMPLE, {text: text for text in translations("de")})
    assert Purpose.SUBMIT | Purpose.DELETE in {part[1] for part in english}
    for language in "de", "ja":
        translate_sample(language, tmp_path / language)
        assert reading(embedded, tmp_path / language, translations(language)) == english


def test_a_string_is_named_in_every_locale(tmp_path):
    source = shutil.copytree(SAMPLE / "app", tmp_path / "app")
    (source / "res/values-de").mkdir()
    strings = '<resources><string name="save">Speichern</string><string name="add">Notes</string></resources>'
    (source / "res/values-de/strings.xml").write_text(strings)
    link_resources(source, tmp_path / "app.apk")
    names = string_names((tmp_path / "app.apk",))
    assert [names[text] for text in ("save", "speichern", "notes")] == ["save", "save", "notes"]
