"""Reads the XML that UI Automator, uiautomator2 and Appium dump: one root for each window on screen."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple
from xml.parsers import expat

from droidsweep.gui.tree import Flag, Tree, Widget

MAX_DEPTH = 256
MAX_WIDGETS = 50_000

Bounds = tuple[int, int, int, int]

_FLAGS = {
    "clickable": Flag.CLICKABLE,
    "long-clickable": Flag.LONG_CLICKABLE,
    "checkable": Flag.CHECKABLE,
    "checked": Flag.CHECKED,
    "scrollable": Flag.SCROLLABLE,
    "enabled": Flag.ENABLED,
    "focusable": Flag.FOCUSABLE,
    "focused": Flag.FOCUSED,
    "selected": Flag.SELECTED,
    "password": Flag.PASSWORD,
}
_FIELDS = ("EditText", "AutoCompleteTextView", "SearchAutoComplete")
_SIDEWAYS = ("HorizontalScrollView", "ViewPager", "Gallery")
_BOUNDS = re.compile(r"\[(-?\d{1,10}), ?(-?\d{1,10})\]\[(-?\d{1,10}), ?(-?\d{1,10})\]")
_START = re.compile(r"<(?:hierarchy[\s/>]|!DOCTYPE)")
_END = "</hierarchy>"
_SURROGATE_PAIR = re.compile(r"&#(5[56]\d{3});&#(5[67]\d{3});")
_REFERENCE = re.compile(r"&#(\d{1,7});")
_ILLEGAL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_SYSTEM_UI = re.compile(r"com\.android\.systemui$|inputmethod|keyboard|honeyboard|swiftkey")
_FAR = 2**30


class Unreadable(ValueError):
    """Says what is wrong, in words that can follow a file's name."""


class Window(NamedTuple):
    package: str
    widgets: list[Widget]

    @property
    def bounds(self) -> Bounds:
        root = self.widgets[0]
        return root.left, root.top, root.right, root.bottom

    @property
    def area(self) -> int:
        left, top, right, bottom = self.bounds
        return max(0, right - left) * max(0, bottom - top)

    def tree(self, *, floating: bool | None = None, foreign: bool = False) -> Tree:
        """If `floating` is not known, the bounds decide: a status bar or a cutout insets one edge, and by little."""
        left, top, _, bottom = self.bounds
        if floating is None:
            floating = top > 0 and (left > 0 or top > bottom // 10)
        widgets = list(self.widgets)
        extra = (Flag.FLOATING if floating else 0) | (Flag.FOREIGN if foreign else 0)
        widgets[0] = widgets[0]._replace(flags=widgets[0].flags | extra)
        _mark_sideways(widgets)
        return Tree(widgets)


def is_dump(text: str) -> bool:
    return "<hierarchy" in text[:65_536]


def parse_dump(text: str) -> list[Window]:
    """The windows, in no meaningful order. What `uiautomator dump` prints around the XML is ignored."""
    if (start := _START.search(text)) is None:
        raise Unreadable("it has no <hierarchy> element")
    end = text.rfind(_END)
    document = text[start.start() : end + len(_END) if end > 0 else None]
    builder = _Builder()
    parser = expat.ParserCreate()
    parser.StartDoctypeDeclHandler = _refuse_doctype
    parser.StartElementHandler, parser.EndElementHandler = builder.enter, builder.leave
    try:
        parser.Parse(_with_legal_characters(document), True)
    except expat.ExpatError as error:
        line = error.lineno + text.count("\n", 0, start.start())
        raise Unreadable(f"its XML is cut short or broken at line {line} ({expat.ErrorString(error.code)})") from None
    return builder.windows


def front_window(windows: Sequence[Window]) -> Window:
    """From the dump alone: not a system bar or a keyboard, and of the main package's windows the smallest."""
    apps = [window for window in windows if window.area and not _SYSTEM_UI.search(window.package)]
    main = max(apps or windows, key=lambda window: (window.area, window.package, len(window.widgets)))
    ours = [window for window in apps if window.package == main.package]
    return min(ours or [main], key=lambda window: (window.area, window.widgets))


def on_screen(left: int, top: int, right: int, bottom: int) -> Bounds:
    """Bounds that can be stored. Android reports what is scrolled out of sight as inverted, or as very far away."""
    left, top = min(max(left, 0), _FAR), min(max(top, 0), _FAR)
    return left, top, min(max(right, left), _FAR), min(max(bottom, top), _FAR)


class _Builder:
    def __init__(self) -> None:
        self.windows: list[Window] = []
        self._open: list[int] = []  # positions; the <hierarchy> element is -1
        self._count = 0

    def enter(self, tag: str, attributes: dict[str, str]) -> None:
        if not self._open:
            self._open.append(-1)
            return
        self._count += 1
        if len(self._open) > MAX_DEPTH:
            raise Unreadable(f"it nests deeper than the limit of {MAX_DEPTH} levels")
        if self._count > MAX_WIDGETS:
            raise Unreadable(f"it has more than the limit of {MAX_WIDGETS:,} widgets")
        if self._open[-1] < 0:
            self.windows.append(Window(attributes.get("package", ""), []))
        widgets = self.windows[-1].widgets
        widgets.append(_widget(self._open[-1], "" if tag == "node" else tag, attributes))
        self._open.append(len(widgets) - 1)

    def leave(self, tag: str) -> None:
        self._open.pop()


def _widget(parent: int, tag: str, attributes: Mapping[str, str]) -> Widget:
    get = attributes.get
    cls, text, hint = get("class", tag), get("text", ""), get("hint", "")
    flags = sum(bit for name, bit in _FLAGS.items() if get(name, "").lower() == "true")
    if cls.endswith(_FIELDS):
        flags |= Flag.EDITABLE
        text = "" if text == hint else text  # an empty field reports its hint as its text
    if (found := _BOUNDS.fullmatch(get("bounds", "[0,0][0,0]").strip())) is None:
        raise Unreadable(f"a widget has the bounds {attributes['bounds'][:40]!r}, not [left,top][right,bottom]")
    bounds = on_screen(*map(int, found.groups()))
    return Widget(parent, cls, get("resource-id", ""), text, get("content-desc", ""), hint, 0, flags, *bounds)


def _mark_sideways(widgets: list[Widget]) -> None:
    """Accessibility does not say which way a widget scrolls, so its class or its children's places must."""
    rows: dict[int, list[Widget]] = {p: [] for p, widget in enumerate(widgets) if widget.flags & Flag.SCROLLABLE}
    for widget in widgets:
        if widget.parent in rows and widget.right > widget.left:
            rows[widget.parent].append(widget)
    for position, children in rows.items():
        side_by_side = len({c.top for c in children}) == 1 and len({c.left for c in children}) == len(children) > 1
        if side_by_side or widgets[position].cls.endswith(_SIDEWAYS):
            widgets[position] = widgets[position]._replace(flags=widgets[position].flags | Flag.HORIZONTAL)


def _refuse_doctype(*_: object) -> None:
    raise Unreadable("it declares a DOCTYPE, which no dump does, and entities are never expanded")


def _with_legal_characters(document: str) -> str:
    """Older Android writes an emoji as two references to surrogates, and control characters as they come."""

    def joined(pair: re.Match[str]) -> str:
        return (chr(int(pair[1])) + chr(int(pair[2]))).encode("utf-16", "surrogatepass").decode("utf-16", "replace")

    def legal(reference: re.Match[str]) -> str:
        code = int(reference[1])
        return "\ufffd" if code > 0x10FFFF or _ILLEGAL.match(chr(code)) else reference[0]

    if "&#" in document:
        document = _REFERENCE.sub(legal, _SURROGATE_PAIR.sub(joined, document))
    return _ILLEGAL.sub("\ufffd", document)
