"""The oracle of `diff` and `upgrade`: runs some moves on both builds, and says whether one change still shows."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import product

from droidsweep.execute import slicing
from droidsweep.execute.executor import Executor
from droidsweep.execute.oracle import CHANGED, Difference, SetAside, WidgetChange
from droidsweep.execute.scenario import Move, Scenario, alternate_rotations, in_form, moves_of
from droidsweep.gui.actions import DoubleTap, Fidelity, Tap, Upgrade
from droidsweep.gui.trace import Trace
from droidsweep.techniques.diff.changed_code import ChangedCode
from droidsweep.techniques.diff.changes import Builds, Change, Kind
from droidsweep.techniques.diff.evidence import assertion_of, explanation_of, title_of
from droidsweep.techniques.diff.following import follow
from droidsweep.techniques.diff.identity import causes_of, explains, finding_id, preconditions_of, sorts_of
from droidsweep.techniques.diff.matching import shown
from droidsweep.techniques.diff.pairs import Pair, Sighting, changes_between, sightings
from droidsweep.techniques.diff.upgrade import RESTART

_MOST_GUESSES = 4
_CONTROL_DELAY_MS = 1_137  # so that seconds and each digit of their fraction differ
_UPGRADE = Move(Upgrade())
_INDEPENDENT = (Kind.WORDING, Kind.LAYOUT)  # no earlier difference can bring these about


@dataclass(frozen=True, kw_only=True)
class BuildChange(Difference):
    cause_keys: frozenset[str]

    def is_same_bug(self, other: Difference) -> bool:
        return isinstance(other, BuildChange) and not self.cause_keys.isdisjoint(other.cause_keys)


class PairRunner:
    """Runs moves on both builds, each list of moves once."""

    def __init__(self, executor: Executor, builds: Builds, code: ChangedCode) -> None:
        self.builds, self.code = builds, code
        self.varying: set[str] = set()  # the subjects of changes that one build shows against itself
        self._inherited: dict[tuple[str, bool], str] = {}  # earlier findings, by a sign of the cause and `is_major`
        self._executor = executor
        self._pairs: dict[tuple[object, ...], Pair] = {}

    def pair(self, moves: Sequence[Move], *, old_leads: bool, could_show: Callable[[Trace], bool]) -> Pair | None:
        """The other build is spared if the leader's run could not show the change."""
        session, restart = self._executor.session, None
        moves = list(alternate_rotations(in_form(moves, session.device.profile, Fidelity.FAITHFUL)))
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

    def inherit(self, finding: str, replay: Trace) -> None:
        """Learns the cause of a finding whose reproducer still fails, if it is still that very change."""
        pair = follow(self._executor.session, self.builds, replay, on_old_build=True)
        for whole in (each for found in sightings(self.builds, pair) for each in sorts_of(found)):
            for part in (whole._replace(changes=changes) for changes in _parts(whole.changes)):
                if finding_id(pair, part) == finding:
                    causes = causes_of(self.code, pair, part)
                    if others := [change for change in whole.changes if change not in part.changes]:
                        causes -= causes_of(self.code, pair, whole._replace(changes=others))  # they came later
                    signs = product(causes, {False, part.changes[0].what.is_major})
                    self._inherited |= dict.fromkeys(signs, finding)

    def excuse(self, causes: frozenset[str], change: Change) -> str | None:
        """Why a change is no news, if it is not. A minor finding excuses no major change."""
        signs = ((cause, change.what.is_major) for cause in sorted(causes))
        if finding := next(filter(None, map(self._inherited.get, signs)), None):
            return f"it is the bug of finding {finding}"
        return "its widget varies between two runs of one build" if change.subject in self.varying else None

    def on_new_build_alone(self, pair: Pair) -> Pair:
        return follow(self._executor.session, self.builds, pair.old, on_old_build=False)

    def control(self, old: Trace) -> Pair:
        """The old build against itself, with other random numbers and a little later."""
        session = self._executor.session
        with session.changed(seed=session.env.seed + 1):
            return follow(session, self.same_builds, old, on_old_build=True, delay_ms=_CONTROL_DELAY_MS)

    @property
    def same_builds(self) -> Builds:
        return Builds(self.builds.old, self.builds.old)


class ChangeComparison:
    """`keys` are the changes that one step of `seen` showed. The first that is news must go on showing."""

    def __init__(self, runner: PairRunner, seen: Pair, keys: Sequence[str]) -> None:
        self._runner, self._seen, self._keys = runner, seen, keys
        self._is_upgrade = seen.upgrade_seq is not None
        self._moves: list[Move] = []
        if (sighting := self._sighting_in(seen)) is None:
            raise SetAside("the stored runs do not show it")
        changes = sorted((c for c in sighting.changes if c.key in keys), key=lambda change: keys.index(change.key))
        causes = {change: causes_of(runner.code, seen, sighting._replace(changes=[change])) for change in changes}
        excuses = {change.key: runner.excuse(causes[change], change) for change in changes}
        if all(excuses.values()):
            raise SetAside(excuses[keys[0]])
        self._first = next(change for change in changes if not excuses[change.key])
        self._keys = [self._first.key, *(key for key in keys if not excuses.get(key))]
        self._causes = causes[self._first]
        self._found, self._way = sighting, seen.leader_until(sighting)

    def repeats(self, other: Difference) -> bool:
        return isinstance(other, BuildChange) and not other.cause_keys.isdisjoint(self._causes)

    def start(self) -> list[range]:
        if self._is_upgrade and self._sighting_in(self._runner.on_new_build_alone(self._seen)):
            raise SetAside("the new build does the same with data of its own")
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
        *earlier, found = self._without_noise(pair, [*self._before(pair, found), found])
        if not found.changes:
            raise SetAside("it varies between two runs of one build")
        cause = self._first_cause(pair, earlier, found)
        difference = self._difference(pair, earlier, cause)
        if excuse := self._runner.excuse(difference.cause_keys, cause.changes[0]):
            raise SetAside(excuse)
        return difference

    def _guesses(self) -> Iterator[list[Move]]:
        """The shortest first. Only the last keeps the taps that do not wait."""
        whole = _moves_to(self._seen, self._found)
        if self._is_upgrade:
            yield [_UPGRADE]
        else:
            shorter = [guess for guess in slicing.guesses([self._way]) if len(guess) < len(whole)] if whole else []
            yield from map(_plain, shorter[:: max(1, -(-len(shorter) // _MOST_GUESSES))])
        # Once the builds have gone different ways, most of what differs is an effect of that. A short way must show it.
        earlier = self._before(self._seen, self._found)
        if self._is_upgrade or not any(other.changes[0].what in (Kind.DEAD, Kind.SCREEN) for other in earlier):
            yield _plain(whole)
            yield whole

    def _run(self, moves: Sequence[Move]) -> Pair | None:
        if self._is_upgrade and _UPGRADE not in moves:
            return None
        return self._runner.pair(moves, old_leads=self._seen.old_leads, could_show=self._could_show)

    def _could_show(self, leader: Trace) -> bool:
        """It comes to the page of the sighting, and to the widget if this build is the one that has it."""
        wanted, first = shown(self._way.steps[-1].after), self._first
        position = first.old_position if self._seen.old_leads else first.new_position
        names = {item.id or item.cls for item in wanted.items if item.position == position} - {"toast"}
        return any(
            (screen.activity, screen.window) == (wanted.activity, wanted.window)
            and (not names or any((item.id or item.cls) in names for item in screen.items))
            for screen in (shown(step.after) for step in leader.steps)
        )

    def _sighting_in(self, pair: Pair) -> Sighting | None:
        found = sightings(self._runner.builds, pair)
        return next((each for each in found if any(change.key == self._keys[0] for change in each.changes)), None)

    def _before(self, pair: Pair, found: Sighting) -> Iterator[Sighting]:
        return (other for other in sightings(self._runner.builds, pair) if other.new_seq < found.new_seq)

    def _without_noise(self, pair: Pair, found: Sequence[Sighting]) -> list[Sighting]:
        """Without the changes to widgets that the control run shows otherwise too."""
        control = self._runner.control(pair.old.until(found[-1].old_seq))
        noise = {
            seq: changes_between(self._runner.same_builds, control.old.steps[seq], control.new.steps[again])
            for seq, again in control.aligned
        }
        self._runner.varying |= {change.subject for changes in noise.values() for change in changes}

        def is_steady(seq: int, change: Change) -> bool:
            if seq not in noise or change.subject in self._runner.varying:
                return False
            # What only the new build shows has no place on the old screen, so its kind of widget must do.
            alike = [other for other in noise[seq] if other.what.is_page or other.widget == change.widget]
            return not any(o.what.is_page or change.old_position in (None, o.old_position) for o in alike)

        return [each._replace(changes=[c for c in each.changes if is_steady(each.old_seq, c)]) for each in found]

    def _first_cause(self, pair: Pair, earlier: Sequence[Sighting], found: Sighting) -> Sighting:
        """An earlier difference on the way is the finding, if it leads elsewhere or no other change ran since.

        Whichever code ran, some differences explain later ones: see `explains`.
        """
        code = self._runner.code
        if cause := next((each for other in earlier for each in sorts_of(other) if explains(pair, each, found)), None):
            return cause
        for other in earlier if found.changes[0].what not in _INDEPENDENT else ():
            causes = [
                change for change in other.changes if change.what.is_major and change.what is not Kind.ACTION_GONE
            ]
            has_own_cause = code.entered(pair.new.steps[other.new_seq + 1 : found.new_seq + 1])
            is_cause = causes and (
                causes[0].what.is_page or code.only_methods_changed or (code.methods and other.new_seq)
            )
            if is_cause and not has_own_cause:
                return other._replace(changes=causes)
        if found.follows_skipped_step and found.changes[0].what not in _INDEPENDENT:
            raise SetAside("its steps use a widget that only one build has")
        return found

    def _difference(self, pair: Pair, earlier: Sequence[Sighting], found: Sighting) -> BuildChange:
        old, new, changes = pair.old.until(found.old_seq), pair.new.until(found.new_seq), found.changes
        screens, first = (shown(old.steps[-1].after), shown(new.steps[-1].after)), changes[0]
        is_loss = self._is_upgrade and first.what.is_of_data  # another screen may be a "What's new"
        return BuildChange(
            trace=new,
            title=title_of(changes, new.steps, screens[1]),
            kind="data-loss" if is_loss else CHANGED,
            verdict="verified" if is_loss else "suspect",
            severity="major" if first.what.is_major else "minor",
            explanation=explanation_of(self._runner.builds.old.version, self._runner.code.entered(new.steps)),
            assertion=assertion_of(changes, *screens) or "",
            position=_on(new, first.new_position),
            finding=finding_id(pair, found),
            scenario=Scenario(moves_of(new)),
            control=old,
            control_scenario=Scenario(moves_of(old), on_old_build=True),
            control_position=_on(old, first.old_position),
            causes=tuple(filter(None, [pair.upgrade_seq])),
            changes=tuple(WidgetChange(c.activity, c.widget, c.old, c.new) for c in changes),
            precedence=first.what.rank + (0 if first.is_telling and first.what.is_major else len(Kind)),
            cause_keys=causes_of(self._runner.code, pair, found) | preconditions_of(pair, earlier, found),
        )


def _parts(changes: list[Change]) -> list[list[Change]]:
    """A finding may be of them all, or of one."""
    return [changes, *([change] for change in changes)]


def _moves_to(pair: Pair, found: Sighting) -> list[Move]:
    """The leader's, with an upgrade in place of the restart that stood for it."""
    moves = moves_of(pair.leader_until(found))
    if pair.upgrade_seq is None:
        return moves
    launch = next(old_seq for old_seq, new_seq in pair.aligned if new_seq == pair.upgrade_seq)
    return [*moves[: launch - len(RESTART)], _UPGRADE, *moves[launch:]]


def _plain(moves: Sequence[Move]) -> list[Move]:
    """A tap that does not wait shows a screen that depends on the build's speed."""
    return [Move(Tap(move.action.target)) if isinstance(move.action, Tap | DoubleTap) else move for move in moves]


def _on(trace: Trace, position: int | None) -> int | None:
    """A toast is in no tree."""
    return position if position is not None and position < len(trace.steps[-1].after.tree or ()) else None
