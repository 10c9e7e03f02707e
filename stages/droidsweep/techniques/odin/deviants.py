"""Turns anomalies into reports: what exactly differs, whether the screen before explains it, and which are one."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple, Self

from droidsweep.screens.text import TYPED
from droidsweep.techniques.contrast.claims import Claim
from droidsweep.techniques.contrast.run import Run
from droidsweep.techniques.odin.behaviours import (
    SUBJECT,
    Behaviour,
    Outcome,
    Rule,
    Rules,
    Token,
    abstract,
    fingerprint,
    outcome_of,
)
from droidsweep.techniques.odin.clustering import Cluster, Clustering
from droidsweep.techniques.odin.samples import Group

_APART = 0.35  # the cosine distance from which two reports have different causes


class Deviation(IntEnum):
    """How a behaviour differs from the usual ones, the likeliest bug first."""

    WRONG_PLACE = 0  # from the same screen it leads to another page or item, or does nothing
    WRONG_CONTENT = 1  # from the same screen it shows something else
    EXPLAINED = 2  # the screen before is unlike those of the usual behaviours


class Mark(NamedTuple):
    """A part of the fingerprint that the usual behaviours have and the deviant lacks, or the other way round."""

    token: Token
    is_usual: bool
    rules: Rules

    def deviates(self, run: Run) -> bool:
        """Whether its last move shows the deviation."""
        return (self.token in fingerprint(outcome_of(run, len(run) - 1), self.rules)) != self.is_usual

    def claim(self, usual: Run, deviant: Run) -> Claim | None:
        if self.token[0] == "page" or usual.last.page[:2] != deviant.last.page[:2]:
            return Claim(None) if usual.last.page != deviant.last.page else None
        verb, *label = self.token
        run = usual if self.is_usual else deviant
        _, after, before, subject = outcome_of(run, len(run) - 1)
        screen = before if verb == "drops" else after
        rules = self.rules if verb == "shows" else self.rules | {Rule.NUMBERS}
        facts = (fact for fact in screen.counts if abstract(screen, fact, rules, subject) == tuple(label[:6]))
        claims = (Claim(fact, self.is_usual != (verb == "drops")) for fact in facts)
        return next((claim for claim in claims if claim.holds(usual.last, deviant.last)), None)

    def to_json(self) -> str:
        return json.dumps([self.token, self.is_usual, sorted(self.rules)])

    @classmethod
    def from_json(cls, text: str) -> Self:
        token, is_usual, rules = json.loads(text)
        return cls(tuple(token), is_usual, frozenset(map(Rule, rules)))


@dataclass(frozen=True)
class Deviant:
    group: Group
    behaviour: Behaviour
    usual: Behaviour
    mark: Mark
    deviation: Deviation
    size: int
    usual_size: int

    @property
    def urgency(self) -> tuple[float, ...]:
        """A sort key. A difference in data ranks lower the more moves changed data before it."""
        outcome, token = self.behaviour.outcome, self.mark.token
        is_data = token[1:3] in {fact.slot for fact in outcome.after.data | outcome.base.data} or TYPED in token
        is_data |= token[0] == "shows"  # and so does all that a page opens with
        doubt = min(self.behaviour.changes, 2) * (1 if is_data and self.deviation is not Deviation.WRONG_PLACE else 0.2)
        return self.deviation is Deviation.EXPLAINED, self.deviation / 2 + doubt, self.behaviour.move


def deviants_of(group: Group, clustering: Clustering) -> Iterator[Deviant]:
    if not clustering.deviant:
        return
    usual = [behaviour for members in clustering.usual for behaviour in members]
    prints = [fingerprint(members[0].outcome, clustering.rules) for members in clustering.usual]
    by_start = {_start(behaviour.outcome): behaviour for behaviour in sorted(usual, key=lambda b: -b.move)}
    for members in clustering.deviant:
        own = fingerprint(members[0].outcome, clustering.rules)
        marks = [Mark(token, True, clustering.rules) for token in frozenset.intersection(*prints) - own]
        marks += [Mark(token, False, clustering.rules) for token in own.difference(*prints)]
        if not marks:
            continue
        mark = min(
            marks, key=lambda m: (m.token[0] != "page", SUBJECT not in "".join(m.token), not m.is_usual, m.token)
        )
        behaviour = _clearest(members, set(by_start))
        twin = by_start.get(_start(behaviour.outcome))
        if twin and _closes_to_another_page(twin.outcome, behaviour.outcome):
            twin = None
        is_wrong_place = mark.is_usual and (mark.token[0] == "page" or SUBJECT in "".join(mark.token) or len(own) == 1)
        deviation = (
            Deviation.EXPLAINED
            if twin is None
            else Deviation.WRONG_PLACE
            if is_wrong_place
            else Deviation.WRONG_CONTENT
        )
        yield Deviant(group, behaviour, twin or usual[0], mark, deviation, len(members), len(usual))


def _closes_to_another_page(one: Outcome, other: Outcome) -> bool:
    """Both close their page, and they were opened from different pages."""
    return one.base is not one.before and other.base is not other.before and one.base.page != other.base.page


def _clearest(members: Cluster, usual_starts: set[frozenset[object]]) -> Behaviour:
    return min(members, key=lambda b: (_start(b.outcome) not in usual_starts, b.changes, b.move, b.trace))


def _start(outcome: Outcome) -> frozenset[object]:
    """The screen before, without its numbers, its other items and the name of the one that the event is about."""
    before, subject = outcome.before, outcome.subject
    facts = (fact for fact in before.counts if fact not in before.data or fact.row == subject)
    return frozenset(abstract(before, fact, frozenset({Rule.NUMBERS}), subject) for fact in facts)


def grouped(deviants: Sequence[Deviant]) -> list[list[Deviant]]:
    """Those of one cause, across states and events, the most urgent group and member first.

    They are told by what differs, and less by where. One that is explained never hides one that is not.
    """
    if len(deviants) < 2:
        return [[deviant] for deviant in deviants]
    from sklearn.cluster import DBSCAN
    from sklearn.feature_extraction import DictVectorizer

    vectors = DictVectorizer().fit_transform([_features(deviant) for deviant in deviants])
    labels = DBSCAN(eps=_APART, min_samples=1, metric="cosine").fit_predict(vectors)
    groups: dict[int, list[Deviant]] = {}
    for label, deviant in sorted(zip(labels, deviants, strict=True), key=lambda pair: pair[1].urgency):
        groups.setdefault(label, []).append(deviant)
    return list(groups.values())


def _features(deviant: Deviant) -> Counter[str]:
    token, group, after = deviant.mark.token, deviant.group, deviant.behaviour.outcome.after
    # A widget with no id is named by its words.
    widget = token[1:3] if token[2] else token[1:5]
    what = f"{widget} {deviant.mark.is_usual}" if token[0] != "page" else f"{token[1:3]} {after.page[:2]}"
    return Counter({f"what {what}": 3, f"then {after.activity}": 1, f"event {group.event}": 1, f"at {group.place}": 1})
