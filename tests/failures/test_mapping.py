import pytest

from droidsweep.base.errors import BadInput
from droidsweep.failures.mapping import Mapping, load_mapping
from droidsweep.failures.signature import signature_of
from droidsweep.gui.trace import Failure

MAPPING = """\
# compiler: R8
org.example.Store -> a.b:
# {"id":"sourceFile","fileName":"Store.kt"}
    int size -> a
    1:3:void save(java.lang.String):20:22 -> a
    4:4:int org.example.Rows.count():7:7 -> a
    4:4:void save(java.lang.String):23 -> a
    5:6:void load():40:41 -> a
    void close() -> b
    1:1:void org.example.Rows.clear():9:9 -> c
    1:1:void bridge():0 -> c
      # {"id":"com.android.tools.r8.synthesized"}
org.example.Full -> a.c:
"""


@pytest.mark.parametrize(
    ("shrunk", "source"),
    [
        ("a.b.a(SourceFile:2)", ["org.example.Store.save(Store.kt:21)"]),
        ("a.b.a(SourceFile:4)", ["org.example.Rows.count(Rows.java:7)", "org.example.Store.save(Store.kt:23)"]),
        ("a.b.a(SourceFile:6)", ["org.example.Store.load(Store.kt:41)"]),
        ("a.b.a(Unknown Source)", ["org.example.Store.save(Store.kt)"]),
        ("a.b.b(SourceFile:77)", ["org.example.Store.close(Store.kt:77)"]),
        ("a.b.c(SourceFile:1)", ["org.example.Rows.clear(Rows.java:9)"]),
        ("a.b.kept(SourceFile:5)", ["org.example.Store.kept(Store.kt:5)"]),
        ("android.view.View.a(View.java:2)", ["android.view.View.a(View.java:2)"]),
    ],
)
def test_retrace(shrunk, source):
    lines = Mapping(MAPPING).retrace(f"Caused by: a.c: disk\n\tat {shrunk}").split("\n")
    assert lines == ["Caused by: org.example.Full: disk", *(f"\tat {frame}" for frame in source)]


def test_a_shrunk_build_has_the_key_of_the_plain_one(tmp_path):
    (tmp_path / "mapping.txt").write_text(MAPPING, encoding="utf-8-sig", newline="\r\n")
    mapping = load_mapping(tmp_path / "mapping.txt")
    shrunk = signature_of(mapping.failure(Failure("crash", "a.c\n\tat a.b.a(SourceFile:4)")), "org.example")
    plain = Failure("crash", "org.example.Full\n\tat org.example.Rows.count(Rows.java:7)")
    assert shrunk == signature_of(plain, "org.example")


def test_another_kind_of_file_is_refused(tmp_path):
    (tmp_path / "seeds.txt").write_text("org.example.Store\n")
    with pytest.raises(BadInput, match="maps no class"):
        load_mapping(tmp_path / "seeds.txt")
