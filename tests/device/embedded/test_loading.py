"""The app's class loader, and what becomes of dex that is damaged or that names what is missing."""

import struct
import zipfile
import zlib
from concurrent.futures import ThreadPoolExecutor

import pytest

from droidsweep.base.errors import BadInput
from droidsweep.device.embedded.jdk import compile_java
from droidsweep.device.embedded.translation import translate
from tests.support.dex_programs import app_of, dex, run_translated, zip_of

pytestmark = pytest.mark.device

MAIN = "public static void main(String[] args) throws Exception"
SOURCES = {
    "programs/Which": f'public class Which {{ {MAIN} {{ System.out.println("first"); }} }}',
    "programs/Counter": f"public class Counter {{ static int starts; {MAIN} {{ System.out.println(++starts); }} }}",
    "programs/Marked": f"public class Marked {{ {MAIN} {{ System.out.println(0x51525354); }} }}",
    "programs/Gone": "public class Gone extends RuntimeException {}",
    "programs/Survivor": f"""public class Survivor {{
        public static void takes(Gone gone) {{}}
        {MAIN} {{
          try {{ System.out.println(1 / args.length); }}
          catch (Gone gone) {{ System.out.println("wrong"); }}
          catch (ArithmeticException zero) {{ System.out.println("caught"); }}
          System.out.println(Survivor.class.getMethod("main", String[].class).getName());
          try {{ new Gone(); }} catch (NoClassDefFoundError missing) {{ System.out.println("still missing"); }}
        }} }}""",
    "programs/Looker": f"""public class Looker {{ {MAIN} {{
        for (String name : new String[] {{"com.google.common.base.Strings", "java.awt.Color", "java.sql.Date"}}) {{
          try {{ System.out.println(Class.forName(name).getName()); }}
          catch (ClassNotFoundException hidden) {{ System.out.println("hidden"); }}
        }}
        System.out.println(Class.forName("javax.xml.XMLConstants").getFields().length > 0);
        System.out.println(new String(Looker.class.getResourceAsStream("note.txt").readAllBytes()));
        System.out.println(Looker.class.getResource("/META-INF/MANIFEST.MF"));
        }} }}""",
    "programs/Guest": f"public class Guest {{ {MAIN} {{ System.out.println(jaba.util.Extra.word()); }} }}",
    "jaba/util/Extra": 'public class Extra { public static String word() { return "found"; } }',
    "okhttp3/Library": "public class Library {}",
    "javax/xml/XMLConstants": "public class XMLConstants {}",
}
SECOND = {
    "programs/Which": f'public class Which {{ {MAIN} {{ System.out.println("second"); }} }}',
    "programs/Extra": f'public class Extra {{ {MAIN} {{ System.out.println("extra"); }} }}',
}


def dex_of(sources, folder):
    for name, text in sources.items():
        package = name.rpartition("/")[0].replace("/", ".")
        (folder / "source" / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / "source" / f"{name}.java").write_text(f"package {package}; {text}")
    with zipfile.ZipFile(compile_java(folder / "source", [], ["--limit-modules", "java.base"])) as jar:
        names = [name for name in jar.namelist() if name != "programs/Gone.class"]
        # javac refuses to compile into java.util
        kept = {name.replace("jaba", "java"): jar.read(name).replace(b"jaba", b"java") for name in names}
    with zipfile.ZipFile(dex([zip_of(folder / "kept.jar", kept)], "--min-api", "26")) as archive:
        return archive.read("classes.dex")


@pytest.fixture(scope="module")
def first(tmp_path_factory):
    return dex_of(SOURCES, tmp_path_factory.mktemp("first"))


@pytest.fixture(scope="module")
def app(first, tmp_path_factory):
    folder = tmp_path_factory.mktemp("second")
    base = zip_of(folder / "base.apk", {"classes.dex": first})
    split = zip_of(folder / "split.apk", {"classes.dex": dex_of(SECOND, folder), "programs/note.txt": "a note"})
    return app_of(base, split)


def printed(app, *classes):
    return run_translated(app, [f"programs.{name}" for name in classes]).stdout.splitlines()


def with_checksum(data):
    return data[:8] + struct.pack("<I", zlib.adler32(data[12:])) + data[12:]


def test_the_first_definition_wins(app):
    assert printed(app, "Which", "Extra") == ["first", "extra"]


def test_each_process_has_fresh_static_state(app):
    assert printed(app, "Counter", "Counter") == ["1", "1"]


def test_the_app_sees_a_phones_classes_and_its_own_resources(app):
    assert printed(app, "Looker") == ["hidden", "hidden", "java.sql.Date", "true", "a note", "null"]


def test_a_missing_class_fails_only_where_it_is_used(app):
    assert printed(app, "Survivor") == ["caught", "main", "still missing"]


def test_an_app_may_define_classes_in_the_jdks_packages(app):
    assert printed(app, "Guest") == ["found"]


def test_libraries_are_left_out_of_coverage(app):
    methods = translate(app).methods
    assert "programs.Which.<init>()V" in methods
    assert not any(method.startswith("okhttp3.") for method in methods)


def test_concurrent_callers_share_one_translation(first, tmp_path):
    app = app_of(zip_of(tmp_path / "new.apk", {"classes.dex": first, "unique": str(tmp_path)}))
    with ThreadPoolExecutor() as pool:
        results = list(pool.map(translate, [app] * 3))
    assert results[0].methods
    assert results == [results[0]] * 3


def test_a_method_that_cannot_be_translated_is_a_device_limit(first, tmp_path):
    at = first.index(struct.pack("<I", 0x51525354)) - 2
    jump_into_nowhere = b"\x2a\x00" + struct.pack("<i", 0x7000)
    broken = with_checksum(first[:at] + jump_into_nowhere + first[at + 6 :])
    app = app_of(zip_of(tmp_path / "app.apk", {"classes.dex": broken}))
    assert list(translate(app).failed) == ["programs.Marked.main([Ljava/lang/String;)V"]
    assert printed(app, "Which") == ["first"]
    with pytest.raises(AssertionError, match=r"java\.lang\.Error: droidsweep device limit: programs\.Marked\.main"):
        printed(app, "Marked")


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[: len(data) // 2],
        lambda data: with_checksum(data[:200]),
        lambda data: b"zip\n" + data[4:],
    ],
    ids=["empty", "truncated", "truncated-with-checksum", "no-magic"],
)
def test_a_damaged_dex_is_named(first, tmp_path, damage):
    apk = zip_of(tmp_path / "app.apk", {"classes.dex": first, "classes2.dex": damage(first)})
    with pytest.raises(BadInput, match=r"^classes2\.dex in app\.apk is damaged \(.+\); build or download [^\n]+$"):
        translate(app_of(apk))
