"""A tree as APE sees it: the full attribute paths of the widgets that can be acted on."""

import hashlib
from collections.abc import Callable, Iterable
from functools import cached_property, lru_cache
from typing import NamedTuple

from droidsweep.gui.actions import LongTap, SetText, Tap
from droidsweep.gui.tree import Flag, Tree
from droidsweep.screens import layout
from droidsweep.screens.inputs import Style, content_of, field_label, style_of
from droidsweep.screens.options import Option, all_options
from droidsweep.screens.purpose import is_about_language, purpose_of
from droidsweep.screens.text import without_data
from droidsweep.techniques.ape.naming import DecisionTree, Node

TEXT_LIMIT = 8  # as in APE's source


class Subject(NamedTuple):
    """Identifies an option across screens, independently of the abstraction."""

    family: str  # shared by look-alike widgets, such as the rows of a list; see `_family`
    member: str  # the widget's label, or the page for a key or gesture
    purpose: int = 0  # of a widget that is pressed; see `Purpose`

    def does(self, purposes: int) -> bool:
        return bool(self.purpose & purposes)

    def without_activity(self) -> "Subject":
        return Subject(self.family[self.family.index("|") :], self.member)


class Content(NamedTuple):
    nodes: dict[int, Node]  # by position, for the widgets that have options
    subjects: dict[Option, Subject]  # in the order of the options
    fields: dict[Option, Style]  # with the style of what each holds
    title: str  # of a popup; empty on any other screen
    tab: str  # the label of the selected one. Departure: APE takes tabs with the same kinds of widget for one state
    is_language_dialog: bool
    chosen: int | None  # the position of the one entry of a dialog that is checked


class Screen:
    """Equal for the same tree in the same activity. The tree is loaded when first needed, and not kept."""

    def __init__(self, activity: str, digest: str, typed: Iterable[str], load: Callable[[], Tree]) -> None:
        self.reference = activity, digest, *sorted(typed)  # how a snapshot names it
        self.activity = activity
        self.digest = digest
        self._load: Callable[[], Tree] | None = load

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Screen) and other.reference == self.reference

    def __hash__(self) -> int:
        return hash(self.digest)

    @cached_property
    def content(self) -> Content:
        assert self._load
        content, self._load = _read(self.activity, self._load()), None
        return content

    @cached_property
    def page(self) -> str:
        """The id of its state under the initial decision tree."""
        return state_id(f"{self.activity} {self.content.tab}", (node.type for node in self.content.nodes.values()))

    @property
    def window(self) -> tuple[str, str]:
        return self.activity, self.content.title

    @property
    def is_popup(self) -> bool:
        """Whether it is a dialog, a menu or another app's window."""
        return bool(self.content.title)

    @property
    def taps(self) -> dict[Option, Subject]:
        return {option: subject for option, subject in self.content.subjects.items() if option.kind == Tap.kind}

    @property
    def has_valid_fields(self) -> bool:
        return all(style is Style.VALID for style in self.content.fields.values())

    @cached_property
    def subjects(self) -> frozenset[Subject]:
        return frozenset(self.content.subjects.values())

    def names(self, naming: DecisionTree) -> dict[int, str]:
        return {position: naming.name(node) for position, node in self.content.nodes.items()}

    def action(self, option: Option, naming: DecisionTree) -> str:
        """The model action, which reads like "scroll down ListView#list"."""
        words = f"{option.kind} {option.argument}" if option.argument else option.kind
        node = None if option.position is None else self.content.nodes.get(option.position)
        return f"{words} {naming.name(node)}" if node else words

    def subject(self, option: Option) -> Subject:
        """Keys and gestures belong to the page as a whole."""
        if option.position is None:
            window = "popup" if self.is_popup else "window"
            return Subject(f"{self.activity}|{window}|{option.kind}|{option.argument}", self.page)
        # A stored step can have acted on a widget that does not offer it.
        return self.content.subjects.get(option) or Subject(_family(self.activity, "", option.kind, "", "", None), "")

    def option_for(self, subject: Subject | None) -> Option | None:
        return next((option for option in self.content.subjects if self.subject(option) == subject), None)


OptionFilter = Callable[[Screen, Option], bool]


@lru_cache(maxsize=512)
def screen_of(activity: str | None, tree: Tree) -> Screen:
    return Screen(activity or "", tree.digest, tree.typed, lambda: tree)


def state_id(scope: str, names: Iterable[str]) -> str:
    """A state is a set of names (definition 4), within an activity or within the state that it refines."""
    text = "\n".join([scope, *sorted(set(names))])
    return hashlib.blake2b(text.encode(errors="backslashreplace"), digest_size=6).hexdigest()


def _read(activity: str, tree: Tree) -> Content:
    options = all_options(tree)
    offered: dict[int, str] = {}
    for kind, position, argument in options:
        if position is not None and argument not in ("up", "left"):
            offered[position] = f"{offered[position]},{kind}" if position in offered else kind
    labels = _labels(tree)
    is_popup = tree.floating or tree.foreign
    heading = layout.popup_title(tree) if is_popup else ""
    title = generic(tree, heading) or "-" if is_popup else ""
    nodes = _nodes(tree, offered, labels)
    subjects: dict[Option, Subject] = {}
    fields: dict[Option, Style] = {}
    for option in options:
        if (at := option.position) is None:
            subjects[option] = Subject("", "")  # see `Screen.subject`
            continue
        if option.kind == SetText.kind:
            words = tree[at].hint or field_label(tree, at) or _letter(len(fields))
            # An empty search box counts as valid: text in it would hide rows.
            is_empty_search = not tree[at].text and content_of(tree, at) == "search"
            fields[option] = Style.VALID if is_empty_search else style_of(tree[at].text)
        elif tree[at].cls.endswith("Spinner"):  # its label is only its present value
            words = _letter(sum(widget.cls.endswith("Spinner") for widget in tree.widgets[:at]))
        else:
            words = "" if option.argument else labels[at] or _icon_label(tree, at)
        inside = (
            frozenset(tree.widgets[inner].cls for inner in tree.subtree(at)[1:]) if option.kind == Tap.kind else None
        )
        family = _family(activity, title, option.kind, option.argument, nodes[at].type, inside)
        is_button = option.kind in (Tap.kind, LongTap.kind) and not tree[at].cls.endswith("Spinner")
        subjects[option] = Subject(family, generic(tree, words), purpose_of(tree, at) if is_button else 0)
    tabs = (at for at in offered if tree[at].has(Flag.SELECTED) and layout.is_tab(tree, at))
    tab = next((generic(tree, labels[at]) for at in tabs), "")
    chosen = _chosen(tree, offered) if is_popup else None
    kept = {at: nodes[at] for at in offered}
    return Content(kept, subjects, fields, title, tab, is_about_language(tree, heading), chosen)


def _chosen(tree: Tree, offered: Iterable[int]) -> int | None:
    entries = (at for at in offered if not tree[at].has(Flag.SCROLLABLE) and not tree[at].is_list)
    checked = [at for at in entries if any(tree[inner].has(Flag.CHECKED) for inner in tree.subtree(at))]
    return checked[0] if len(checked) == 1 else None


def _letter(index: int) -> str:
    """Stands in for a missing label."""
    return chr(ord("a") + index % 26)


def _icon_label(tree: Tree, position: int) -> str:
    """A label for an icon. It differs between a list's first row and later rows, where index bugs show."""
    rows = (up for up in tree.ancestors(position) if up and tree[tree[up].parent].is_list)
    letter = _letter(tree.indices[position])
    return letter.upper() if any(tree.indices[row] for row in rows) else letter


def _labels(tree: Tree) -> list[str]:
    """`Tree.label` of every widget, in one pass, but a list is not named after whatever row is first."""
    labels = [widget.label for widget in tree.widgets]
    named = [bool(label or w.flags & Flag.SCROLLABLE) for label, w in zip(labels, tree.widgets, strict=True)]
    for position in range(len(labels) - 1, 0, -1):
        if labels[position] and not named[parent := tree.widgets[position].parent]:
            labels[parent] = labels[position]
    return labels


def _nodes(tree: Tree, offered: dict[int, str], labels: list[str]) -> dict[int, Node]:
    needed: set[int] = set()
    for position in offered:
        while position >= 0 and position not in needed:
            needed.add(position)
            position = tree.widgets[position].parent
    nodes: dict[int, Node] = {}
    depths = {-1: -1}
    for position in sorted(needed):
        widget = tree.widgets[position]
        depths[position] = depths[widget.parent] + 1
        text = labels[position][:TEXT_LIMIT]
        if widget.flags & Flag.EDITABLE:
            text += "=…" if widget.text else "="  # Departure: what was typed would make every state a new one
        kind = _type(widget.cls, widget.resource_id, depths[position], offered.get(position, ""))
        nodes[position] = Node(nodes.get(widget.parent), kind, tree.indices[position], text)
    return nodes


@lru_cache(maxsize=4096)
def _type(cls: str, resource_id: str, depth: int, offered: str) -> str:
    """Departure: depth stands in for a missing id, or all the screens of a Compose app would be one page."""
    short_id = resource_id.rpartition(":id/")[2]
    return cls.rpartition(".")[2] + (f"#{short_id}" if short_id else f"@{depth}") + (f"({offered})" if offered else "")


@lru_cache(maxsize=4096)
def _family(activity: str, title: str, kind: str, argument: str, widget: str, inside: frozenset[str] | None) -> str:
    """Look-alikes have the same classes `inside`: a row with a switch is not like a row without."""
    classes = ",".join(sorted(cls.rpartition(".")[2] for cls in inside or ()))
    return f"{activity}|{kind}|{argument}|{widget}|{classes}|{title}"


def generic(tree: Tree, label: str) -> str:
    """A label without what changes from one visit to the next: numbers, and text that we typed."""
    return without_data(tree, label, "0")[:40]
