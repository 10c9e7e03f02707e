"""Takes the steps of a run again on another build, past the places where the builds differ."""

from dataclasses import replace

from droidsweep.execute.executor import perform
from droidsweep.execute.scenario import Move
from droidsweep.execute.session import Session
from droidsweep.gui import actions as a
from droidsweep.gui.actions import BoundAction, Target, WidgetAction
from droidsweep.gui.trace import EndReason, Observation, Step, Trace
from droidsweep.screens.bind import bind, can_take
from droidsweep.screens.options import all_options
from droidsweep.screens.purpose import Purpose
from droidsweep.techniques.diff.changes import Builds
from droidsweep.techniques.diff.matching import matching, shown
from droidsweep.techniques.diff.pairs import Pair

_MOST_WAYS_OUT = 2  # in a row


def follow(
    session: Session,
    builds: Builds,
    leader: Trace,
    *,
    on_old_build: bool,
    restart: range | None = None,
    may_stop: bool = False,
    delay_ms: int = 0,
) -> Pair:
    """Follows the leader from a reset. With `may_stop`, only for as long as the budget lasts.

    In place of the steps `restart`, which stop the leader and launch it again, the follower is upgraded.
    """
    session.begin(old_build="" if on_old_build else None)
    if delay_ms:
        perform(session, Move(a.Wait(delay_ms)))
    follower = _Follower(session, builds, leader)
    aligned, seq = [(0, 0)], 1
    while seq < len(leader.steps) and not session.current.failures and not (may_stop and session.meter.exhausted):
        if restart and seq >= restart.start:
            perform(session, Move(a.Upgrade(builds.old.sha256[:12])))
            aligned.append((restart[-1], len(session.steps) - 1))
            seq, restart = restart.stop, None
        elif (seq := follower.catch_up(seq)) < len(leader.steps) and not (restart and seq >= restart.start):
            if follower.take(seq):
                aligned.append((seq, len(session.steps) - 1))
            seq += 1
    trace = session.finish(EndReason.DONE)
    if leader.is_old:
        return Pair(leader, trace, aligned, old_leads=True)
    return Pair(trace, leader, [(ours, theirs) for theirs, ours in aligned], old_leads=False)


class _Follower:
    def __init__(self, session: Session, builds: Builds, leader: Trace) -> None:
        self._session, self._builds, self._leader = session, builds, leader

    def catch_up(self, seq: int) -> int:
        """The step to go on with. Of those that it passes over, it still takes the ones that change the device."""
        found = self._rejoin(seq)
        if found < len(self._leader.steps):
            for step in (step for step in self._leader.steps[seq:found] if isinstance(step.action, a.OF_THE_PHONE)):
                perform(self._session, Move.of(step))
        return found

    def _rejoin(self, seq: int) -> int:
        """The leader's first step from `seq` on that starts on our page. It closes what only this build has opened."""
        steps = self._leader.steps
        for ways_out in range(_MOST_WAYS_OUT + 1):
            found = next((later for later in range(seq, len(steps)) if self._is_on(steps[later - 1].after)), None)
            is_own_dialog = found != seq and shown(self._session.current).window == "popup"
            if (found is not None and not is_own_dialog) or ways_out == _MOST_WAYS_OUT or not self._way_out(ways_out):
                break
        return len(steps) if found is None else found

    def take(self, seq: int) -> Step | None:
        """None if this build lacks the step's widget or component."""
        step, before = self._leader.steps[seq], self._leader.steps[seq - 1].after
        components = (component.name for component in self._session.installed.components)
        if isinstance(step.action, a.SendIntent) and step.action.component not in components:
            return None
        return perform(self._session, Move.of(step), lambda _, here: self._counterpart(step, before, here))

    def _is_on(self, theirs: Observation) -> bool:
        screens = shown(theirs), shown(self._session.current)
        return self._builds.is_same_page(*(screens if self._leader.is_old else screens[::-1]))

    def _way_out(self, attempt: int) -> Step | None:
        """Agrees to a dialog, as to one that asks for a confirmation, and else goes back."""
        if not (tree := self._session.current.tree):
            return perform(self._session, Move(a.Launch()))
        screen = shown(self._session.current).screen
        taps = [option.position for option in all_options(tree) if option.kind == a.Tap.kind]
        for position in taps if tree.floating and not attempt else ():
            if position is not None and screen.purpose(position) & Purpose.CONFIRM:
                return perform(self._session, Move(a.Tap(Target.of(tree, position))))
        return perform(self._session, Move(a.PressKey("back")))

    def _counterpart(self, step: Step, theirs: Observation, ours: Observation) -> BoundAction | None:
        action, position, tree = step.action, step.position, ours.tree
        if not isinstance(action, WidgetAction) or (theirs.tree and tree and theirs.tree.digest == tree.digest):
            return BoundAction(action, position)
        if position is None or not theirs.tree or not tree:
            return None
        screens = shown(theirs), shown(ours)
        inner = next(
            (item.position for item in screens[0].items if item.position in theirs.tree.subtree(position)), None
        )
        if inner is None or not isinstance(action, a.Tap | a.DoubleTap | a.LongTap | a.SetText):
            binding = bind(action, tree)
            return binding.bound if binding and (binding.rule != "position" or isinstance(action, a.Scroll)) else None
        is_old = self._leader.is_old
        if (found := matching(*(screens if is_old else screens[::-1])).counterpart(inner, of_old=is_old)) is None:
            return None
        # The widget that takes the touch is as far above its words as in the other build, or else the nearest one.
        holders = [found, *tree.ancestors(found)] if found < len(tree) else []  # a toast stands after the tree
        height = [inner, *theirs.tree.ancestors(inner)].index(position)
        for holder in [*holders[height : height + 1], *holders]:
            if can_take(replace(action, target=Target.of(tree, holder)), tree, holder):
                return BoundAction(replace(action, target=Target.of(tree, holder)), holder)
        return None
