"""Output of real devices, and real flow files. They are other people's, so they stay outside the project."""

import os
from pathlib import Path

import pytest


def corpus_or_skip():
    if not os.environ.get("DROIDSWEEP_CORPUS"):
        pytest.skip("optional data: set DROIDSWEEP_CORPUS to the folder of real device output")
    return Path(os.environ["DROIDSWEEP_CORPUS"])
