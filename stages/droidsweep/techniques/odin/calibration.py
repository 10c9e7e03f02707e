"""Calibration (3.2, algorithm 1): random walks on the model lead more inputs to the states that have fewest."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import dropwhile
from random import Random

from droidsweep.gui import actions as a
from droidsweep.gui.graph import shortest_paths
from droidsweep.gui.trace import EndReason
from droidsweep.screens.inputs import Style
from droidsweep.techniques.contrast.run import Run
from droidsweep.techniques.contrast.walker import Walker
from droidsweep.techniques.odin.model import LONGEST_INPUT, STYLE, Model, Word, layout_in, layout_of, word_of

_DETOURS = 4  # moves beyond the shortest way
_REPEATABLE = tuple(
    f"{kind} "
    for kind in (a.Tap.kind, a.LongTap.kind, a.SetText.kind, a.Scroll.kind, a.MoveSeekBar.kind, a.SetNumber.kind)
)
_KEYS = ("press-key back", "press-key menu", "press-key enter", "swipe right", a.Launch.kind)


def random_walk(model: Model, target: str, rng: Random) -> list[tuple[str, str]] | None:
    """Events, each with the state that it should reach. Each next state is as likely as any other.

    Departure: the paper backtracks from a walk that grows too long. This one knows how far the target is, never goes
    where it cannot get there in time, and takes few detours, since a long input seldom replays.
    """
    distances = _distances(model, target)
    if model.start is None or distances.get(model.start, LONGEST_INPUT + 1) > LONGEST_INPUT:
        return None
    state, left = model.start, min(LONGEST_INPUT, distances[model.start] + rng.randint(0, _DETOURS))
    walk: list[tuple[str, str]] = []
    while True:
        events: dict[str, list[str]] = {}
        for event, successor in model.edges[state].items():
            if _can_repeat(event) and distances.get(successor, left) < left:
                events.setdefault(successor, []).append(event)
        if state == target and rng.randrange(len(events) + 1) == 0:
            return walk
        state, left = rng.choice(list(events)), left - 1
        walk.append((rng.choice(events[state]), state))


def _can_repeat(event: str) -> bool:
    return event.startswith(_REPEATABLE) or event in _KEYS


def _distances(model: Model, target: str) -> dict[str, int]:
    def backward(state: str) -> Iterator[tuple[None, str]]:
        for source in model.entering[state]:
            if any(other == state and _can_repeat(event) for event, other in model.edges[source].items()):
                yield None, source

    return {state: len(path) for state, path in shortest_paths([target], backward)}


def calibrate(walker: Walker, model: Model, given: Iterable[Word], most: int) -> Iterator[tuple[Word, bool]]:
    """Each new input, and whether it reached its target. It ends after `most` that did, or with the budget."""
    session, reached = walker.session, model.inputs_per_state(given)
    missed: Counter[str] = Counter()  # so that a state which cannot be reached does not take every turn
    while most > 0 and reached and not session.meter.exhausted:
        target = min(reached, key=lambda state: (reached[state] + missed[state], walker.rng.random()))
        if (walk := random_walk(model, target, walker.rng)) is None:
            del reached[target]
            continue
        session.begin()
        is_hit = all(_take(walker, event, state) for event, state in walk)
        word = word_of(Run(session.finish(EndReason.DONE if is_hit else EndReason.DIVERGED), walker.read))
        yield word, is_hit
        most -= is_hit
        missed[target] += not is_hit
        reached.update(set(model.path(word)) & reached.keys())


def replay(walker: Walker, word: Word) -> None:
    """From the screen that the walker is on, as far as it can be followed."""
    steps = zip(word.layouts, word.events, word.layouts[1:], strict=False)
    for _, event, layout in dropwhile(lambda step: step[0] != layout_of(walker.screen), steps):
        if not _take(walker, event, layout):
            break


def _take(walker: Walker, event: str, state: str) -> bool:
    name, _, style = event.partition(STYLE)
    is_done = walker.is_alive() if name == a.Launch.kind else walker.do(name, Style(style or Style.VALID))
    return is_done and layout_of(walker.screen) == layout_in(state)
