"""Runs droidsweep as a user does, in a process of its own."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

ROOT = Path(__file__).parents[2]
COMMAND = [sys.executable, "-m", "droidsweep"]
ENVIRONMENT = {**os.environ, "PYTHONPATH": str(ROOT / "stages")}


def droidsweep(*words, **variables):
    return subprocess.run([*COMMAND, *map(str, words)], capture_output=True, text=True, env=ENVIRONMENT | variables)


def as_json(*words, status=0):
    done = droidsweep(*words, "--json")
    assert done.returncode == status, done.stdout + done.stderr
    return json.loads(done.stdout)


def wait_for(condition, what, seconds=300, every=0.2):
    """Returns the condition's first true value. The limit only keeps a broken test from hanging."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(every)
    return value
