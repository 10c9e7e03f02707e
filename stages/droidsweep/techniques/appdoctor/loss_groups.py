"""Joins the losses that are one bug, and gives each bug its id."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from droidsweep.techniques.appdoctor.data_loss import Cause, Loss, loss_id

_LOST_TOO = "Lost too, but not replayed: "


class Sighting(NamedTuple):
    trace: str
    loss: Loss


class Inherited(NamedTuple):
    """A data-loss finding of an earlier sweep."""

    finding: str
    title: str
    evidence: str
    replay: str | None  # the trace in which its reproducer showed it on this build

    @property
    def others(self) -> list[str]:
        """What its evidence says is lost too."""
        named = re.search(rf'{_LOST_TOO}((?:"[^"]*"|[^".])*)\.', self.evidence)
        return [what for what in named[1].split("; ") if not what.startswith("and ")] if named else []


class Group(NamedTuple):
    finding: str
    sightings: list[Sighting]  # of the one widget that stands for all
    others: list[str]  # what else is lost

    @property
    def title(self) -> str:
        return self.sightings[0].loss.title + (f", and {len(self.others)} more like it" if self.others else "")

    @property
    def remark(self) -> str:
        return f"{_LOST_TOO}{'; '.join(self.others)}." if self.others else ""


def grouped(sightings: Sequence[Sighting], inherited: Sequence[Inherited] = ()) -> Iterator[Group]:
    """A loss takes the id of the inherited finding that shows or names it. No other loss joins that finding."""
    by_finding: defaultdict[str, list[Sighting]] = defaultdict(list)
    # What is lost to a rebuilt screen is lost to a process death too.
    rebuilt = {loss.container for _, loss in sightings if loss.cause is not Cause.PROCESS_DEATH}
    for trace, loss in sightings:
        by_finding[loss.container if loss.container in rebuilt else loss.finding].append(Sighting(trace, loss))
    new = {finding: _best_to_report(own) for finding, own in by_finding.items()}
    shown = [_shown_by(old, sightings) for old in inherited]
    groups = [[new.pop(loss.finding)] if loss and loss.finding in new else [] for loss in shown]
    for old, members in zip(inherited, groups, strict=True):
        members += [new.pop(finding) for finding in list(new) if _is_named_by(old, new[finding])]
        if members:
            yield _group(old.finding, members, old.others)
    taken = {old.finding for old in inherited}
    for form in _forms(new):
        yield _group(loss_id(form[0]) if form[0] in taken else form[0], [new[finding] for finding in form])


def _shown_by(old: Inherited, sightings: Iterable[Sighting]) -> Loss | None:
    """The loss that its replay ends in, or else one that has its id."""
    losses = [loss for trace, loss in sightings if trace == old.replay]
    losses = losses or [loss for _, loss in sightings if loss.finding == old.finding]
    return max(losses, key=lambda loss: (loss.finding == old.finding, loss.seq, loss.what in old.title), default=None)


def _is_named_by(old: Inherited, own: Sequence[Sighting]) -> bool:
    """Its title counts only if there is no replay to go by, since two widgets may have one name."""
    if Cause.PROCESS_DEATH.words in old.title and own[0].loss.cause is not Cause.PROCESS_DEATH:
        return False
    return any(
        _lower(loss.what) in old.others or (not old.replay and old.title.startswith(f"{loss.what} ")) for _, loss in own
    )


def _forms(losses: Mapping[str, Sequence[Sighting]]) -> list[list[str]]:
    """Widgets that were lost in one step are parts of one form. A widget is the same in every language."""
    forms: list[tuple[set[object], list[str]]] = []
    for finding, own in losses.items():
        ties: set[object] = {tie for trace, loss in own for tie in ((trace, loss.seq), (loss.place, loss.cause))}
        joined = [form for form in forms if form[0] & ties]
        forms = [form for form in forms if not form[0] & ties]
        forms.append((ties.union(*(more for more, _ in joined)), [finding, *(m for _, some in joined for m in some)]))
    return [sorted(members, key=lambda finding: (-losses[finding][0].loss.input, finding)) for _, members in forms]


def _group(finding: str, members: Sequence[list[Sighting]], named: Iterable[str] = ()) -> Group:
    first, *rest = (_lower(own[0].loss.what) for own in members)
    return Group(finding, members[0], sorted({*rest, *named} - {first}))


def _best_to_report(own: Sequence[Sighting]) -> list[Sighting]:
    """Lost input, and then the most everyday cause, make the better report."""
    best = min(own, key=lambda sighting: (not sighting.loss.input, sighting.loss.cause)).loss
    return [s for s in own if (s.loss.key, s.loss.cause, s.loss.severity) == (best.key, best.cause, best.severity)]


def _lower(words: str) -> str:
    return words[:1].lower() + words[1:]
