import pytest

from droidsweep.base.errors import BadInput
from droidsweep.base.text import read_text
from droidsweep.execute.hints import read_hints
from droidsweep.failures.mapping import load_mapping
from droidsweep.flows.load import load_flow
from droidsweep.runner.config import read_toml


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r", "\r\r\n"])
def test_utf8_reads_the_same_with_any_bom_and_line_end(tmp_path, encoding, end):
    (tmp_path / "a").write_bytes(f"Имя{end}名前{end}".encode(encoding))
    assert read_text(tmp_path / "a", what="file", max_bytes=99) == "Имя\n名前\n"


@pytest.mark.parametrize("read", [read_toml, lambda path: list(read_hints(path)), load_flow, load_mapping])
@pytest.mark.parametrize(
    ("word", "encoding", "cause"),
    [
        ("Имя", "cp1251", "see line 2"),
        ("名前", "shift_jis", "see line 2"),
        ("姓名", "gbk", "see line 2"),
        ("größe", "cp1252", "see line 2"),
        ("name", "utf-16", "it has zero bytes"),
        ("name", "utf-16-le", "it has zero bytes"),
    ],
)
def test_another_encoding_gets_a_request_for_utf8(tmp_path, read, word, encoding, cause):
    (tmp_path / "saved.txt").write_text(f"# ours\n# {word}\n", encoding=encoding)
    with pytest.raises(BadInput, match=rf"saved\.txt is not UTF-8 text \({cause}\); save it as UTF-8"):
        read(tmp_path / "saved.txt")
