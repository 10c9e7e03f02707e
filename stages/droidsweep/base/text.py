"""Reads text files as people save them."""

import codecs
from pathlib import Path

from droidsweep.base.errors import BadInput

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def decode(data: bytes) -> str:
    """UTF-8, UTF-16 or UTF-32, else Windows-1252; every line end becomes a line feed."""
    try:
        text = data.decode(_encoding(data))
    except UnicodeDecodeError:
        # One broken byte in a UTF-8 file must not garble its other characters.
        text = data.decode(_encoding(data), errors="replace")
        if text.replace("\ufffd", "").isascii() and _encoding(data) == "utf-8":
            text = data.decode("cp1252", errors="replace")
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")


def read_text(path: Path, *, what: str, max_bytes: int) -> str:
    """The text of a file that the user named; `what` says in an error what it was meant to be."""
    try:
        with path.open("rb") as file:
            data = file.read(max_bytes + 1)
    except OSError as error:
        raise BadInput(f"cannot read the {what} {path}: {error.strerror}; check the path") from error
    if len(data) > max_bytes:
        raise BadInput(f"the {what} {path} is over the limit of {max_bytes:,} bytes; split or shorten it")
    return decode(data)


def _encoding(data: bytes) -> str:
    for mark, name in _MARKS:
        if data.startswith(mark):
            return name
    head = data[:200]
    if head[1::2].count(0) > len(head) // 4:
        return "utf-16-le"
    if head[0::2].count(0) > len(head) // 4:
        return "utf-16-be"
    return "utf-8"
