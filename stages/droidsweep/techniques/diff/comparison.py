"""The oracle of `diff` and `upgrade`: runs some moves on both builds, and says whether one change still shows."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from droidsweep.execute import slicing
from droidsweep.execute.executor import Executor
from droidsweep.execute.oracle import CHANGED, Difference, SetAside, WidgetChange
from droidsweep.execute.scenario import Move, Scenario, alternate_rotations, in_form, moves_of
from droidsweep.gui.actions import DoubleTap, Fidelity, Tap, Upgrade
from droidsweep.gui.trace import Trace
from droidsweep.screens.text import TYPED, digest, is_typed
from droidsweep.techniques.diff.changed_code import ChangedCode
from droidsweep.techniques.diff.changes import Builds, Change, What
from droidsweep.techniques.diff.evidence import assertion_of, explanation_of, title_of
from droidsweep.techniques.diff.following import follow
from droidsweep.techniques.diff.matching import shown
from droidsweep.techniques.diff.pairs import Pair, Sighting, sightings
from droidsweep.techniques.diff.upgrade import RESTART

_MOST_GUESSES = 4
_UPGRADE = Move(Upgrade())
_STATIC = (What.WORDING, What.LAYOUT)  # no earlier difference can bring these about


@dataclass(frozen=True, kw_only=True)
class BuildChange(Difference):
    marks: frozenset[str]  # two findings that share one have the same cause

    def is_same_bug(self, other: Difference) -> bool:
        return isinstance(other, BuildChange) and not self.marks.isdisjoint(other.marks)


class Trials:
    """Runs moves on both builds, each list of moves once."""

    def __init__(self, executor: Executor, builds: Builds, code: ChangedCode) -> None:
        self.builds, self.code = builds, code
        self.varying: set[tuple[str, str]] = set()  # the activity and id of widgets that differ on one build too
        self.explained: dict[str, str] = {}  # the marks of the findings so far, each with that finding's first key
        self._executor = executor
        self._pairs: dict[tuple[object, ...], Pair] = {}

    def pair(self, moves: Sequence[Move], *, old_leads: bool, could_show: Callable[[Trace], bool]) -> Pair | None:
        """The other build is spared if the leader's run could not show the change."""
        session, restart = self._executor.session, None
        moves = list(alternate_rotations(in_form(map(_plain, moves), session.device.profile, Fidelity.FAITHFUL)))
        cut = moves.index(_UPGRADE) if _UPGRADE in moves else None
        led = moves if cut is None else [*moves[:cut], *RESTART, *moves[cut + 1 :]]
        leader = self._executor.run(Scenario(led, "skip", on_old_build=old_leads))
        if cut is not None:
            first = len(self._executor.run(Scenario(moves[:cut], "skip", on_old_build=True)).steps)
            restart = range(first, first + len(RESTART))
        if not could_show(leader) or (restart and restart.stop > len(leader.steps)):
            return None
        if (key := (old_leads, restart, *moves_of(leader))) not in self._pairs:
            on_old_build = bool(restart) or not old_leads
            self._pairs[key] = follow(session, self.builds, leader, on_old_build=on_old_build, restart=restart)
        return self._pairs[key]

    def on_new_build_alone(self, pair: Pair) -> Pair:
        return follow(self._executor.session, self.builds, pair.old, on_old_build=False)

    def control(self, old: Trace) -> Pair:
        """The old build against itself, with other random numbers and, on a real device, at another time."""
        session = self._executor.session
        usual, session.env = session.env, replace(session.env, seed=session.env.seed + 1)
        try:
            return follow(session, self.same_builds, old, on_old_build=True)
        finally:
            session.env = usual

    @property
    def same_builds(self) -> Builds:
        return Builds(self.builds.old, self.builds.old)


class ChangeComparison:
    """`keys` are the changes that one step of `seen` showed. The first must go on showing."""

    def __init__(self, trials: Trials, seen: Pair, keys: Sequence[str]) -> None:
        self._trials, self._seen, self._keys = trials, seen, keys
        self._is_upgrade = seen.upgrade_seq is not None
        self._moves: list[Move] = []
        if (sighting := self._sighting_in(seen)) is None:
            raise SetAside("the stored runs do not show it")
        self._first = next(change for change in sighting.changes if change.key == keys[0])
        self._place = seen.leader.steps[sighting.old_seq if seen.old_leads else sighting.new_seq].after

    def start(self) -> list[range]:
        if (self._first.activity, self._first.widget) in self._trials.varying:
            raise SetAside("its widget varies between two runs of one build")
        seen = self._sighting_in(self._seen)
        marks = self._marks(self._seen, seen._replace(changes=[self._first])) if seen else ()
        if any(self._trials.explained.get(mark, self._keys[0]) != self._keys[0] for mark in marks):
            raise SetAside("it has the cause of an earlier finding")
        for moves in self._guesses():
            if (pair := self._run(moves)) and (sighting := self._sighting_in(pair)):
                self._moves = _moves_to(pair, sighting)
                return [range(index, index + 1) for index in range(len(self._moves))]
        raise SetAside("it did not show again")

    def shows(self, kept: Sequence[range]) -> bool:
        return bool((pair := self._run([self._moves[part.start] for part in kept])) and self._sighting_in(pair))

    def evidence(self, kept: Sequence[range]) -> BuildChange:
        pair = self._run([self._moves[part.start] for part in kept])
        if not pair or not (found := self._sighting_in(pair)):
            raise SetAside("it did not show again")
        found = found._replace(changes=[change for change in found.changes if change.key in self._keys])
        earlier = [other for other in sightings(self._trials.builds, pair) if other.new_seq < found.new_seq]
        *earlier, found = self._steady(pair, [*earlier, found])
        if not found.changes:
            raise SetAside("it varies between two runs of one build")
        if self._is_upgrade and self._sighting_in(self._trials.on_new_build_alone(pair)):
            raise SetAside("the new build does the same with data of its own")
        return self._difference(pair, self._first_cause(pair, earlier, found))

    def _guesses(self) -> Iterator[list[Move]]:
        """The shortest first, and last all the steps as they were."""
        found = self._sighting_in(self._seen)
        assert found is not None
        whole = _moves_to(self._seen, found)
        if self._is_upgrade:
            yield [_UPGRADE]
        else:
            trace = self._seen.leader.until(found.old_seq if self._seen.old_leads else found.new_seq)
            shorter = [guess for guess in slicing.guesses([trace]) if len(guess) < len(whole)] if whole else []
            yield from shorter[:: max(1, -(-len(shorter) // _MOST_GUESSES))]
        yield whole

    def _run(self, moves: Sequence[Move]) -> Pair | None:
        if self._is_upgrade and _UPGRADE not in moves:
            return None
        return self._trials.pair(moves, old_leads=self._seen.old_leads, could_show=self._could_show)

    def _could_show(self, leader: Trace) -> bool:
        """It comes to the page of the sighting, and to the widget if this build is the one that has it."""
        wanted, first = shown(self._place), self._first
        position = first.old_position if self._seen.old_leads else first.new_position
        has_widget = position is not None and first.widget != "toast"
        return any(
            (screen.activity, screen.window) == (wanted.activity, wanted.window)
            and (not has_widget or any(first.widget in (item.id, item.cls) for item in screen.items))
            for screen in (shown(step.after) for step in leader.steps)
        )

    def _sighting_in(self, pair: Pair) -> Sighting | None:
        found = sightings(self._trials.builds, pair)
        return next((each for each in found if any(change.key == self._keys[0] for change in each.changes)), None)

    def _steady(self, pair: Pair, found: Sequence[Sighting]) -> list[Sighting]:
        """Without the changes to widgets that the control run shows otherwise too."""
        control = self._trials.control(pair.old.until(found[-1].old_seq))
        reached = {old_seq for old_seq, _ in control.aligned}
        noise = [change for each in sightings(self._trials.same_builds, control) for change in each.changes]
        names = {(change.activity, change.widget) for change in noise if not change.what.is_page}
        self._trials.varying |= {name for name in names if any(name[1] in shown(s.after).ids for s in pair.old.steps)}
        keys = {change.key.partition(" ")[2] for change in noise}

        def is_steady(change: Change) -> bool:
            is_named = (change.activity, change.widget) in self._trials.varying
            is_beside_noise = change.what.is_major and (change.activity, change.widget) in names
            return not (is_named or is_beside_noise or change.key.partition(" ")[2] in keys)

        return [s._replace(changes=list(filter(is_steady, s.changes)) if s.old_seq in reached else []) for s in found]

    def _first_cause(self, pair: Pair, earlier: Sequence[Sighting], found: Sighting) -> Sighting:
        """An earlier difference that the steps cannot do without is the finding, unless more changed code ran since."""
        code = self._trials.code
        for other in earlier if found.changes[0].what not in _STATIC else ():
            causes = [change for change in other.changes if change.what.is_major and change.what is not What.CONTROL]
            has_own_cause = code.entered(pair.new.steps[other.new_seq + 1 : found.new_seq + 1])
            if causes and not has_own_cause and (other.new_seq or code.methods):
                return other._replace(changes=causes)
        if found.is_after_gap and found.changes[0].what not in _STATIC:
            raise SetAside("its steps use a widget that only one build has")
        return found

    def _marks(self, pair: Pair, found: Sighting) -> set[str]:
        """What two findings with one cause have in common: the widget, the value, or the changed code."""
        code, first, steps = self._trials.code, found.changes[0], pair.new.steps[: found.new_seq + 1]
        marks = {f"{self._is_upgrade} {change.key}" for change in found.changes}
        if first.old and first.new and first.what is What.VALUE:
            marks.add(f"{first.old} → {first.new}")
        if first.what.is_page and first.widget:
            marks.add(f"{self._is_upgrade} {steps[-2].after.activity} {steps[-1].action.kind} {first.widget}")
        methods = code.entered(steps)
        if len(methods) == 1 and methods[0].edits == 1 and (first.what.is_major or code.is_all_known):
            marks.add(methods[0].name)
        if pair.upgrade_seq is not None and (at_launch := code.entered([pair.new.steps[pair.upgrade_seq]])):
            marks.add(f"migration {sorted({method.name for method in at_launch})}")
        return marks

    def _difference(self, pair: Pair, found: Sighting) -> BuildChange:
        old, new, changes = pair.old.until(found.old_seq), pair.new.until(found.new_seq), found.changes
        screens, first = (shown(old.steps[-1].after), shown(new.steps[-1].after)), changes[0]
        marks, assertion = self._marks(pair, found), assertion_of(changes, *screens)
        if assertion:
            self._trials.explained = dict.fromkeys(marks, self._keys[0]) | self._trials.explained
        return BuildChange(
            trace=new,
            title=title_of(changes, new.steps, screens[1]),
            kind="data-loss" if self._is_upgrade else CHANGED,
            verdict="verified" if self._is_upgrade else "suspect",
            severity="major" if first.what.is_major else "minor",
            explanation=explanation_of(self._trials.builds.old.version, self._trials.code.entered(new.steps)),
            assertion=assertion or "",
            position=_on(new, first.new_position),
            finding=finding_id(pair, found),
            scenario=Scenario(moves_of(new)),
            control=old,
            control_scenario=Scenario(moves_of(old), on_old_build=True),
            control_position=_on(old, first.old_position),
            causes=tuple(filter(None, [pair.upgrade_seq])),
            changes=tuple(WidgetChange(c.activity, c.widget, c.old, c.new) for c in changes),
            marks=frozenset(marks),
        )


def finding_id(pair: Pair, found: Sighting) -> str:
    """It covers the old and the new value, so that accepting one change does not accept the next one there."""
    trees = shown(pair.old.steps[found.old_seq].after).tree, shown(pair.new.steps[found.new_seq].after).tree
    parts = {
        (change.key, *(TYPED if is_typed(tree, text) else text for tree, text in zip(trees, change[4:6], strict=True)))
        for change in found.changes
    }
    return digest("diff" if pair.upgrade_seq is None else "upgrade", sorted(parts))


def _moves_to(pair: Pair, found: Sighting) -> list[Move]:
    """The leader's, with an upgrade in place of the restart that stood for it."""
    moves = moves_of(pair.leader.until(found.old_seq if pair.old_leads else found.new_seq))
    if pair.upgrade_seq is None:
        return moves
    launch = next(old_seq for old_seq, new_seq in pair.aligned if new_seq == pair.upgrade_seq)
    return [*moves[: launch - len(RESTART)], _UPGRADE, *moves[launch:]]


def _plain(move: Move) -> Move:
    """A tap that does not wait shows a screen that depends on the build's speed."""
    return Move(Tap(move.action.target)) if isinstance(move.action, Tap | DoubleTap) else move


def _on(trace: Trace, position: int | None) -> int | None:
    """A toast is in no tree."""
    return position if position is not None and position < len(trace.steps[-1].after.tree or ()) else None
