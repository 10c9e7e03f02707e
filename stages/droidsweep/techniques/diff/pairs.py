"""One run on each build, and the steps at which they first differ."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from droidsweep.gui.actions import Launch, LongTap, Reset, Scroll, Swipe, Tap, Upgrade, WidgetAction
from droidsweep.gui.trace import EndReason, Step, Trace
from droidsweep.gui.tree import Flag
from droidsweep.gui.wording import quoted
from droidsweep.screens.text import TYPED, without_data
from droidsweep.techniques.diff.changes import Builds, Change, Kind, page_name
from droidsweep.techniques.diff.matching import STATES, Shown, shown, without_times
from droidsweep.techniques.diff.page_diff import changes_on_page
from droidsweep.techniques.diff.requests import while_answered_alike, with_requests


@dataclass(frozen=True)
class Pair:
    old: Trace
    new: Trace
    aligned: Sequence[tuple[int, int]]  # the seq in each run of the steps that both took
    old_leads: bool  # the other run followed its steps

    def leader_until(self, found: "Sighting") -> Trace:
        return self.old.until(found.old_seq) if self.old_leads else self.new.until(found.new_seq)

    @property
    def technique(self) -> str:
        return "diff" if self.upgrade_seq is None else "upgrade"

    @property
    def upgrade_seq(self) -> int | None:
        return next((seq for seq, step in enumerate(self.new.steps) if isinstance(step.action, Upgrade)), None)


class Sighting(NamedTuple):
    old_seq: int
    new_seq: int
    changes: list[Change]  # those that no earlier step of the pair showed, the likeliest regression first
    follows_skipped_step: bool  # the leader has used a widget that the other build lacks


def sightings(builds: Builds, pair: Pair) -> Iterator[Sighting]:
    """Of an upgrade, only another first screen and the likely regressions that show after it."""
    seen: set[str] = set()
    upgrade, follows_skipped_step, last, was_apart = pair.upgrade_seq, False, (-1, -1), False
    is_on_other_tab = False
    for old_seq, new_seq in while_answered_alike(pair.old, pair.new, pair.aligned):
        if any(_has_failed(trace, seq) for trace, seq in ((pair.old, old_seq), (pair.new, new_seq))):
            return
        is_upgrade = new_seq == upgrade
        follows_skipped_step |= (old_seq - last[0], new_seq - last[1]) != (1, 1) and not was_apart and not is_upgrade
        old, new, last = pair.old.steps[old_seq], pair.new.steps[new_seq], (old_seq, new_seq)
        if isinstance(old.action, Tap) and old.action.hasty:
            continue
        changes = changes_between(builds, old, new)
        if not shown(new.after).window:
            is_on_other_tab = _is_other_tab(shown(old.after), shown(new.after))
        elif is_on_other_tab:  # a menu or dialog belongs to its tab, and so does what is done in it
            follows_skipped_step = True
            continue
        was_apart = bool(changes) and changes[0].what.is_page
        if upgrade is not None:
            changes = [
                c for c in changes if (c.what.is_major and new_seq >= upgrade) or (c.what.is_page and is_upgrade)
            ]
        fresh = list({c.key: c for c in reversed(changes) if c.key not in seen}.values())
        seen.update(change.key for change in fresh)
        if fresh:
            yield Sighting(old_seq, new_seq, sorted(fresh, key=changes.index), follows_skipped_step)


def _has_failed(trace: Trace, seq: int) -> bool:
    """A crash of the new build is a finding of its own, and after one of the old there is nothing to compare."""
    return trace.end_reason is EndReason.FAILURE and seq == len(trace.steps) - 1


def changes_between(builds: Builds, old_step: Step, new_step: Step) -> list[Change]:
    old, new = shown(old_step.after), shown(new_step.after)
    if not builds.is_same_page(old, new):
        return with_requests([_other_page(old_step, new_step, old, new)], old_step, new_step)
    changes = changes_on_page(builds, old, new, is_first=isinstance(new_step.action, Reset | Upgrade))
    if _is_other_tab(old, new):  # so all else differs too
        tabs = {*old.screen.page.tabs, *new.screen.page.tabs}
        changes = [c for c in changes if c.state == Flag.SELECTED and new.tree[c.new_position or 0].label in tabs]
    if any(widget.short_id.startswith("snackbar_") for step in (old_step, new_step) for widget in step.before or ()):
        changes = [change for change in changes if not change.widget.startswith("snackbar_")]  # it leaves by the clock
    if isinstance(new_step.action, LongTap):  # tooltips that are toasts in one build are so for every button
        tip = new_step.action.target.label
        changes = [
            c._replace(key=f"{c.what} tooltip") if c.widget == "toast" and tip in (c.old, c.new) else c for c in changes
        ]
    if old_step.before != new_step.before or isinstance(old_step.action, Scroll | Swipe):
        changes = [change for change in changes if change.what is not Kind.SCROLLED]
    return with_requests(changes, old_step, new_step)


def _is_other_tab(old: Shown, new: Shown) -> bool:
    """Both builds have both tabs, so neither was only renamed."""
    tabs = set(old.screen.page.tabs) ^ set(new.screen.page.tabs)
    return bool(tabs) and all(tabs <= {item.label for item in screen.items} for screen in (old, new))


def _did_nothing(step: Step) -> bool:
    """The focus may still have moved, and a clock gone on."""
    trees = step.before or (), step.after.tree or ()
    before, after = ([(w.cls, without_times(w.label), w.flags & STATES) for w in tree] for tree in trees)
    return step.before is not None and before == after


def _own_words(screen: Shown, other: Shown) -> str:
    """What tells it from another page of the same name."""
    theirs = {item.label for item in other.items}
    own = [item.label for item in screen.items if item.label and item.label not in theirs]
    return f"with {quoted(own[0])}" if own else "with less on it"


def _other_page(old_step: Step, new_step: Step, old: Shown, new: Shown) -> Change:
    action, names = new_step.action, (page_name(old), page_name(new))
    if names[0] == names[1]:
        names = f"{names[0]} {_own_words(old, new)}", f"{names[1]} {_own_words(new, old)}"
    if _did_nothing(new_step):
        what = Kind.DEAD
    elif new_step.before is None or _did_nothing(old_step) or (new.window, old.window) == ("popup", ""):
        is_kept_open = new_step.before is not None and new_step.before.floating and new.window == "popup"
        is_wrong = not new.window if isinstance(action, Launch | Upgrade) else is_kept_open
        what = Kind.SCREEN if is_wrong else Kind.NEW_SCREEN
    else:
        what = Kind.SCREEN
    widget = ""
    if isinstance(action, WidgetAction) and new_step.before:
        label = without_data(new_step.before, action.target.label)
        label = "" if label == TYPED else label
        widget = action.target.resource_id.rpartition("/")[2] or label or action.target.cls.rpartition(".")[2]
    pages = (f"{screen.activity} {screen.window} {screen.screen.page.title}" for screen in (old, new))
    key = f"{what} {new.activity} {widget or action.kind}" if what is Kind.DEAD else f"page {' → '.join(pages)}"
    return Change(what, key, new.activity or old.activity, widget, *names)
