"""The texts that the app's code compares with, read from just the methods that a form's submission entered."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from droidsweep.apk.app import App
from droidsweep.apk.bytecode import CALLS, Op, decode
from droidsweep.apk.dex import Class, Method, read_classes
from droidsweep.base.errors import BadInput

MAX_METHODS = 60  # of one step; it has then built a screen, and not checked a field

_TEXT = r"Ljava/lang/(?:Object|String|CharSequence);"
_COMPARISON = re.compile(rf"\((?:{_TEXT}){{2}}.*\)Z")  # Kotlin's and TextUtils', under whatever name
_ON_STRINGS = ("equals", "equalsIgnoreCase", "contentEquals", "startsWith", "endsWith", "contains", "compareTo")
# No blank, key of a preference, class name, intent action or address of a real server.
_TYPEABLE = re.compile(r"(?!.*\w_\w)(?!.*\w\.\w+\.\w)(?!.*//.)\S.{0,39}")


class Constants:
    def __init__(self, app: App, method_names: Sequence[str]) -> None:
        self._app = app
        self._names = method_names

    def compared_in(self, methods: Iterable[int]) -> list[str]:
        """In the order of the code, which is mostly that of the fields."""
        names = [self._names[method] for method in methods]
        try:
            found = filter(None, map(self._method, names if len(names) <= MAX_METHODS else ()))
            texts = [text for method in found for text in _compared(method)]
        except BadInput:  # the device runs what it can of a damaged file
            return []
        return [text for text in dict.fromkeys(texts) if _TYPEABLE.fullmatch(text) and text.isprintable()]

    @cached_property
    def _classes(self) -> dict[str, Class]:
        return read_classes(self._app.apks)

    def _method(self, name: str) -> Method | None:
        qualified, bracket, rest = name.partition("(")
        owner, _, own = qualified.rpartition(".")
        cls = self._classes.get(owner)
        return cls.methods.get((own, bracket + rest)) if cls else None


def _compared(method: Method) -> Iterator[str]:
    """Branches are ignored: a constant is nearly always loaded just before its use."""
    held: dict[int, str] = {}
    for instruction in decode(method).instructions:
        if instruction.op in CALLS and _compares(instruction.op, *instruction.operand):
            yield from (held[source] for source in instruction.sources if source in held)
        held.pop(instruction.result, None)
        if instruction.op is Op.CONST and isinstance(instruction.operand, str):
            held[instruction.result] = instruction.operand


def _compares(op: Op, cls: str, name: str, descriptor: str) -> bool:
    if op is Op.CALL_STATIC:
        return _COMPARISON.fullmatch(descriptor) is not None
    return name in _ON_STRINGS and cls in ("java.lang.String", "java.lang.Object")
