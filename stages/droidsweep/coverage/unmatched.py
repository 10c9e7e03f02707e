"""Finds the names in `[steering]` that matched nothing in a sweep."""

from collections.abc import Collection, Iterator
from pathlib import Path

from droidsweep.apk.app import App
from droidsweep.execute.hints import read_hints
from droidsweep.gui.actions import MoveSeekBar, SelectItem, SetNumber, SetText, Tap
from droidsweep.gui.trace import Step
from droidsweep.gui.tree import Flag, Tree, Widget
from droidsweep.pipeline.reading import read_traces
from droidsweep.pipeline.settings import SteeringTable
from droidsweep.screens.names import Names
from droidsweep.screens.options import all_options
from droidsweep.store.log import Log

_ENTRIES = (SetText, SetNumber, SelectItem, MoveSeekBar)
_PAGE_HEIGHT = 0.75  # of the window's
_WIDGETS = f"""
    SELECT DISTINCT -1 AS parent, '' AS cls, resource_id, if(flags & {Flag.EDITABLE} = 0, text, '') AS text,
        description, hint
    FROM raw.widgets"""


def idle_setups(log: Log, steering: SteeringTable) -> list[str]:
    """The `when` of each flow that never ran. A sweep whose steps have no time did not record setups either."""
    if not log.column("SELECT 1 FROM steps WHERE time NOTNULL LIMIT 1"):
        return []
    ran = log.column("SELECT screen FROM setups")
    return [setup.when for setup in steering.setup if setup.when not in ran]


def unmatched(log: Log, steering: SteeringTable, app: App) -> Iterator[str]:
    """A note for each name, except those of `require`."""
    for when in idle_setups(log, steering):
        yield f"steering.setup: no screen matched when = {when!r}, so its flow never ran"
    widgets = [Widget(**row) for row in log.stream(_WIDGETS)] if steering.avoid else []
    for name in steering.avoid:
        if not any(map(Names([name]).has_widget, widgets)):
            yield f"steering.avoid: {name!r} matched no widget; if it is misspelt, the sweep may have pressed that one"
    # An avoided activity is in no trace. Its name is right if the manifest has it.
    activities = [component.name for component in app.components if component.kind == "activity"]
    for name in steering.avoid_activities:
        if not any(map(Names([name]).has_activity, activities)):
            yield f"steering.avoid_activities: {name!r} is no activity of this app"
    hints = {hint.name: hint for hint in read_hints(Path(steering.hints))} if steering.hints else {}
    for step in _steps(log, hints):
        if step.before and step.position is not None and isinstance(step.action, _ENTRIES):
            for name in [name for name, hint in hints.items() if hint.fits(step.before, step.position)]:
                del hints[name]
    for name in hints:
        yield f"steering.hints: {name!r} matched no field that the sweep filled in"


def unreached(log: Log, required: Collection[str]) -> dict[str, str]:
    """A note for each required screen that was not shown."""
    missing = {name: Names([name]) for name in required}
    labels: set[str] = set()
    for step in _steps(log, missing):
        if (tree := step.after.tree) is None:
            continue
        for name, names in list(missing.items()):
            found = [position for position, widget in enumerate(tree) if names.has_widget(widget)]
            labels.update([name] if found else [])
            if names.has_activity(step.after.activity) or any(_is_there(step, tree, at, names) for at in found):
                del missing[name]
    only_a_label = "matched only a menu item or button, and not the screen that it leads to"
    return {
        name: f"steering.require: {name!r} {only_a_label if name in labels else 'matched nothing'}" for name in missing
    }


def _is_there(step: Step, tree: Tree, position: int, names: Names) -> bool:
    """Whether the widget marks this screen, and is not just the way to another."""
    pressable = {option.position for option in all_options(tree) if option.kind == Tap.kind}
    # A container that fills a page is clickable only to keep touches from what lies below it.
    holders = [at for at in tree.ancestors(position) if tree.floating or not _fills(tree[at], tree[0])]
    buttons = [tree[at] for at in (position, *holders) if at in pressable or tree[at].has(Flag.CLICKABLE)]
    if not buttons or buttons[0].has(Flag.EDITABLE) or (buttons[0].has(Flag.SELECTED) and not tree.floating):
        return True
    # What does its work in place is still there after its tap. A row or a tab must also have changed the page.
    before = step.before
    if not isinstance(step.action, Tap) or before is None or step.position is None or before.floating or tree.floating:
        return False
    was_tapped = any(names.has_widget(before[inner]) for inner in before.subtree(step.position))
    is_quiet_button = buttons[0].cls.endswith("Button") and not step.after.notices
    return was_tapped and (is_quiet_button or [widget.text for widget in before] != [widget.text for widget in tree])


def _fills(widget: Widget, window: Widget) -> bool:
    return widget.bottom - widget.top > _PAGE_HEIGHT * (window.bottom - window.top)


def _steps(log: Log, sought: Collection[str]) -> Iterator[Step]:
    """Until the caller has emptied `sought`."""
    for trace in read_traces(log) if sought else ():
        yield from trace.steps
        if not sought:
            return
