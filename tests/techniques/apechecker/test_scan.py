import json
import random
import shutil
import struct
import zipfile
from pathlib import Path

import pytest

from droidsweep.apk.load import load_app
from droidsweep.base.errors import BadInput
from droidsweep.cli.demo import sample_file
from droidsweep.techniques.apechecker import program
from droidsweep.techniques.apechecker.scan import analyse, scan
from tests.support.apk_builder import app_or_skip, build_apk
from tests.support.command import as_json, droidsweep

pytestmark = pytest.mark.slow

EXPECTED = {
    "badAfterRotation": "leaked-dialog",
    "badOffTheMainThread": "leaked-dialog",
    "badAfterTheWord": "no-looper",
    "badWithoutACard": "no-looper",
    "badInAnotherFormat": "no-looper",
    "badAfterADelay": "lost-state",
    "badButNeverShown": "no-looper",
    "badAfterBack": "dead-window",
    "badInCallable": "gui-update",
    "badThroughHelper": "gui-update",
    "badThroughListener": "gui-update",
    "badInTimer": "gui-update",
    "badAfterCountDown": "dead-window",
    "badInMessage": "leaked-dialog",
    "badOnHandlerThread": "gui-update",
    "badInLoader": "no-looper",
    "badAfterLoad": "lost-state",
    "badInService": "gui-update",
    "badOnceDetached": "detached-fragment",
    "badThoughRotationIsHandled": "leaked-dialog",
    "badAfterTheCheck": "dead-window",
    "badBehindAnotherCondition": "dead-window",
    "badDespiteTheWrongCheck": "gui-update",
    "badInGlobalScope": "gui-update",
    "badAfterSuspending": "lost-state",
}


@pytest.fixture(scope="module")
def apk():
    return app_or_skip("async")


@pytest.fixture(scope="module")
def suspects(apk):
    return {name_of(suspect): suspect for suspect in scan(load_app(apk)).suspects}


def name_of(suspect):
    return suspect.use.method.rpartition(".")[2]


def with_code(apk, target, files):
    with zipfile.ZipFile(apk) as source, zipfile.ZipFile(target, "w") as copy:
        for name, data in ({name: source.read(name) for name in source.namelist()} | files).items():
            copy.writestr(name, data)
    return target


def code_of(apk):
    with zipfile.ZipFile(apk) as archive:
        return archive.read("classes.dex")


def test_it_names_every_unguarded_use_and_no_other(apk):
    found = scan(load_app(apk)).suspects
    assert sorted((name_of(suspect), suspect.rule) for suspect in found) == sorted(EXPECTED.items())


def test_the_sample_has_one_suspect_for_each_pattern_and_its_twin_none():
    found = scan(load_app(sample_file("sample.apk"))).suspects
    assert sorted(suspect.rule for suspect in found) == ["gui-update", "leaked-dialog", "no-looper"]
    assert scan(load_app(sample_file("sample-fixed.apk"))).suspects == ()


@pytest.mark.parametrize(
    ("name", "events", "needs", "texts"),
    [
        ("badAfterRotation", ["tap 'Search'"], (), ()),
        ("badAfterTheWord", ["tap #unlock"], (), ("sesame",)),
        ("badWithoutACard", ["tap #sync"], ("no-storage",), ()),
        ("badAfterBack", ["tap #next"], (), ()),
    ],
)
def test_a_path_has_its_events_and_environment(suspects, name, events, needs, texts):
    [path] = suspects[name].paths
    assert (list(map(str, path.events)), path.needs, path.texts) == (events, needs, texts)


def test_only_background_work_is_held(suspects):
    assert suspects["badAfterRotation"].held == "org.example.async.Main$1.doInBackground"
    assert suspects["badAfterSuspending"].held == "org.example.async.Coroutines$Load.invokeSuspend"
    assert (suspects["badAfterADelay"].held, suspects["badAfterADelay"].delay_ms) == (None, 800)


def test_libraries_count_only_when_asked_for(apk):
    found = scan(load_app(apk), libraries=True).suspects
    assert [suspect.start.method for suspect in found if "squareup" in suspect.use.method] == [
        "com.squareup.banner.Banner.flash"
    ]


def test_lambdas_that_r8_has_merged_into_one_class_are_told_apart(apk, tmp_path):
    source = shutil.copytree(Path(__file__).parents[2] / "apps" / "async", tmp_path / "app")
    for only_for_the_scan in ("Constructs", "Coroutines", "Guarded"):
        (source / f"java/org/example/async/{only_for_the_scan}.java").unlink()
    (source / "proguard-rules.pro").write_text("-keepclassmembers class * { *** bad*(...); }\n-dontwarn **\n")
    found = {name_of(suspect): suspect for suspect in scan(load_app(build_apk(source))).suspects}
    assert {name: suspect.rule for name, suspect in found.items()} == dict(list(EXPECTED.items())[:8])
    assert found["badAfterTheWord"].chain[0].method == found["badWithoutACard"].chain[0].method
    assert len(found["badAfterTheWord"].paths) == 1


def test_code_in_a_second_dex_is_read(apk, tmp_path):
    files = {"classes.dex": code_of(sample_file("sample.apk")), "classes2.dex": code_of(apk)}
    found = scan(load_app(with_code(apk, tmp_path / "two.apk", files))).suspects
    assert set(map(name_of, found)) == set(EXPECTED)


def test_past_its_limit_it_says_what_it_left_out(apk, monkeypatch):
    monkeypatch.setattr(program, "MAX_INSTRUCTIONS", 100)
    found = analyse(load_app(apk), libraries=False, additions={})
    assert "reachable methods out, such as org.example.async." in found.notes[0]


def test_a_damaged_dex_is_named(apk, tmp_path):
    code = bytearray(code_of(apk))
    struct.pack_into("<I", code, 100, len(code) - 8)  # where the classes are
    done = droidsweep("scan", with_code(apk, tmp_path / "bad.apk", {"classes2.dex": bytes(code)}))
    assert done.returncode == 2
    assert "classes2.dex in" in done.stderr and "is damaged" in done.stderr


def test_random_damage_gives_a_result_or_bad_input(apk, tmp_path):
    rng, refused = random.Random(0), 0
    for _ in range(25):
        code = bytearray(code_of(apk))
        for _ in range(6):
            code[rng.randrange(0x70, len(code))] = rng.randrange(256)
        try:
            app = load_app(with_code(apk, tmp_path / "bad.apk", {"classes.dex": bytes(code)}))
            analyse(app, libraries=False, additions={})
        except BadInput:
            refused += 1
    assert 0 < refused < 25


def test_the_command_takes_additions_and_writes_sarif(apk, tmp_path):
    config, sarif, source = tmp_path / "config.toml", tmp_path / "out.sarif", Path(__file__).parents[2] / "apps/async"
    config.write_text('[async-scan]\ngui-update = ["com.squareup.banner.Banner.write"]\n')
    found = as_json("scan", apk, "--config", config, "--sarif", sarif, "--sources", source)["suspects"]
    assert [suspect["api"] for suspect in found if "Banner" in suspect["api"]] == ["com.squareup.banner.Banner.write"]
    results = json.loads(sarif.read_text())["runs"][0]["results"]
    assert len(results) == len(EXPECTED) + 1
    for result, suspect in zip(results, found, strict=True):
        place = result["locations"][0]["physicalLocation"]
        line = (source / place["artifactLocation"]["uri"]).read_text().splitlines()[place["region"]["startLine"] - 1]
        assert suspect["api"].rpartition(".")[2].replace("<init>", "new ") in line


def test_a_malformed_addition_is_refused(apk, tmp_path):
    (config := tmp_path / "config.toml").write_text('[async-scan]\nstate_checks = ["isAlive"]\n')
    done = droidsweep("scan", apk, "--config", config)
    assert done.returncode == 2 and "'isAlive' is no class with methods" in done.stderr
