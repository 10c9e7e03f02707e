"""Reads a Java stack trace, as ART or a JVM prints it."""

import re
from dataclasses import dataclass, field

MAX_FRAMES = 2048  # kept per throwable; a stack overflow repeats itself long before
MAX_CAUSES = 200

_CLASS = r"[^\W\d][\w$]*+(?:\.[\w$]++)*+"
_HEADER = re.compile(rf'(?:Exception in thread ".*?" )?({_CLASS})(?:: ?(.*))?')
_FRAME = re.compile(r"at ([^\s(]++) ?\(([^)]*+)\)(?: ~?\[.*\])?")
_MORE = re.compile(r"\.\.\. (\d{1,9}) (?:more|common frames omitted)")
_HIDDEN_CLASS = re.compile(r"/(?:0x[0-9a-f]+|\d+)(?=\.[^./]+$)")
_CAUSE, _SUPPRESSED = "Caused by:", "Suppressed:"


@dataclass(frozen=True, slots=True)
class Frame:
    cls: str
    method: str
    file: str = ""
    line: int | None = None

    @property
    def name(self) -> str:
        return f"{self.cls}.{self.method}"

    def __str__(self) -> str:
        return f"{self.name}({self.file}{'' if self.line is None else f':{self.line}'})"


@dataclass(slots=True)
class Throwable:
    cls: str
    message: str = ""
    frames: list[Frame] = field(default_factory=list)  # with those that "... n more" stands for


def parse_frame(line: str) -> Frame | None:
    if not (found := _FRAME.fullmatch(line.strip())):
        return None
    # A JVM puts "loader/module@version/" before the class, and an address after the name of a hidden class.
    cls, _, method = _HIDDEN_CLASS.sub("", found[1]).rpartition("/")[2].rpartition(".")
    if not cls or not method:
        return None
    file, colon, number = found[2].rpartition(":")
    if colon and re.fullmatch(r"-?[0-9]{1,10}", number):
        return Frame(cls, method, file, int(number))
    return Frame(cls, method, found[2])


def parse_header(line: str) -> Throwable | None:
    """The first line of a trace. A class in no package, as obfuscators make them, must be in lower case."""
    found = _HEADER.fullmatch(line.strip())
    if found and ("." in found[1] or found[1].islower() or found[1].endswith(("Exception", "Error"))):
        return Throwable(found[1], found[2] or "")
    return None


def ends_frames(line: str) -> bool:
    """Whether the line is "... n more"."""
    return bool(_MORE.fullmatch(line.strip()))


def opens_throwable(line: str) -> bool:
    return line.lstrip().startswith((_CAUSE, _SUPPRESSED))


def parse_stack(text: str) -> list[Throwable]:
    """The first throwable in `text` and then its causes; empty if there is none.

    Suppressed throwables are left out, with their causes, and so is a binder call's "Remote stack trace": neither
    is why the app died.
    """
    chain: list[Throwable] = []
    message: list[str] = []
    suppressed_at: int | None = None  # the indentation of the open "Suppressed:" block
    for line in text.split("\n"):
        words = line.strip()
        indent = len(line[: len(line) - len(line.lstrip())].expandtabs())
        if not chain:
            if first := parse_header(words):
                chain, message = [first], [first.message]
        elif words.startswith(_SUPPRESSED):
            suppressed_at = indent if suppressed_at is None else min(indent, suppressed_at)
        elif words.startswith(_CAUSE) and not (suppressed_at and indent >= suppressed_at):
            cause = parse_header(words.removeprefix(_CAUSE))
            if cause is None or cause.message.startswith("Remote stack trace") or len(chain) > MAX_CAUSES:
                break
            chain[-1].message = "\n".join(message).strip()
            chain.append(cause)
            message, suppressed_at = [cause.message], None
        elif suppressed_at is None and words and not _add_frames(chain, words):
            if not chain[-1].frames:
                message.append(line.rstrip())
            elif parse_header(words) and "." in words.partition(":")[0]:
                break  # another trace begins
    if chain:
        chain[-1].message = "\n".join(message).strip()
    return chain


def _add_frames(chain: list[Throwable], line: str) -> bool:
    if frame := parse_frame(line):
        frames = [frame]
    elif more := _MORE.fullmatch(line):
        enclosing = chain[-2].frames if len(chain) > 1 else []
        frames = enclosing[max(0, len(enclosing) - int(more[1])) :]
    else:
        return False
    chain[-1].frames.extend(frames[: MAX_FRAMES - len(chain[-1].frames)])
    return True
