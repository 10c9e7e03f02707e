"""SetDroid's rule I: once a setting is put back, the mutant shows what the control run shows (section 4.1.2).

Departure: the paper asks only whether the next event's widget is there. Here every text and tick is compared.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from droidsweep.execute.executor import Executor
from droidsweep.execute.oracle import Difference, SetAside
from droidsweep.execute.scenario import Move, Scenario
from droidsweep.gui import actions as a
from droidsweep.gui.trace import Trace
from droidsweep.gui.tree import Flag, Tree
from droidsweep.gui.wording import short_name
from droidsweep.screens.mask import TIME
from droidsweep.screens.reader import Reader, Screen
from droidsweep.screens.text import digest, without_numbers
from droidsweep.techniques.contrast.claims import Claim, Contrast, counterpart, difference
from droidsweep.techniques.contrast.run import Run
from droidsweep.techniques.settings.mutants import Mutant

_DATE = re.compile(r"\d\d?([./-])\d\d?\1\d{2,4}")
_REGIONAL = {a.SetLocale.kind, a.SetTimeZone.kind}
_LATER_MS = 61_000
_SPLASH_MS = 6_000  # outlasts a splash screen, whose timer each rebuilding starts again
_STAND_IN = " In their place the usual run changes the font size by 1% each, which only rebuilds the screens."


def contrasts(executor: Executor, read: Reader, mutant: Mutant, delay_ms: int = 0) -> Iterator[Contrast]:
    """The differences on the last screen. There are none unless both runs took the same steps to it."""
    scenarios = mutant.control(delay_ms), mutant.scenario
    if not mutant.settings or not _is_whole(usual := executor.run(scenarios[0]), len(scenarios[0].moves)):
        return
    if not _is_whole(deviant := executor.run(scenarios[1]), len(mutant.lines)):
        return
    causes = tuple(index for index, line in enumerate(mutant.lines) if line.setting)
    if _has_forgotten(deviant, [index for index in causes if mutant.lines[index].kind == a.Tap.kind]):
        return
    kinds = {line.kind for line in mutant.lines}
    runs = Run(usual, read), Run(deviant, read)
    if _aims(runs[0], ()) != _aims(runs[1], causes) or (a.SetLocale.kind in kinds and _types_a_date(deviant)):
        return
    for claim in _claims(runs[0].last, runs[1].last, _has_scrolled(runs[1]), a.SetPermission.kind in kinds):
        contrast = Contrast(*runs, causes, claim)
        if not _is_as_opened(contrast, kinds) and contrast.assertion:
            yield contrast


def _has_scrolled(run: Run) -> bool:
    """A long text scrolls its form, which takes other views out of sight."""
    typing = (index for index, move in enumerate(run.moves) if isinstance(move.action, a.SetText | a.TypeText))
    is_pushed = any(len(run.screens[index + 1].facts) < len(run.screens[index].facts) for index in typing)
    return is_pushed or any(isinstance(move.action, a.Scroll | a.Swipe | a.SelectItem) for move in run.moves)


def _is_as_opened(found: Contrast, kinds: set[str]) -> bool:
    """A dialog that stays open keeps the words that it was opened with, as AndroidX's own do.

    A form keeps its values, which the language or the zone may have chosen: a currency, a unit or a time.
    """
    run = found.deviant
    is_open = run.last.page.window == "popup" and (found.claim.fact or run.screens[found.causes[-1]].page.window)
    if a.SetLocale.kind in kinds and (is_open or _differs_only_in_value(found)):
        return True
    places = zip((found.usual, found.deviant), found.positions, strict=True)
    return bool(kinds & _REGIONAL) and any(at is not None and _is_input(run.last.tree, at) for run, at in places)


def _differs_only_in_value(found: Contrast) -> bool:
    """The two texts differ only in their digits 0 to 9, as the dates of a week do that begins on another day."""
    return len(texts := _texts(found)) == 2 and texts[0] != texts[1] and len(set(map(_form_of, texts))) == 1


def _texts(found: Contrast) -> list[str]:
    places = zip((found.usual, found.deviant), found.positions, strict=True)
    return [run.last.tree[at].text for run, at in places if at is not None]


def _form_of(text: str) -> str:
    return re.sub("[0-9]+", "#", text)


def _is_input(tree: Tree, position: int) -> bool:
    is_chosen = any(tree[at].cls.endswith("Spinner") for at in tree.ancestors(position))
    return is_chosen or tree[position].has(Flag.EDITABLE) or _is_in_picker(tree, position)


def _is_whole(trace: Trace, moves: int) -> bool:
    return len(trace.steps) == moves + 1 and not trace.failures and trace.steps[-1].after.settled


def _has_forgotten(trace: Trace, taps: Sequence[int]) -> bool:
    """A box that holds for one visit is as at first when the run comes back, so the second tap puts nothing back."""
    trees = (trace.steps[index + 1].before or () for index in taps)
    ticks = [[widget.has(Flag.CHECKED) for widget in tree if widget.has(Flag.CHECKABLE)] for tree in trees]
    return len(ticks) == 2 and ticks[0] == ticks[1]


def _types_a_date(trace: Trace) -> bool:
    """Another language may rightly read its day as the month."""
    for step in trace.steps:
        if isinstance(step.action, a.SetText | a.SetNumber) and step.before and step.position is not None:
            is_picked = _is_in_picker(step.before, step.position)
            if is_picked or (isinstance(step.action, a.SetText) and _DATE.fullmatch(step.action.text)):
                return True
    return False


def _is_in_picker(tree: Tree, position: int) -> bool:
    return any("picker" in f"{tree[at].cls}{tree[at].short_id}".lower() for at in (position, *tree.ancestors(position)))


def _aims(run: Run, skipped: Sequence[int]) -> list[object]:
    """Where each step was aimed, in terms that no language changes. Right to left, a swipe may miss a drawer."""
    steps = [step for index, step in enumerate(run.trace.steps[1:]) if index not in skipped]
    targets = (step.action.target for step in steps if isinstance(step.action, a.WidgetAction))
    swipes = (index for index, move in enumerate(run.moves) if isinstance(move.action, a.Swipe))
    ends = ((run.screens[index], run.screens[index + 1]) for index in swipes)
    moved = ((before.tree != after.tree, after.page[:2]) for before, after in ends)
    rows = ((screen, run.position(index)) for index, screen in enumerate(run.screens[:-1]) if index not in skipped)
    named = ((screen.tree, screen.row_of(at)) for screen, at in rows if at is not None and screen.is_data(at))
    items = (tree.names.get(row) or without_numbers(row) for tree, row in named)
    return [*items, *((target.cls, target.resource_id, target.path) for target in targets), *moved]


def _claims(usual: Screen, deviant: Screen, has_scrolled: bool, lacked_a_permission: bool) -> Iterator[Claim]:
    """Without a permission an app may well leave a screen, or add a notice to it."""
    if not usual.is_own or not deviant.is_own:
        return
    if usual.page[:2] != deviant.page[:2]:
        yield from [Claim(None)] * (not lacked_a_permission)
        return
    is_long = any(widget.has(Flag.SCROLLABLE) for screen in (usual, deviant) for widget in screen.tree)
    missing, extra = usual.counts - deviant.counts, deviant.counts - usual.counts
    claims = [Claim(fact) for fact in missing] + [Claim(fact, False) for fact in extra if not lacked_a_permission]
    for claim in claims:
        assert claim.fact is not None
        other = counterpart(claim.fact, *((usual, deviant) if claim.shown else (deviant, usual)))
        is_switched = other is not None and other.words == claim.fact.words
        has_words = bool(claim.fact.words) and TIME not in claim.fact.words + (other.words if other else "")
        is_there = claim.fact.words in {fact.words for fact in (extra if claim.shown else missing)}
        # A list that was scrolled may stand a little further on, and one with taller rows shows fewer.
        may_be_out_of_sight = is_long and (has_scrolled or (not (missing and extra) and usual.data and deviant.data))
        if is_switched or (has_words and not is_there and not may_be_out_of_sight):
            yield claim


def finding_of(mutant: Mutant, contrast: Contrast) -> str:
    """A screen that keeps one thing of a setting mostly keeps more, so all of that is one finding."""
    kinds = sorted({line.kind for line in mutant.lines if line.setting})
    switches = [line.setting for line in mutant.lines if line.setting and kinds == [a.Tap.kind]]
    return digest("settings", kinds, switches[:1] or contrast.usual.last.activity)


def title_of(mutant: Mutant, contrast: Contrast) -> str:
    where, what = (
        short_name(contrast.usual.last.activity),
        difference(contrast.claim, contrast.usual.last, contrast.deviant.last),
    )
    outcome = where + what.removeprefix("it") if what.startswith("it ") else f"{what} in {where}"
    return f"With {' and '.join(mutant.settings)} changed and put back, {outcome}"


@dataclass(frozen=True, kw_only=True)
class Leftover(Difference):
    what: tuple[object, ...]  # the settings, and the wrong and the right words without their numbers

    def is_same_bug(self, other: Difference) -> bool:
        """One kept value or format may show on many screens."""
        return super().is_same_bug(other) or (isinstance(other, Leftover) and self.what == other.what != ())


def _what(mutant: Mutant, found: Contrast) -> tuple[object, ...]:
    texts = list(map(_form_of, _texts(found)))
    return (*mutant.settings, *texts) if len(set(texts)) == 2 else ()


class SettingsComparison:
    def __init__(self, executor: Executor, read: Reader, mutant: Mutant) -> None:
        self._executor, self._read, self._mutant = executor, read, mutant
        self._claim: Claim | None = None

    def repeats(self, other: Difference) -> bool:
        return False  # only shortening tells which setting it is

    def start(self) -> list[range]:
        """A value that follows the clock differs in a control run that starts later, too."""
        later = {contrast.claim for contrast in contrasts(self._executor, self._read, self._mutant, _LATER_MS)}
        found = (contrast.claim for contrast in contrasts(self._executor, self._read, self._mutant))
        if (claim := next((claim for claim in found if claim in later), None)) is None:
            raise SetAside("the difference did not show again, or follows the clock")
        self._claim = claim
        return [range(part, part + 1) for part in dict.fromkeys(line.part for line in self._mutant.lines)]

    def shows(self, kept: Sequence[range]) -> bool:
        return self._contrast(self._mutant.only(kept)) is not None

    def _contrast(self, mutant: Mutant) -> Contrast | None:
        return next((c for c in contrasts(self._executor, self._read, mutant) if c.claim == self._claim), None)

    def _is_stored(self, found: Contrast) -> bool:
        """Some of the wrong words are on the way to that screen after a restart too, unlike in the control run."""
        usual = found.usual
        way = [a.Stop(), a.Launch(), *(usual.trace.steps[index + 1].action for index in usual.without(usual.loops))]

        def words_after_restart(run: Run) -> set[str]:
            actions = (*(step.action for step in run.trace.steps[1:]), *way)
            steps = self._executor.run(Scenario(list(map(Move, actions)), if_missing="skip")).steps
            return {fact.words for step in steps[len(run) + 2 :] for fact in self._read(step.after).counts}

        kept = {fact.words for fact in found.deviant.last.counts - usual.last.counts} & words_after_restart(
            found.deviant
        )
        return bool(kept and kept - words_after_restart(usual))

    def evidence(self, kept: Sequence[range]) -> Difference:
        mutant = self._mutant.only(kept)
        if (found := self._contrast(mutant)) is None:
            raise SetAside("the difference did not show again")
        if self._contrast(mutant.with_pause(_SPLASH_MS)) is None:
            raise SetAside("it goes right after a moment's pause")
        kinds = {line.kind for line in mutant.lines}
        if kinds & _REGIONAL and self._is_stored(found):
            raise SetAside("the app stored that under the other setting, as it outlasts a restart")
        usual_position, position = found.positions
        is_reworded = found.claim.fact is not None and None not in found.positions
        has_stand_in = any(isinstance(move.action, a.SetFontScale) for move in mutant.control().moves)
        return Leftover(
            what=_what(mutant, found),
            trace=found.deviant.trace,
            title=title_of(mutant, found),
            kind="functional",
            severity="minor"
            if (a.SetLocale.kind in kinds and is_reworded) or a.SetPermission.kind in kinds
            else "major",
            explanation=found.explanation + _STAND_IN * has_stand_in,
            assertion=found.assertion or "",
            position=position,
            finding=finding_of(mutant, found),
            scenario=mutant.scenario,
            control=found.usual.trace,
            control_scenario=mutant.control(),
            control_position=usual_position,
            causes=tuple(index + 1 for index in found.causes),
        )
