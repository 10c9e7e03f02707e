"""Joins the losses that one mend would probably cure, so that a careless app gets a few findings and not dozens."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from droidsweep.appdoctor.data_loss import Loss

_MOST_NAMED = 8


class Sighting(NamedTuple):
    trace: str
    loss: Loss


class Group(NamedTuple):
    sightings: list[Sighting]  # of the one widget that stands for all
    others: list[str]  # what else is lost

    @property
    def title(self) -> str:
        return self.sightings[0].loss.title + (f", and {len(self.others)} more like it" if self.others else "")

    @property
    def remark(self) -> str:
        if not self.others:
            return ""
        named = [what[0].lower() + what[1:] for what in self.others[:_MOST_NAMED]]
        more = f"; and {len(self.others) - len(named)} more" if len(named) < len(self.others) else ""
        return f"Lost too, but not replayed: {'; '.join(named)}{more}."


def grouped(sightings: Iterable[Sighting], known: Collection[str] = ()) -> Iterator[Group]:
    """A key that is `known` from earlier sweeps stands for its group, which would otherwise seem new."""
    by_key: defaultdict[str, list[Sighting]] = defaultdict(list)
    for sighting in sightings:
        by_key[sighting.loss.key].append(sighting)
    groups: list[tuple[set[object], list[list[Sighting]]]] = []
    for own in map(_most_telling, by_key.values()):
        # Widgets that were lost in one step are parts of one form.
        ties: set[object] = {(trace, loss.seq) for trace, loss in own}
        ties.add((max(own, key=lambda sighting: sighting.loss.worth).loss.kin, own[0].loss.cause))
        joined = [group for group in groups if group[0] & ties]
        groups = [group for group in groups if not group[0] & ties]
        groups.append((ties.union(*(more for more, _ in joined)), [own, *(m for _, some in joined for m in some)]))
    for _, members in groups:
        first, *rest = sorted(members, key=lambda own: _rank(own, known))
        yield Group(first, sorted({own[0].loss.what for own in rest} - {first[0].loss.what}))


def _most_telling(own: list[Sighting]) -> list[Sighting]:
    """What is lost to a rotation is lost to a process death too. The everyday cause makes the better report."""
    mildest = min(loss.cause for _, loss in own)
    return [sighting for sighting in own if sighting.loss.cause == mildest]


def _rank(own: list[Sighting], known: Collection[str]) -> tuple[bool, int, int, str]:
    key = own[0].loss.key
    return key not in known, -max(loss.worth for _, loss in own), min(loss.seq for _, loss in own), key
