"""Findings and screens, in words and pictures for a model."""

import base64
import json
from collections.abc import Iterable

from mcp.types import ImageContent, TextContent

from droidsweep.gui.tree import Flag
from droidsweep.history.outcome import record_of
from droidsweep.live.aiming import selector_of, takes_touches
from droidsweep.live.app import LiveApp
from droidsweep.report.page import Entry
from droidsweep.report.pictures import Picture
from droidsweep.report.story import Story
from droidsweep.report.strip import ENDINGS, Strip
from droidsweep.report.widgets import lines_of
from droidsweep.report.words import label_of, remarks_on

Content = list[TextContent | ImageContent]

_MOST_PICTURES, _MOST_LINES, _LONGEST_LINE, _LONGEST_STACK = 4, 40, 500, 12_000


def of_finding(entry: Entry, story: Story) -> Content:
    row, sides = entry.row, entry.sides
    about = [story.headline, story.detail, f"{row['finding']}: {row['novelty']}, {label_of(row)}, {record_of(row)}"]
    content = _text(*about, *remarks_on(row), row["evidence"])
    content += _text(_section("From the old build to the new", entry.changes[:_MOST_LINES]))
    if sides:
        content += _run("Steps, from a fresh install", sides.wrong, _MOST_PICTURES)
    if sides and sides.right:
        content += _run(f"For comparison, {sides.headings[0].lower()}", sides.right, 0)
    stack = _section("Stack trace", (row["raw"] or "")[:_LONGEST_STACK].splitlines())
    return content + _text(stack, _section("Reproducer, as a Maestro flow", (entry.flow or "").splitlines()))


def of_screen(live: LiveApp, *, with_picture: bool) -> Content:
    seen, widgets = live.current, []
    for line in lines_of(seen.tree):
        assert seen.tree
        widget = line.widget
        use = "field" if widget.has(Flag.EDITABLE) else "tappable" if takes_touches(seen.tree, line.position) else ""
        selector = use and selector_of(seen.tree, line.position)
        words = line.words and json.dumps(line.words, ensure_ascii=False)
        parts = [f"[{line.position}]", widget.short_class, widget.short_id and f"#{widget.short_id}", words, use]
        widgets.append(" " * line.depth + " ".join(filter(None, [*parts, *line.states, selector and f"<{selector}>"])))
    content = _text(
        *(f"{ENDINGS[failure.kind]}:\n{failure.raw[:_LONGEST_STACK]}" for failure in seen.failures),
        _section(f"{seen.activity}, each widget with its [number] and <selector>", widgets),
        not seen.tree and "The app is not on screen. Use relaunch, undo or open_app.",
        _section("Notices", seen.notices),
        _tail("The app's log during this step", [" ".join(entry) for entry in seen.log]),
        _tail("Its requests", [f"{each.method} {each.url} {each.status} ({each.source})" for each in seen.requests]),
    )
    if with_picture and (picture := live.picture()):
        content.append(ImageContent(type="image", data=base64.b64encode(picture[0]).decode(), mime_type=picture[1]))
    return content


def _run(heading: str, strip: Strip, pictures: int) -> Content:
    frames = strip.early + strip.frames
    steps = [f"{frame.number}. {frame.words} (in {frame.activity})" for frame in frames]
    log = [f"step {row['number']}: {row['level']} {row['tag']} {row['message']}" for row in strip.log]
    sent = [f"step {r['number']}: {r['method']} {r['url']} {r['status']} ({r['source']})" for r in strip.requests]
    ending = [strip.failure] if strip.failure else []
    content = _text(_section(heading, steps + ending), _tail("The app's log", log), _tail("Its requests", sent))
    for frame in frames[-pictures:] if pictures else ():
        content += _picture(f"The screen before step {frame.number}:", frame.picture)
    return content + _picture("The screen at the end:", strip.last)


def _picture(caption: str, picture: Picture | None) -> Content:
    if picture is None:
        return []
    media_type, _, data = picture.uri.removeprefix("data:").partition(";base64,")
    return [*_text(caption), ImageContent(type="image", data=data, mime_type=media_type)]


def _tail(heading: str, lines: list[str]) -> str:
    cut = f", the last {_MOST_LINES} of {len(lines)}" if lines[_MOST_LINES:] else ""
    return _section(heading + cut, (line[:_LONGEST_LINE] for line in lines[-_MOST_LINES:]))


def _section(heading: str, lines: Iterable[str]) -> str:
    body = "\n".join(lines)
    return body and f"\n{heading}:\n{body}"


def _text(*parts: object) -> Content:
    text = "\n".join(str(part) for part in parts if part).strip().encode(errors="replace").decode()
    return [TextContent(type="text", text=text)] if text else []
