"""The screen graph, laid out as a tree that grows from the first screen.

A screen is an activity. An app with very few has its screens inside them, and there the topmost words on a window
tell them apart.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from droidsweep.gui.graph import shortest_paths
from droidsweep.gui.tree import Flag
from droidsweep.gui.wording import short_name
from droidsweep.pipeline.reading import Row, read_trees
from droidsweep.report.pictures import Picture, screenshots, sketch
from droidsweep.store.log import Log

MOST_SCREENS = 30
_FEW_ACTIVITIES, _MOST_TITLES = 2, 12
_THUMBNAIL = 200

_VISITS = f"""
    CREATE TEMP TABLE visits AS
    WITH windows AS (
        SELECT
            tree AS tree_after,
            if(max(x2) > max(y2), 0, max(position)) AS size,  -- thumbnails are upright
            coalesce(arg_min(text, (y1, x1)) FILTER (text != '' AND flags & {Flag.EDITABLE} = 0), '') AS title,
            bool_or(position = 0 AND flags & {Flag.FLOATING | Flag.FOREIGN} != 0) AS floating
        FROM raw.widgets GROUP BY tree),
    shown AS (
        SELECT trace, seq, action, arguments, activity, screenshot, tree_after, floating, size,
            if($split, title, '') AS title
        FROM steps JOIN windows USING (tree_after)
        WHERE activity IS NOT NULL AND NOT ($split AND floating)),
    ranked AS (
        SELECT activity, title,
            row_number() OVER (ORDER BY count(DISTINCT trace) DESC, count(*) DESC, activity, title) AS screen
        FROM shown GROUP BY activity, title)
    FROM shown JOIN ranked USING (activity, title) WHERE screen <= $most"""
_SCREENS = """
    SELECT screen, activity, title, count(*) AS visits, count(*) FILTER (seq = 0) AS starts,
        first(screenshot ORDER BY floating, size DESC, seq, trace) FILTER (screenshot IS NOT NULL) AS screenshot,
        first(tree_after ORDER BY floating, size DESC, seq, trace) AS tree
    FROM visits GROUP BY ALL ORDER BY screen"""
# Back retraces an edge, and an action from outside the app would join every screen to every other.
_EDGES = """
    SELECT source, screen AS target, count(*) AS count, mode(nullif(arguments ->> '$.target.label', '')) AS label
    FROM (SELECT *, lag(screen) OVER (PARTITION BY trace ORDER BY seq) AS source FROM visits)
    WHERE source != screen AND action IN ('tap', 'long-tap', 'select-item', 'tap-point', 'swipe', 'scroll')
    GROUP BY ALL ORDER BY count DESC, source, target"""
_ENDS = "SELECT trace, arg_max(screen, seq) AS screen FROM visits WHERE list_contains(?, trace) GROUP BY trace"


@dataclass
class Screen:
    name: str
    activity: str
    visits: int
    picture: Picture
    findings: list[str] = field(default_factory=list)  # those that end here
    column: float = 0
    row: int = 0


@dataclass(frozen=True)
class Edge:
    source: Screen
    target: Screen
    label: str
    is_main: bool  # the way in that the tree is built on


@dataclass(frozen=True)
class Graph:
    screens: list[Screen]
    edges: list[Edge]
    is_cut: bool


def screen_graph(log: Log, findings: Sequence[Row]) -> Graph:
    split = log.column("SELECT count(DISTINCT activity) FROM steps")[0] <= _FEW_ACTIVITIES
    most = _MOST_TITLES if split else MOST_SCREENS
    with log.connection.cursor() as cursor:
        cursor.execute(_VISITS, {"split": split, "most": most})
        rows, links = (cursor.sql(query).to_arrow_table().to_pylist() for query in (_SCREENS, _EDGES))
        ends = dict(cursor.execute(_ENDS, [[finding["trace"] or "" for finding in findings]]).fetchall())
    shots = screenshots(log, {row["screenshot"] for row in rows} - {None}, _THUMBNAIL)
    trees = read_trees(log, {row["tree"] for row in rows if row["screenshot"] not in shots})
    screens = {
        row["screen"]: Screen(
            row["title"] or short_name(row["activity"]),
            row["activity"],
            row["visits"],
            shots.get(row["screenshot"]) or sketch(trees[row["tree"]], _THUMBNAIL),
            [finding["finding"] for finding in findings if ends.get(finding["trace"]) == row["screen"]],
        )
        for row in rows
    }
    parents = _spanning_tree([row["screen"] for row in sorted(rows, key=lambda row: -row["starts"])], links)
    _place(screens, parents)
    edges = [
        Edge(source, target, link["label"] or "", parents[link["target"]] == link["source"])
        for link in links
        if (source := screens[link["source"]]).row < (target := screens[link["target"]]).row
    ]
    return Graph(list(screens.values()), edges, len(screens) == most)


def _spanning_tree(starts: Sequence[int], links: Sequence[Row]) -> dict[int, int | None]:
    """Each screen's parent on a shortest way to it. One that no touch leads to is a root of its own."""
    parents: dict[int, int | None] = {}

    def onward(source: int) -> list[tuple[int, int]]:
        return [
            (source, link["target"]) for link in links if link["source"] == source and link["target"] not in parents
        ]

    for start in starts:
        for screen, sources in shortest_paths([start], onward):
            parents.setdefault(screen, sources[-1] if sources else None)
    return parents


def _place(screens: dict[int, Screen], parents: dict[int, int | None]) -> None:
    """Leaves take a column each, and a parent stands over the middle of its children."""
    children: defaultdict[int | None, list[int]] = defaultdict(list)
    for screen, parent in parents.items():
        children[parent].append(screen)

    def place(screen: int, row: int, free: int) -> int:
        end = free
        for child in children[screen]:
            end = place(child, row + 1, end)
        end = max(end, free + 1)
        screens[screen].column, screens[screen].row = (free + end - 1) / 2, row
        return end

    free = 0
    for root in children[None]:
        free = place(root, 0, free)
