"""The views that change by themselves, as a second run of each seed shows (4.3)."""

from collections import Counter

from droidsweep.execute.scenario import Move
from droidsweep.execute.session import Session
from droidsweep.gui.actions import Wait
from droidsweep.screens.mask import place
from droidsweep.screens.reader import Reader, Screen
from droidsweep.techniques.contrast.moves import follow
from droidsweep.techniques.contrast.run import Run

_PAUSE = Move(Wait(2_300), event=Wait.kind)
_LEAST_SHARE = 0.2  # of the seeds that show a view


class Volatility:
    """Departure: a view that seldom varies is still read. One odd run would else hide every row of a list for good."""

    def __init__(self) -> None:
        self._shown, self._varied = Counter[str](), Counter[str]()

    @property
    def places(self) -> list[str]:
        return sorted(name for name, count in self._varied.items() if count >= _LEAST_SHARE * self._shown[name])

    def repeat(self, session: Session, seed: Run, read: Reader) -> bool:
        """Whether the second run got to the end.

        The embedded device repeats itself exactly, so that run starts later, and with other random numbers.
        """
        with session.changed(seed=session.env.seed + 1):
            second = Run(follow(session, [_PAUSE, *seed.moves], read), read)
        if len(second) <= len(seed):
            return False
        pairs = [second.screens[:2], *zip(seed.screens, second.screens[1:], strict=False)]
        said = [(_said(one), _said(other)) for one, other in pairs if one.page == other.page]
        self._shown.update({name for one, other in said for name, _ in one + other})
        self._varied.update({name for one, other in said for name, _ in (one - other) + (other - one)})
        return True


def _said(screen: Screen) -> Counter[tuple[str, tuple[str, ...]]]:
    return Counter((place(screen.activity, screen.tree, at), fact[:-1]) for at, fact in screen.facts.items())
