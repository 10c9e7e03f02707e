"""Damaged input is read or refused with a reason. It never raises anything else."""

import contextlib
import dataclasses
import zipfile

from hypothesis import given, settings
from hypothesis import strategies as st

from droidsweep.apk.load import load_app
from droidsweep.base.errors import BadInput
from droidsweep.cli.demo import sample_file
from droidsweep.failures.mapping import Mapping
from droidsweep.flows import parse_flow
from droidsweep.gui.hierarchy import Unreadable, front_window, parse_dump
from droidsweep.gui.trace import Failure
from droidsweep.screens.options import all_options
from droidsweep.techniques.apechecker.scan import analyse

DUMP = """<?xml version='1.0' encoding='UTF-8' ?><hierarchy rotation="0">
<node class="android.widget.ListView" package="a.b" scrollable="true" enabled="true" bounds="[0,0][720,1440]">
<node class="android.widget.EditText" text="Tea &amp; 7" hint="Name" enabled="true" bounds="[0,0][720,90]"/>
<node class="android.widget.Button" resource-id="a.b:id/go" clickable="true" bounds="[0,90][720,180]"/>
</node><node class="android.view.View" package="com.android.systemui" bounds="[0,0][720,40]"/></hierarchy>"""
FLOW = """appId: a.b
env: {WORD: Tea}
---
- launchApp: {clearState: true}
- tapOn: {id: "na.*", index: 1}  # was ["android.widget.Button", "name", "Name", "0.1"]
- inputText: ${WORD}
- repeat: {times: 2, commands: [back, {swipe: {start: "10%,50%", end: "90,50"}}]}
- droidsweep: {do: set-font-scale, percent: 150}
"""
MAPPING = """org.example.Store -> a.b:
# {"id":"sourceFile","fileName":"Store.kt"}
    1:3:void save(java.lang.String):20:22 -> a
    4:4:int org.example.Rows.count():7:7 -> a
    4:4:void save(java.lang.String):23 -> a
"""
TRACE = "java.lang.Error: a.b\n\tat a.b.a(SourceFile:2)\n\tat a.b.a(SourceFile:4)"
ODD = st.sampled_from(
    ["", "-", "9" * 30, "9" * 5000, "²", "\0", "\ud800", "&a ", "*a", "!!", "${", "[", ":", '"', "\n"]
)


def fuzzed(examples):
    return settings(derandomize=True, database=None, deadline=None, max_examples=examples)


@st.composite
def spoilt(draw, text):
    """With a few stretches cut out, replaced or doubled."""
    rng = draw(st.randoms(use_true_random=True))
    for piece in draw(st.lists(ODD | st.text(max_size=3) | st.none(), min_size=1, max_size=3)):
        start = rng.randrange(len(text))
        end = start + rng.choice((0, 1, 1, 4, 30))
        text = text[:start] + (text[start:end] * 2 if piece is None else piece) + text[end:]
    return text


@fuzzed(200)
@given(spoilt(DUMP))
def test_a_dump(text):
    with contextlib.suppress(Unreadable):
        if windows := parse_dump(text):
            tree = front_window(windows).tree()
            assert all(widget.parent < position for position, widget in enumerate(tree))
            assert all_options(tree)


@fuzzed(200)
@given(spoilt(FLOW))
def test_a_flow(text):
    try:
        assert parse_flow(text).path.name == "flow.yaml"
    except BadInput as refusal:
        assert "flow.yaml" in str(refusal)


@fuzzed(200)
@given(spoilt(MAPPING))
def test_a_mapping_file(text):
    assert Mapping(text).failure(Failure("crash", TRACE)).raw.startswith("java.lang.Error")


def test_the_code_and_layouts_that_the_scan_reads(tmp_path):
    app = load_app(sample_file("sample.apk"))
    with zipfile.ZipFile(app.apks[0]) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    outcomes = set()

    @fuzzed(60)
    @given(st.sampled_from(["classes.dex"] * 4 + ["res/layout/tools.xml"]), st.randoms(use_true_random=True))
    def check(victim, rng):
        data = bytearray(members[victim])
        for _ in range(rng.choice((1, 5, 20))):
            data[rng.randrange(len(data))] = rng.randrange(256)
        with zipfile.ZipFile(tmp_path / "spoilt.apk", "w") as archive:
            for name, content in (members | {victim: bytes(data)}).items():
                archive.writestr(name, content)
        try:
            analyse(dataclasses.replace(app, apks=(tmp_path / "spoilt.apk",)), libraries=False, additions={})
            outcomes.add("read")
        except BadInput:
            outcomes.add("refused")

    check()
    assert outcomes == {"read", "refused"}
