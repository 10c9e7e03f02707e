"""Reads the text files that the user names."""

from pathlib import Path

from droidsweep.base.errors import BadInput


def decode(data: bytes, encoding: str = "utf-8-sig", errors: str = "strict") -> str:
    """The text without its BOM, and with a line feed for every kind of line end."""
    return data.decode(encoding, errors).replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")


def read_text(path: Path, *, what: str, max_bytes: int) -> str:
    """The text of a UTF-8 file; `what` says in an error what it was meant to be."""
    try:
        with path.open("rb") as file:
            data = file.read(max_bytes + 1)
    except OSError as error:
        raise BadInput(f"cannot read the {what} {path}: {error.strerror}; check the path") from error
    if len(data) > max_bytes:
        raise BadInput(f"the {what} {path} is over the limit of {max_bytes:,} bytes; split or shorten it")
    if b"\0" in data:
        raise BadInput(f"the {what} {path} is not UTF-8 text (it has zero bytes); save it as UTF-8")
    try:
        return decode(data)
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise BadInput(f"the {what} {path} is not UTF-8 text (see line {line}); save it as UTF-8") from None
