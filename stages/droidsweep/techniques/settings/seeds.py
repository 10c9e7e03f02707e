"""Chooses seed tests from stored traces, and makes their mutants.

Departure: SetDroid's seeds are random (section 4.2). These are short ways to each screen, form and switch.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import product, zip_longest
from operator import itemgetter
from typing import Literal, NamedTuple

from droidsweep.execute.executor import Executor
from droidsweep.execute.scenario import Move, Scenario
from droidsweep.execute.ways import Way, Ways, is_plain
from droidsweep.flows.permissions import GROUPS
from droidsweep.gui import actions as a
from droidsweep.gui.trace import Step, Trace
from droidsweep.gui.tree import Flag
from droidsweep.gui.wording import quoted
from droidsweep.screens.options import supports
from droidsweep.screens.reader import Reader
from droidsweep.screens.text import digest
from droidsweep.techniques.settings import mutants
from droidsweep.techniques.settings.mutants import Mutant

Goal = Literal["screen", "entry", "switch"]  # the last step shows a screen, submits a form, or switches a preference

_GOALS: tuple[Goal, ...] = ("screen", "entry", "switch")
_MOST_SIGHTINGS = 50
_RUNTIME_PERMISSIONS_API = 23


class Seed(NamedTuple):
    goal: Goal
    key: str
    ways: Sequence[Way]

    def is_reached(self, read: Reader, run: Trace) -> bool:
        return _key(self.goal, run.steps, len(run.steps) - 1, read) == self.key


def _key(goal: Goal, steps: Sequence[Step], seq: int, read: Reader) -> str | None:
    """Names what that step has reached, if it is such a goal."""
    step, screen = steps[seq], read(steps[seq].after)
    if not screen.is_own or (seq and not is_plain(step)):
        return None
    if goal == "screen":
        return None if screen.is_menu else screen.place
    if not isinstance(step.action, a.Tap):
        return None
    if goal == "entry":
        return digest(read(steps[seq - 1].after).place) if step.kept_input else None
    is_preference = screen.is_settings and not screen.page.window and read(steps[seq - 1].after).page == screen.page
    return digest(screen.activity, step.action.target.label) if is_preference and _has_switched(step) else None


def _has_switched(step: Step) -> bool:
    """Radio buttons do not count, nor others that uncheck a neighbour, as a second tap does not put them back."""
    before, after, position = step.before, step.after.tree, step.position
    if before is None or after is None or position is None or len(after) <= before.subtree(position)[-1]:
        return False
    boxes = [at for at in before.subtree(position) if before[at].has(Flag.CHECKABLE) and "Radio" not in before[at].cls]
    pairs = enumerate(zip(before, after, strict=False))
    switched = {at for at, (old, new) in pairs if old.cls == new.cls and (old.flags ^ new.flags) & Flag.CHECKED}
    return bool(switched) and switched <= set(boxes)


def seeds_in(traces: Sequence[Trace], read: Reader) -> list[Seed]:
    """The three goals take turns, each with the nearest first. Every activity comes before any has a second screen."""
    sightings: dict[tuple[Goal, str], list[tuple[Trace, int]]] = {}
    for trace in traces:
        for seq, goal in product(range(len(trace.steps)), _GOALS):
            if key := _key(goal, trace.steps, seq, read):
                sightings.setdefault((goal, key), []).append((trace, seq))
    ways = Ways(traces)
    seeds = [Seed(*name, found) for name, places in sightings.items() if (found := ways.to(places[:_MOST_SIGHTINGS]))]
    queues: dict[Goal, list[tuple[int, Seed]]] = {goal: [] for goal in _GOALS}
    turns = Counter[object]()
    for seed in sorted(seeds, key=lambda seed: len(seed.ways[0])):
        trace, seq = sightings[seed.goal, seed.key][0]
        turns[place := (seed.goal, trace.steps[seq].after.activity)] += 1
        queues[seed.goal].append((turns[place], seed))
    ordered = (sorted(queue, key=itemgetter(0)) for queue in queues.values())
    return [entry[1] for turn in zip_longest(*ordered) for entry in turn if entry]


def mutants_of(executor: Executor, read: Reader, goal: Goal, way: Trace, locales: Sequence[str]) -> Iterator[Mutant]:
    """Those that the device can run."""
    profile = executor.session.device.profile
    for mutant in _mutants(executor, read, goal, way, locales if supports(profile, a.SetLocale.kind) else ()):
        if all(supports(profile, line.kind) for line in mutant.lines):
            yield mutant


def _mutants(executor: Executor, read: Reader, goal: Goal, way: Trace, locales: Sequence[str]) -> Iterator[Mutant]:
    session, seed = executor.session, [step.action for step in way.steps[1:]]
    phone, pages = session.env.phone, [read(step.after).page for step in way.steps]
    if goal == "switch":
        toggle = seed[-1]
        assert isinstance(toggle, a.Tap)
        for seq in [seq for seq, page in enumerate(pages) if not page.window and page != pages[-1]][-1:]:
            yield mutants.of_a_preference(phone, seed[:-1], toggle, quoted(toggle.target.label), seed[seq:-1])
        return
    # A dialog that greets the user seldom comes back, so it is closed first.
    greeted = next((seq for seq, page in enumerate(pages) if not page.window), 0)
    languages = [locale for locale in locales if locale != phone.locale]
    for turn in range(max(2, len(languages))):
        yield mutants.of_the_phone(phone, seed[:greeted], seed[greeted:], "".join(languages[turn : turn + 1]), turn)
    if session.device.profile.online and any(step.after.requests for step in way.steps):
        yield mutants.of_the_network(phone, seed)
    asks = session.env.permissions == "grant" and session.app.target_sdk >= _RUNTIME_PERMISSIONS_API
    is_new_activity = goal == "screen" and pages[-1].activity not in (page.activity for page in pages[greeted:-1])
    for group in mutants.permission_groups(session.app.permissions, GROUPS) if asks and is_new_activity else ():
        revoked = [*seed, *(a.SetPermission(name, False) for name in group)]
        run = executor.run(Scenario(list(map(Move, revoked))))
        if not run.failures and (tree := run.steps[-1].after.tree):
            buttons = (at for at, w in enumerate(tree) if tree.foreign and w.short_id.startswith("permission_allow"))
            yield mutants.of_a_permission(
                phone, seed, group, next((a.Tap(a.Target.of(tree, at)) for at in buttons), None)
            )
