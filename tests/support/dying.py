"""`python -m tests.support.dying SWEEP N` runs a sweep on the fake device, and is killed at its Nth write to disk."""

import itertools
import os
import signal
import sys
from pathlib import Path

from droidsweep.runner import local
from droidsweep.store.sweep import Sweep
from tests.support.sweeps import Unwatched, opener


def failing_at(number, fault, patch=setattr):
    """Each flush and each link counts as a write."""
    writes = itertools.count(1)

    def counted(write):
        def call(*arguments, **options):
            if next(writes) == number:
                fault()
            return write(*arguments, **options)

        return call

    for name in ("fsync", "link"):
        patch(os, name, counted(getattr(os, name)))


if __name__ == "__main__":
    failing_at(int(sys.argv[2]), lambda: os.kill(os.getpid(), signal.SIGKILL))
    local.run_sweep(Sweep(Path(sys.argv[1])), Unwatched(), opener())
