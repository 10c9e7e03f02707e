"""How long the backend waits, in seconds."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Timing:
    timeout: float  # for any answer; after it the device counts as lost
    quiet: float  # a screen that stays the same for so long has settled
    settle: float  # for a screen to settle

    @property
    def slow(self) -> float:
        """For what is slow on a healthy device: an install, a broadcast, a boot."""
        return 8 * self.timeout
