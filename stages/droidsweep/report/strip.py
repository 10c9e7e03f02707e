"""A replay as a row of pictures. Each shows the screen just before its step, with the step's target marked."""

from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise

from droidsweep.gui.actions import Fidelity, Swipe, TapPoint, Wait
from droidsweep.gui.trace import Step, Trace
from droidsweep.gui.tree import Tree
from droidsweep.gui.wording import sentence, short_name
from droidsweep.pipeline.reading import Row
from droidsweep.report.pictures import SHORT_SIDE, Picture, screenshots, sketch
from droidsweep.report.words import told
from droidsweep.store.log import Log
from droidsweep.store.schema import TABLES

_MOST_PICTURES, _MOST_IN_FULL = 24, 300  # of the last steps; earlier ones are told in words alone
_FINGER = 0.05  # of the screen's width
ENDINGS = {"crash": "The app crashes", "native": "The app crashes in native code", "anr": "The app stops answering"}

Box = tuple[float, float, float, float]  # left, top, width and height, in percent of the picture


@dataclass(frozen=True)
class Frame:
    number: int
    words: str
    activity: str
    picture: Picture | None
    mark: Box | None = None
    is_approximate: bool = False
    is_cause: bool = False  # the control run lacks it
    seq: int = 0  # of the step that led to this screen
    tree: Tree | None = None


@dataclass(frozen=True)
class Strip:
    early: list[Frame]  # the first steps of a long replay, which have no picture
    frames: list[Frame]
    failure: str | None  # how the app died, if it did
    last: Picture | None  # the screen at the end, if it lived
    mark: Box | None  # on that screen
    trace: Trace
    log: list[Row]  # rows of `logs`, each with the `number` of its step; the launch has 0
    requests: list[Row]  # likewise, of `requests`


def strip_of(
    log: Log, trace: Trace, causes: Iterable[int] = (), position: int | None = None, *, full: bool = False
) -> Strip:
    """`causes` are steps to set off, and `position` is a widget to mark on the last screen.

    A `full` strip has more pictures, each at its own size.
    """
    culprits = {id(trace.steps[seq]) for seq in causes}
    steps = told(trace)
    first = max(0, len(steps) - 1 - (_MOST_IN_FULL if full else _MOST_PICTURES))
    shots = screenshots(
        log, {step.screenshot for step in steps[first:] if step.screenshot}, None if full else SHORT_SIDE
    )
    waits = [isinstance(step.action, Wait) for step in trace.steps]
    ends = [seq for seq, pair in enumerate(pairwise([*waits, False])) if not all(pair)]  # of the steps that are told

    def numbered(view: str) -> list[Row]:
        rows = log.rows(f"FROM {view} WHERE trace = ?", trace.id) if view in TABLES else []
        rows.sort(key=lambda row: (row["seq"], row.get("line") or 0))
        return [row | {"number": min(bisect_left(ends, row["seq"]), len(steps) - 1)} for row in rows]

    def after(step: Step) -> Picture | None:
        return shots.get(step.screenshot or "") or (sketch(step.after.tree) if step.after.tree else None)

    frames = []
    for number, (previous, step) in enumerate(pairwise(steps), 1):
        picture = after(previous) if number > first else None
        mark = mark_of(step, picture) if picture else None
        activity = short_name(previous.after.activity or "")
        frames.append(
            Frame(
                number,
                sentence(step),
                activity,
                picture,
                mark,
                step.fidelity is Fidelity.APPROXIMATE,
                id(step) in culprits,
                ends[number - 1],
                previous.after.tree,
            )
        )
    failure = ENDINGS[trace.failures[0].kind] if trace.failures else None
    last, tree = None if failure else after(steps[-1]), steps[-1].after.tree
    mark = box_on(last, tree[position][-4:]) if last and tree and position is not None else None
    return Strip(frames[:first], frames[first:], failure, last, mark, trace, numbered("logs"), numbered("requests"))


def mark_of(step: Step, picture: Picture) -> Box | None:
    action, finger = step.action, _FINGER * picture.width
    sides: tuple[float, ...]
    if step.before and step.position is not None:
        sides = step.before[step.position][-4:]
    elif isinstance(action, TapPoint):
        sides = action.x - finger, action.y - finger, action.x + finger, action.y + finger
    elif isinstance(action, Swipe):
        (x1, x2), (y1, y2) = sorted((action.x1, action.x2)), sorted((action.y1, action.y2))
        sides = x1 - finger, y1 - finger, x2 + finger, y2 + finger
    else:
        return None
    return box_on(picture, sides)


def box_on(picture: Picture, sides: tuple[float, ...]) -> Box:
    sizes = (picture.width, picture.height) * 2
    left, top, right, bottom = (min(100, max(0, 100 * side / size)) for side, size in zip(sides, sizes, strict=True))
    return left, top, right - left, bottom - top
