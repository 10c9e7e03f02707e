"""Programs must print the same before and after D8 or R8 and the translator."""

import secrets
import shutil
import zipfile
from dataclasses import replace
from pathlib import Path

import pytest

from droidsweep.device.embedded import translation
from droidsweep.device.embedded.jdk import compile_java
from droidsweep.device.embedded.translation import translate
from tests.support.dex_programs import app_of, check_kinds, dex, java, run_translated, zip_of
from tests.support.random_programs import long_program, random_program

pytestmark = pytest.mark.device

SOURCE = Path(__file__).with_name("programs")
PROGRAMS = [f"programs.{name}" for name in ["Numbers", "Tables", "Throwing", "Dispatch", "Mirror", "Hot", "Generated"]]
RULES = """
    -keep class programs.* { public static void main(java.lang.String[]); }
    -keep class programs.Mirror, programs.Mirror$** { *; }
    -keepclassmembers,allowobfuscation class programs.Generated, programs.Hot { static *** *(int); }
    -keepattributes *Annotation*, Signature, InnerClasses, EnclosingMethod, Exceptions
    -allowaccessmodification
    -dontwarn
"""
BUILDS = {
    "d8-debug": lambda jar: dex([jar], "--debug", "--min-api", "26"),
    "d8-invoke-custom": lambda jar: dex([jar], "--release", "--min-api", "30", "--no-desugaring"),
    "r8": lambda jar: dex([jar], "--release", "--min-api", "34", rules=RULES),
}
EAGER_JIT = ("-Xbatch", "-XX:CompileThresholdScaling=0.02", "-Xmn2m")


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    source = tmp_path_factory.mktemp("source") / "programs"
    shutil.copytree(SOURCE, source)
    (source / "Generated.java").write_text(random_program(seed=1, methods=10))
    return compile_java(source, [], ["-XDstringConcat=inline"])


@pytest.fixture(scope="module")
def expected(original):
    return {name: java([original], name).stdout for name in [*PROGRAMS, "programs.Lines"]}


@pytest.fixture(scope="module", params=BUILDS)
def app(request, original):
    return app_of(BUILDS[request.param](original))


def test_programs_print_the_same(app, expected):
    assert translate(app).failed == {}
    printed = run_translated(app, PROGRAMS, "-XX:TieredStopAtLevel=1").stdout
    assert printed.splitlines() == "".join(expected[name] for name in PROGRAMS).splitlines()


def test_programs_print_the_same_at_every_warm_start(app, expected):
    opened = [f"--add-opens=java.base/{package}=ALL-UNNAMED" for package in ("java.lang", "jdk.internal.misc")]
    printed = run_translated(app, PROGRAMS * 2, "-XX:TieredStopAtLevel=1", "-Dwarm=true", *opened).stdout
    assert printed.splitlines() == "".join(expected[name] for name in PROGRAMS * 2).splitlines()


def test_every_slot_has_one_kind(app):
    *faults, count = check_kinds([translate(app).jar])
    assert faults == []
    assert int(count.split()[0]) > 50


@pytest.mark.parametrize("compiler", ["-XX:TieredStopAtLevel=1", "-XX:-TieredCompilation"], ids=["c1", "c2"])
def test_compiled_code_prints_the_same(original, expected, compiler):
    hot = ["programs.Hot", "programs.Generated"]
    only_ours = ["-XX:CompileCommand=quiet", "-XX:CompileCommand=compileonly,programs.*::*", "-XX:+PrintCompilation"]
    lines = run_translated(app_of(BUILDS["r8"](original)), hot, compiler, *EAGER_JIT, *only_ours).stdout.splitlines()
    assert [line for line in lines if line.startswith("[")] == "".join(expected[name] for name in hot).splitlines()
    assert [line for line in lines if "programs.Hot" in line and "not compilable" in line] == []
    assert len({line.split("::")[1].split()[0] for line in lines if "programs.Hot::" in line}) >= 3


def test_lines_and_coverage(original, expected):
    app = app_of(BUILDS["d8-debug"](original))
    done = run_translated(app, ["programs.Lines"])
    assert done.stdout == expected["programs.Lines"]
    entered = {line.removeprefix("entered ") for line in done.stderr.splitlines() if "programs.Lines" in line}
    assert entered == {"programs.Lines.main([Ljava/lang/String;)V", "programs.Lines.divide(I)I"}
    assert {*entered, "programs.Lines.neverCalled()V"} <= set(translate(app).methods)


def test_a_long_method_is_cut_into_parts(tmp_path):
    shutil.copy(SOURCE / "Out.java", tmp_path)
    (tmp_path / "Long64.java").write_text(long_program())
    original = compile_java(tmp_path, [])
    app = app_of(BUILDS["d8-debug"](original))
    assert run_translated(app, ["programs.Long64"]).stdout == java([original], "programs.Long64").stdout
    assert check_kinds([translate(app).jar])[:-1] == []
    with zipfile.ZipFile(translate(app).jar) as jar:
        assert b"run$part" in jar.read("programs/Long64.class")


def test_a_later_build_takes_unchanged_classes_from_an_earlier_one(tmp_path, monkeypatch, capsys):
    def code(name, text):
        (folder := tmp_path / f"{name}{len(text)}").mkdir()
        (folder / f"{name}.java").write_text(f"package programs; class {name} {{ {text} }}")
        return zipfile.ZipFile(dex([compile_java(folder, [])])).read("classes.dex")

    def translated(package, first, last):
        apk = zip_of(tmp_path / "app.apk", {"classes.dex": first, "classes2.dex": last})
        with zipfile.ZipFile(translate(replace(app_of(apk), package=package)).jar) as jar:
            return {name: jar.read(name) for name in jar.namelist()}, capsys.readouterr().err

    monkeypatch.setattr(translation, "_MANY_CLASSES", 1)
    kept, old, new = code("Kept", ""), code("Edited", "void a() {}"), code("Edited", "void a() {} void b() {}")
    one, other, third = (f"programs.p{secrets.token_hex(8)}" for _ in range(3))  # each has no earlier build
    translated(one, kept, old)
    reused, said = translated(one, kept, new)
    assert "Translated 1 classes, and took 1" in said and reused == translated(other, kept, new)[0]
    translated(third, old, kept)
    assert "took 0" in translated(third, new, kept)[1]  # the numbers of its methods have moved
