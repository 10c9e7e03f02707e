"""Undoes R8's and ProGuard's renaming and inlining, given the build's mapping file."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from droidsweep.base.errors import BadInput
from droidsweep.base.text import read_text
from droidsweep.failures.stack import Frame, parse_frame
from droidsweep.gui.trace import Failure

MAX_BYTES = 512 << 20

_CLASS = re.compile(r"^([^\s#]\S*+) -> ([^\s:]++):[ \t]*$", re.MULTILINE)
_METHOD = re.compile(
    r"\s+(?:(\d{1,10}):(\d{1,10}):)?\S++ ([^\s(]++)\([^)]*+\)(?::(\d{1,10})(?::(\d{1,10}))?)? -> (\S++)\s*"
)
_SOURCE_FILE = re.compile(r'"fileName"\s*:\s*"([^"]+)"')
_REWRITE = re.compile(r"throws\(L([^;]++);\).*?removeInnerFrames\((\d{1,9})\)")
_POSITION = re.compile(r"(\d{1,10})[\"']?\s*+:\s*+(\d{1,10})")
_THROWABLE = re.compile(r"(\s*(?:Caused by: |Suppressed: )?)([\w$.]+)((?::.*)?)")


@dataclass(slots=True)
class _Method:
    """One line of the file: these lines of the shrunk method came from that place in the source."""

    name: str  # with its class, if it was inlined from another
    lines: range | None
    source_first: int | None
    source_last: int | None
    synthetic: bool = False
    outline: bool = False  # code that R8 moved out of several methods
    positions: dict[int, int] = field(default_factory=dict)  # a line of the outline called here -> a line of the caller
    inner_frames: dict[str, int] = field(default_factory=dict)  # an exception thrown here -> how many frames to remove

    def note(self, comment: str) -> None:
        """Takes in a comment below the line. R8's doc/retrace.md describes them."""
        if "com.android.tools.r8.synthesized" in comment:
            self.synthetic = True
        elif "com.android.tools.r8.outlineCallsite" in comment:
            self.positions = {int(inside): int(here) for inside, here in _POSITION.findall(comment)}
        elif "com.android.tools.r8.outline" in comment:
            self.outline = True
        elif "com.android.tools.r8.rewriteFrame" in comment and (found := _REWRITE.search(comment)):
            self.inner_frames[found[1].replace("/", ".")] = int(found[2])

    def source_line(self, line: int | None) -> int | None:
        if self.source_first is None:
            return line
        if line is None or self.lines is None:
            return None
        is_range = self.source_last not in (None, self.source_first)
        return self.source_first + (line - self.lines.start if is_range else 0)


class Mapping:
    """A mapping file. A class's members are parsed only when a frame needs them, since files are large."""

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

    def frames(self, frame: Frame, callee: Frame | None, thrown: str) -> list[Frame]:
        """The source's frames, innermost first: several where methods were inlined, and none for an outline.

        `callee` is the frame above in the stack of the exception `thrown`.
        """
        if (cls := self._originals.get(frame.cls)) is None:
            return [frame]
        if self._is_outline(frame):
            return []
        line = frame.line
        methods = self._methods_at(frame, line)
        if callee is None:  # such as a null check that R8 put in place of an inlined call
            methods = methods[sum(method.inner_frames.get(thrown, 0) for method in methods) :] or methods
        elif callee.line is not None and methods and methods[-1].positions and self._is_outline(callee):
            line = methods[-1].positions.get(callee.line, callee.line)
            methods = self._methods_at(frame, line)
        frames = []
        methods = [method for method in methods if not method.synthetic] or methods
        for method in methods or [_Method(frame.method, None, None, None)]:
            owner, _, name = method.name.rpartition(".")
            frames.append(Frame(owner or cls, name, self._source_file(owner or cls), method.source_line(line)))
        return frames

    def retrace(self, text: str) -> str:
        """The same stack trace with the source's names. Other lines are kept as they are."""
        lines, callee, thrown = [], None, ""
        for line in text.split("\n"):
            if frame := parse_frame(line):
                sources = [f"{line[: line.index('at ')]}at {source}" for source in self.frames(frame, callee, thrown)]
                lines += sources if frame.cls in self._originals else [line]
                callee = frame
            elif head := _THROWABLE.fullmatch(line):
                if callee or head[1].strip() or "." not in thrown:  # else it is a later line of a message
                    callee, thrown = None, head[2]
                lines.append(head[1] + self.class_name(head[2]) + head[3])
            else:
                lines.append(line)
        return "\n".join(lines)

    def failure(self, shrunk: Failure) -> Failure:
        return Failure(shrunk.kind, self.retrace(shrunk.raw), shrunk.raw)

    def _methods_at(self, frame: Frame, line: int | None) -> list[_Method]:
        """The inlined stack of methods at that line. If the line does not decide, the first candidate."""
        candidates = self._candidates(frame)
        if line is not None and (stack := [m for m in candidates if m.lines and line in m.lines]):
            return [method for method in stack if method.lines == stack[0].lines]
        if unranged := [method for method in candidates if method.lines is None]:
            return unranged[:1]
        outermost = [method for method in candidates if method.lines == candidates[0].lines][-1:]
        return [_Method(method.name, None, method.source_first, None) for method in outermost]

    def _is_outline(self, frame: Frame) -> bool:
        """Whether the frame is an outline. R8 marks only one of its entries, and shrunk names may be shared."""
        outlines = {method.name for method in self._candidates(frame) if method.outline}
        return any(method.name in outlines for method in self._methods_at(frame, frame.line))

    def _candidates(self, frame: Frame) -> list[_Method]:
        if (cls := self._originals.get(frame.cls)) is None:
            return []
        if cls not in self._methods:
            self._methods[cls] = _parse_methods(self._text[self._bodies[cls]])
        return self._methods[cls].get(frame.method, [])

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
            if last:
                last.note(line)
        elif found := _METHOD.fullmatch(line):
            first, final, source_first, source_last = (int(n) if n else None for n in found.group(1, 2, 4, 5))
            lines = None if first is None or final is None else range(first, final + 1)
            last = _Method(found[3], lines, source_first, source_last)
            methods.setdefault(found[6], []).append(last)
        else:
            last = None
    return methods
