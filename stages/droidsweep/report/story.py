"""A finding as a user would tell it: what they did, and what went wrong."""

from collections.abc import Sequence
from dataclasses import dataclass

from droidsweep.gui import actions as a
from droidsweep.gui.trace import Step
from droidsweep.gui.wording import sentence, short_name
from droidsweep.pipeline.reading import Row
from droidsweep.report.pictures import Picture, screenshots, sketch
from droidsweep.report.replays import Replays
from droidsweep.report.strip import ENDINGS, Box, mark_of
from droidsweep.report.words import told

_THUMBNAIL = 120
_LONGEST_DEEDS = 70  # characters of a headline's two steps; past that it tells only the last
_UNNOTICED = (a.Wait, a.Hold, a.Release, a.HideKeyboard)


@dataclass(frozen=True)
class Story:
    headline: str
    detail: str  # the exception, if the headline stands in for it
    deeds: list[str]
    activity: str = ""  # in which it ends
    picture: Picture | None = None  # the last screen that the app showed
    mark: Box | None = None


def stories_of(findings: Sequence[Row], replays: Replays) -> dict[str, Story]:
    """By the finding's id."""
    stories = {}
    for log, traces in replays.by_sweep(findings):
        steps = {name: told(trace) for name, trace in traces.items()}
        shown = {name: seen[-1] for name in steps if (seen := [step for step in steps[name] if step.after.tree])}
        shots = screenshots(log, {step.screenshot for step in shown.values() if step.screenshot}, _THUMBNAIL)
        for finding in (finding for finding in findings if finding["finding"] in traces):
            name, picture, mark = finding["finding"], None, None
            if (last := shown.get(name)) and last.after.tree:
                picture = shots.get(last.screenshot or "") or sketch(last.after.tree, _THUMBNAIL)
                mark = mark_of(steps[name][-1], picture) if steps[name][-2:-1] == [last] else None
            deeds, activity = _deeds(steps[name]), short_name(last.after.activity or "") if last else ""
            failure = next((ENDINGS[failure.kind] for failure in traces[name].failures), None)
            if finding["raw"] and failure:
                stories[name] = Story(_headline(deeds, failure), finding["title"] or "", deeds, activity, picture, mark)
            else:
                stories[name] = Story(finding["title"] or name, "", deeds, activity, picture, mark)
    return {
        row["finding"]: stories.get(row["finding"]) or Story(row["title"] or row["finding"], "", []) for row in findings
    }


def _deeds(steps: Sequence[Step]) -> list[str]:
    return [sentence(step) for step in steps[1:] if not isinstance(step.action, _UNNOTICED)]


def _headline(deeds: Sequence[str], failure: str) -> str:
    *before, last = deeds[-2:] or ["Open the app"]
    both = f"{before[0]}, then {_lower(last)}{' again' * (before[0] == last)}" if before else last
    return f"{both if len(both) <= _LONGEST_DEEDS else last}: {_lower(failure)}"


def _lower(words: str) -> str:
    return words[:1].lower() + words[1:]
