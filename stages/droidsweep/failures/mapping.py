"""Undoes R8's and ProGuard's renaming and inlining, given the build's mapping file."""

import re
from dataclasses import dataclass
from pathlib import Path

from droidsweep.base.errors import BadInput
from droidsweep.base.text import read_text
from droidsweep.failures.stack import Frame, Throwable, parse_frame
from droidsweep.gui.trace import Failure

MAX_BYTES = 512 << 20

_CLASS = re.compile(r"^([^\s#]\S*+) -> ([^\s:]++):[ \t]*$", re.MULTILINE)
_METHOD = re.compile(
    r"\s+(?:(\d{1,10}):(\d{1,10}):)?\S++ ([^\s(]++)\([^)]*+\)(?::(\d{1,10})(?::(\d{1,10}))?)? -> (\S++)\s*"
)
_SOURCE_FILE = re.compile(r'"fileName"\s*:\s*"([^"]+)"')
_THROWABLE = re.compile(r"(\s*(?:Caused by: |Suppressed: )?)([\w$.]+)((?::.*)?)")


@dataclass(slots=True)
class _Method:
    """One line of the file: these lines of the shrunk method came from that place in the source."""

    name: str  # with its class, if it was inlined from another
    lines: range | None
    source_first: int | None
    source_last: int | None
    synthetic: bool = False

    def source_line(self, line: int | None) -> int | None:
        if self.source_first is None:
            return line
        if line is None or self.lines is None:
            return None
        is_range = self.source_last not in (None, self.source_first)
        return self.source_first + (line - self.lines.start if is_range else 0)


class Mapping:
    """A class's members are parsed when a frame first needs them: files are large, and traces name few classes."""

    def __init__(self, text: str) -> None:
        heads = list(_CLASS.finditer(text))
        ends = [head.start() for head in heads[1:]] + [len(text)]
        self._text = text
        self._originals = {head[2]: head[1] for head in heads}
        self._bodies = {head[1]: slice(head.end(), end) for head, end in zip(heads, ends, strict=False)}
        self._methods: dict[str, dict[str, list[_Method]]] = {}

    def __len__(self) -> int:
        return len(self._originals)

    def class_name(self, shrunk: str) -> str:
        return self._originals.get(shrunk, shrunk)

    def frames(self, frame: Frame) -> list[Frame]:
        """The source's frames, innermost first: several where methods were inlined."""
        if (cls := self._originals.get(frame.cls)) is None:
            return [frame]
        if cls not in self._methods:
            self._methods[cls] = _parse_methods(self._text[self._bodies[cls]])
        methods = _methods_at(self._methods[cls].get(frame.method, []), frame.line)
        frames = []
        for method in methods or [_Method(frame.method, None, None, None)]:
            owner, _, name = method.name.rpartition(".")
            frames.append(Frame(owner or cls, name, self._source_file(owner or cls), method.source_line(frame.line)))
        return frames

    def throwable(self, shrunk: Throwable) -> Throwable:
        frames = [source for frame in shrunk.frames for source in self.frames(frame)]
        return Throwable(self.class_name(shrunk.cls), shrunk.message, frames)

    def retrace(self, text: str) -> str:
        """The same stack trace with the source's names. Other lines are kept as they are."""
        lines = []
        for line in text.split("\n"):
            if (frame := parse_frame(line)) and frame.cls in self._originals:
                lines += [f"{line[: line.index('at ')]}at {source}" for source in self.frames(frame)]
            elif head := _THROWABLE.fullmatch(line):
                lines.append(head[1] + self.class_name(head[2]) + head[3])
            else:
                lines.append(line)
        return "\n".join(lines)

    def failure(self, shrunk: Failure) -> Failure:
        return Failure(shrunk.kind, self.retrace(shrunk.raw), shrunk.raw)

    def _source_file(self, cls: str) -> str:
        if named := _SOURCE_FILE.search(self._text[self._bodies.get(cls, slice(0))]):
            return named[1]
        return cls.rpartition(".")[2].partition("$")[0] + ".java"


def load_mapping(path: Path) -> Mapping:
    mapping = Mapping(read_text(path, what="mapping file", max_bytes=MAX_BYTES))
    if not mapping:
        raise BadInput(f"{path} maps no class; name the mapping.txt that R8 or ProGuard wrote for this build")
    return mapping


def _parse_methods(body: str) -> dict[str, list[_Method]]:
    methods: dict[str, list[_Method]] = {}
    last = None
    for line in body.split("\n"):
        if line.lstrip().startswith("#"):
            if last and "com.android.tools.r8.synthesized" in line:
                last.synthetic = True
        elif found := _METHOD.fullmatch(line):
            first, final, source_first, source_last = (int(n) if n else None for n in found.group(1, 2, 4, 5))
            lines = None if first is None or final is None else range(first, final + 1)
            last = _Method(found[3], lines, source_first, source_last)
            methods.setdefault(found[6], []).append(last)
        else:
            last = None
    return methods


def _methods_at(candidates: list[_Method], line: int | None) -> list[_Method]:
    """Entries with one range form an inlined stack. Where the line does not decide, the first candidate stands."""
    if line is not None and (stack := [m for m in candidates if m.lines and line in m.lines]):
        stack = [method for method in stack if method.lines == stack[0].lines]
        return [method for method in stack if not method.synthetic] or stack
    if unranged := [method for method in candidates if method.lines is None]:
        return unranged[:1]
    outermost = [method for method in candidates if method.lines == candidates[0].lines][-1:]
    return [_Method(method.name, None, method.source_first, None) for method in outermost]
