"""Reads the JSON that Android Studio's Logcat window saves."""

from pydantic import BaseModel, Field, ValidationError

from droidsweep.gui.hierarchy import Unreadable


class _Header(BaseModel):
    level: str = Field(alias="logLevel")
    pid: int
    tag: str


class _Entry(BaseModel):
    header: _Header
    message: str


class _Log(BaseModel):
    entries: list[_Entry] = Field(alias="logcatMessages")


def is_studio_log(head: str) -> bool:
    return head.lstrip().startswith("{") and '"logcatMessages"' in head


def as_logcat(text: str) -> str:
    """The log as `logcat -v brief` prints it."""
    try:
        entries = _Log.model_validate_json(text).entries
    except ValidationError as error:
        raise Unreadable(f"it is no whole Android Studio log ({error.errors()[0]['msg']}); save it again") from None
    return "".join(
        f"{entry.header.level[:1]}/{entry.header.tag}({entry.header.pid}): {line}\n"
        for entry in entries
        for line in entry.message.split("\n")
    )
