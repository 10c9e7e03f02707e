"""Section 5.1: the paper's 20 actions, and a fast double tap."""

from collections.abc import Iterator
from random import Random

from droidsweep.execute.intents import intents
from droidsweep.execute.scenario import Move, in_form, other_way
from droidsweep.execute.session import Session
from droidsweep.flows.permissions import RUNTIME_PERMISSIONS
from droidsweep.gui import actions as a
from droidsweep.gui.actions import Action, Fidelity, Orientation, Target
from droidsweep.gui.tree import Flag, Tree
from droidsweep.screens import options
from droidsweep.screens.inputs import Inputs

TWO_FORMS = (a.LongTap, a.SetText, a.SetNumber, a.SelectItem, a.PauseResume, a.StopStart, a.Relaunch)
ONE_FORM = (a.Tap, a.PressKey, a.MoveSeekBar, a.Swipe, a.Rotate)
# The paper names the first three of its eight.
SETTINGS = (a.SetNetwork, a.SetStorage, a.SetPermission, a.SetDarkMode, a.SetFontScale)
EXTERNAL = (a.SendIntent, *SETTINGS, a.ProcessDeath, a.LowMemory)
ALL = (*TWO_FORMS, *ONE_FORM, *EXTERNAL, a.DoubleTap)

LIFECYCLE: tuple[Action, ...] = (a.StopStart(), a.PauseResume(), a.LowMemory(), a.Relaunch(), a.ProcessDeath())
_LARGE_FONT = 150
_FARTHEST_ROW = 50


class Repertoire:
    """What can be done to one app on one device. Each move is approximate if it has that form (5.2)."""

    def __init__(self, session: Session, rng: Random) -> None:
        self.inputs = Inputs(rng)
        self._session = session
        self._rng = rng
        declared, self._unsendable = intents(session.app)
        self.intents = self.moves(*declared)

    def moves(self, *actions: Action) -> list[Move]:
        """Without those that the device lacks, or the user forbids."""
        allowed = (Move(action) for action in actions if self._session.guard.allows(action))
        return in_form(allowed, self._session.device.profile, Fidelity.APPROXIMATE)

    def on_screen(self, tree: Tree) -> list[Move]:
        """With the text and amounts drawn (7.6)."""
        possible = options.options(tree, self._session.device.profile)
        bound = [options.bind(option, tree, self.inputs) for option in possible]
        actions = [self._session.hints.applied(each, tree).action for each in [*bound, *self._rows(tree)]]
        return self.moves(*actions)

    def gestures(self, tree: Tree) -> list[Move]:
        """Those that no widget announces: slides, the search key, and a double tap on one of the buttons."""
        root = tree[0]
        (x, y), dx, dy = root.center, (root.right - root.left) // 3, (root.bottom - root.top) // 3
        slides = [a.Swipe(x + dx, y, x - dx, y), a.Swipe(x - dx, y, x + dx, y), a.Swipe(x, y - dy, x, y + dy)]
        taps = [o.position for o in options.all_options(tree) if o.kind == a.Tap.kind and o.position is not None]
        doubles = [a.DoubleTap(Target.of(tree, self._rng.choice(taps)))] if taps else []
        return self.moves(*slides, a.PressKey("search"), *doubles)

    def rotation(self) -> list[Move]:
        return self.moves(a.Rotate(other_way(self._orientation())))

    def settings(self) -> list[Move]:
        """For each setting of the device, the change from what it is now."""
        last = {type(step.action): step.action for step in self._session.steps}
        network = last.get(a.SetNetwork, a.SetNetwork(self._session.device.profile.online))
        changes: list[Action] = [
            a.SetDarkMode(last.get(a.SetDarkMode) != a.SetDarkMode(True)),
            a.SetFontScale(100 if last.get(a.SetFontScale) == a.SetFontScale(_LARGE_FONT) else _LARGE_FONT),
            a.SetNetwork(network == a.SetNetwork(False)),
            a.SetStorage(last.get(a.SetStorage) == a.SetStorage(False)),
        ]
        # Android warns against revoking from an app that was written before there were runtime permissions.
        revocable = sorted(RUNTIME_PERMISSIONS.intersection(self._session.app.permissions))
        if revocable and self._session.app.target_sdk >= 23 and self._session.env.permissions != "deny":
            changes.append(a.SetPermission(self._rng.choice(revocable), granted=False))
        return self.moves(*changes)

    def disturbances(self) -> list[Move]:
        return [*self.rotation(), *self.moves(*LIFECYCLE), *self.settings()]

    def notes(self) -> Iterator[str]:
        """What is left out, for the user."""
        profile = self._session.device.profile
        if lacking := [cls.kind for cls in ALL if not any((cls.kind, form) in profile.supported for form in Fidelity)]:
            yield f"{profile} cannot do {', '.join(lacking)}, so the app was not stressed that way"
        if self._unsendable:
            more = f" and {len(self._unsendable) - 3} more" if len(self._unsendable) > 3 else ""
            names = ", ".join(self._unsendable[:3]) + more
            yield f"no intent was sent for {names}: the extras or data that a real sender adds are unknown"

    def _rows(self, tree: Tree) -> Iterator[a.BoundAction]:
        for position, widget in enumerate(tree):
            if widget.is_adapter_view and widget.has(Flag.SCROLLABLE) and widget.has(Flag.ENABLED):
                action = a.SelectItem(Target.of(tree, position), self._rng.randrange(_FARTHEST_ROW))
                yield a.BoundAction(action, position)

    def _orientation(self) -> Orientation:
        turns = (step.action for step in reversed(self._session.steps) if isinstance(step.action, a.Rotate))
        return next(turns, a.Rotate("portrait")).orientation
