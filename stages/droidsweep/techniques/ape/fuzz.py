"""Events that no widget offers. APE's source mixes them in at a low rate."""

from random import Random

from droidsweep.device.port import Profile
from droidsweep.gui.actions import Action, PressKey, Rotate
from droidsweep.screens.options import supports

FUZZ_RATE = 0.02

# Each leaves the device as it found it: after Home, `explore` launches the app again.
_SEQUENCES: tuple[tuple[Action, ...], ...] = ((Rotate("landscape"), Rotate("portrait")), (PressKey("home"),))


def fuzz_actions(rng: Random, profile: Profile) -> list[Action]:
    """Actions to perform in order; none if the device has none of them."""
    possible = [actions for actions in _SEQUENCES if supports(profile, actions[0].kind)]
    return list(rng.choice(possible)) if possible else []
