"""The one definition of "the same bug".

A key holds only what stays the same between builds, backends and API levels: the kind of exception, the app's method
in which it arose, and the name of what that method called. The callers are left out, so one bug reached by two routes
is one finding.
"""

import hashlib
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from droidsweep.failures.limits import device_limit
from droidsweep.failures.owners import Owner, owner_of
from droidsweep.failures.stack import Frame, Throwable, parse_frame, parse_stack
from droidsweep.gui.trace import Failure

_MAX_TITLE = 160
_APP_CODE = (Owner.APP, Owner.VENDOR, Owner.OTHER)
# Android adds these causes below an IOException; a JVM does not.
_SYSTEM_CALL = re.compile(r"(android\.system|libcore\.io)\.(Errno|Gai)Exception")
# Code that throws on behalf of its caller, and code that the compiler moved out of it.
_CHECK = re.compile(r"(check|require|assert)(NotNull|NonNull|Argument|State|True|False)\w*|sneakyThrow|rethrow")
_MOVED = re.compile(r"Synthetic\w*(Outline|Backport)|^kotlin\.jvm\.internal\.Intrinsics$|\.Preconditions$")
_NUMBERING = (
    (re.compile(r"-\$\$Lambda\$([^$.]+).*"), r"\1$$Lambda"),
    (re.compile(r"\$\$(?:(?:Ex|In)ternalSynthetic)?Lambda.*"), "$$Lambda"),
    (re.compile(r"^(lambda\$[^$]*)\$.*"), r"\1"),
    (re.compile(r"^(\$r8\$lambda)\$.*"), r"\1"),
    (re.compile(r"\$\w+_\w*(?:[dD]ebug|[rR]elease)$"), ""),  # Kotlin's `internal` carries the build variant
    (re.compile(r"[$-]{1,2}\d+"), ""),
)
_CALL_ON_NULL = re.compile(r"""(?:Cannot invoke "|Attempt to invoke \w+ method '\S+ )[^\s(]*\.([^\s.(]+)\(""")
_QUOTED = re.compile(r'Exception ([\w.$]+)(?:: (.*?))?(?: \[in thread "[^\n]*"\])?', re.DOTALL)
_NATIVE_FRAME = re.compile(r"#\d+ pc [0-9a-f]+ +(\S+)(?: \(offset \w+\))?(?: \((?!BuildId)(.+?)(?:\+\d+)?\)(?= \(|$))?")
_ABORTING = re.compile(r"/lib(c|art|base|log|c\+\+\w*|sigchain)\.so$")


@dataclass(frozen=True, slots=True)
class Signature:
    key: str
    exception: str  # the root cause's class; "ANR"; or the signal of a native crash
    message: str
    top_app_frame: str | None  # "package.Class.method"; None if only platform and well-known libraries are on the stack
    title: str  # without an app frame, it names the library or platform method
    device_limit: str | None = None  # meaningful only for a failure on the embedded device


def signature_of(failure: Failure, package: str) -> Signature:
    if failure.kind == "anr":
        return _of_anr(failure.raw, package)
    if failure.kind == "native":
        return _of_native(failure.raw)
    chain = [*map(_first_failure, parse_stack(failure.raw))] or [Throwable("unknown", failure.raw.strip())]
    return _of_crash(chain, package)


def _first_failure(link: Throwable) -> Throwable:
    """Unwraps the earlier failure of a class's initialiser, which a JVM quotes and ART gives as the cause."""
    quoted = link.cls == "java.lang.ExceptionInInitializerError" and _QUOTED.fullmatch(link.message)
    return replace(link, cls=quoted[1], message=quoted[2] or "") if quoted else link


def _of_crash(chain: list[Throwable], package: str) -> Signature:
    root = chain[-1]
    thrown = chain[-2] if len(chain) > 1 and _SYSTEM_CALL.fullmatch(root.cls) else root
    # Which subclass a bad index gives depends on the class library's version.
    kind = re.sub(r"(Array|String)(?=IndexOutOfBounds)", "", thrown.cls)
    for link in reversed(chain):
        frames = _without_helpers(link.frames)
        if kind == "java.lang.StackOverflowError":
            frames = _cycle(frames)
        if (top := _top_app_index(frames, package)) is not None:
            anywhere = kind in ("java.lang.StackOverflowError", "java.lang.OutOfMemoryError")
            place = [_stable(frames[top])] if anywhere else _place_in_app(frames, top, package, link.message)
            where = frames[top].name
            app_frame: str | None = where
            break
    else:
        sites = _sites_outside_app(thrown, package)
        place = (
            [*map(_stable, sites), *_named_classes(thrown.message, package)]
            if sites
            else [_message_start(thrown.message)]
        )
        app_frame, where = None, sites[0].name if sites else ""
    title = _title(root.cls.rpartition(".")[2], _short(where), root.message)
    return Signature(_key("crash", kind, *place), root.cls, root.message, app_frame, title, device_limit(chain))


def _of_anr(raw: str, package: str) -> Signature:
    frames = _without_helpers([frame for line in raw.split("\n") if (frame := parse_frame(line))])
    reason = _first(r"^\s*Reason: (.*)", raw) or _first(r"^\s*- (waiting to lock.*)", raw)
    if (top := _top_app_index(frames, package)) is not None:
        name = frames[top].name
        return Signature(_key("anr", _stable(frames[top])), "ANR", reason, name, _title("ANR", _short(name), reason))
    component = _first(r"ANR in \S+ \((?:[^/\s]+/)?([^)\s]+)\)", raw).rpartition(".")[2]
    key = _key("anr", component, _message_start(reason.partition("(")[0]))
    return Signature(key, "ANR", reason, None, _title("ANR", component, reason))


def _of_native(raw: str) -> Signature:
    signal = _first(r"signal \d+ \((SIG\w+)\)", raw) or "native crash"
    message = _first(r"^\s*Abort message: '(.*?)'?$", raw) or _first(r"^\s*Cause: (.*)", raw)
    found = [match for line in raw.split("\n") if (match := _NATIVE_FRAME.search(line.rstrip()[:2000]))]
    frames = [(match[1], match[2] or match[1].rpartition("/")[2]) for match in found]
    app_frame = next((name for path, name in frames if path.startswith("/data/")), None)
    where = app_frame or next((name for path, name in frames if not _ABORTING.search(path)), "")
    # A stripped library has no symbols, so the Java or JNI function above it tells its crashes apart.
    symbol = next((name for path, name in frames if path.startswith("/data/") and not name.endswith(".so")), "")
    key = _key("native", signal, where, symbol, "" if symbol else _message_start(message))
    return Signature(key, signal, message, app_frame, _title(signal, where, message))


def _without_helpers(frames: Sequence[Frame]) -> list[Frame]:
    return [frame for frame in frames if not _CHECK.fullmatch(frame.method) and not _MOVED.search(frame.cls)]


def _cycle(frames: list[Frame]) -> list[Frame]:
    """The frames that recur, by name: the stack can run out at any point of the cycle."""
    counts = Counter(frame.name for frame in frames)
    often = max(counts.values(), default=0) // 2
    return sorted((frame for frame in frames if counts[frame.name] > max(1, often - 1)), key=_stable) or frames


def _top_app_index(frames: Sequence[Frame], package: str) -> int | None:
    """The index of the top app frame. Unknown code counts only if the app's package is not on the stack."""
    owners = [owner_of(frame.cls, package) for frame in frames]
    wanted = (Owner.APP, Owner.VENDOR) if Owner.APP in owners else _APP_CODE
    return next((index for index, owner in enumerate(owners) if owner in wanted), None)


def _place_in_app(frames: Sequence[Frame], top: int, package: str, message: str) -> list[str]:
    """The app's frame; unknown code above it, which may be the app's too; and the method that was called."""
    first = next(index for index, frame in enumerate(frames) if owner_of(frame.cls, package) in _APP_CODE)
    called = _unnumbered(frames[first - 1].method) if first else _called_on_null(message)
    return [_stable(frames[top]), _stable(frames[first]), called]


def _called_on_null(message: str) -> str:
    """The method that was called on null, from the message. R8's short names and `getClass` are not stable."""
    name = found[1] if (found := _CALL_ON_NULL.match(message[:2000])) else ""
    return _unnumbered(name) if len(name) > 3 and name != "getClass" else ""


def _sites_outside_app(thrown: Throwable, package: str) -> list[Frame]:
    """The frame that threw and, inside a library, its caller. A framework caller varies between versions."""
    frames = [
        f for f in _without_helpers(thrown.frames) if owner_of(f.cls, package) in (Owner.LIBRARY, Owner.FRAMEWORK)
    ]
    in_library = all(owner_of(frame.cls, package) is Owner.LIBRARY for frame in frames[:2])
    return frames[: 2 if in_library else 1]


def _named_classes(message: str, package: str) -> list[str]:
    names = re.findall(r"(?<![\w.])(?:[a-z]\w*+\.)++[A-Z][\w$]*", message[:2000])
    return sorted({_unnumbered(name) for name in names if owner_of(name, package) in (Owner.APP, Owner.VENDOR)})


def _stable(frame: Frame) -> str:
    return f"{_unnumbered(frame.cls)}.{_unnumbered(frame.method)}"


def _unnumbered(name: str) -> str:
    name = name[:500]
    for pattern, replacement in _NUMBERING:
        name = pattern.sub(replacement, name)
    return name


def _message_start(message: str) -> str:
    """A message's first words, without the values in it."""
    plain = re.sub(r"\"[^\"]*\"|'[^']*'|\{[^}]*\}|\[[^\]]*\]|\S*[\d@/]\S*", " ", message[:500].partition("\n")[0])
    return " ".join(plain.split()[:8])


def _first(pattern: str, text: str) -> str:
    matches = (re.search(pattern, line[:2000]) for line in text.split("\n"))
    return next((match[1].strip() for match in matches if match), "")


def _short(name: str) -> str:
    return ".".join(name.split(".")[-2:])


def _title(what: str, where: str, message: str) -> str:
    title = what + (f" in {where}" if where else "") + (f": {message[:_MAX_TITLE]}" if message else "")
    title = "".join(c if c.isprintable() else " " for c in title.partition("\n")[0]).strip()
    return title if len(title) <= _MAX_TITLE else title[: _MAX_TITLE - 1] + "…"


def _key(*parts: str) -> str:
    return hashlib.blake2b("\n".join(parts).encode(errors="replace"), digest_size=6).hexdigest()
