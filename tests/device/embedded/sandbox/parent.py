"""Stands for droidsweep in a process of its own, which a test can run as another user, or kill.

Arguments: the scratch folder, the readable paths joined by the path separator, then the command.
"""

import os
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from droidsweep.device.embedded.sandbox import Confinement, spawn

if __name__ == "__main__":
    scratch, readable, *command = sys.argv[1:]
    paths = {"scratch": Path(scratch), "readable": [Path(path) for path in readable.split(os.pathsep)]}
    with ThreadPoolExecutor() as pool:  # the command must outlive the thread that spawned it
        started = pool.submit(
            spawn, command, **paths, confinement=Confinement(), stdin=0, stdout=1, log=2, memory_mb=600
        )
    sys.exit(started.result().wait())
