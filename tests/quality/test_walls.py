"""Sweeps of real APKs that show nothing to test, beside a one-screen app that does."""

import pytest

from tests.support.apk_builder import app_or_skip
from tests.support.command import droidsweep

pytestmark = pytest.mark.device


@pytest.mark.parametrize(
    ("variant", "status", "words"),
    [
        ("web", 3, "the WebView in MainActivity stayed empty; use --device adb"),
        ("site", 3, "never got past its first screen, MainActivity (“Webpage not available”"),
        ("root", 3, "the window of MainActivity stayed blank"),
        ("login", 3, "the sweep never got past the login in MainActivity"),
        ("error", 3, "never got past its first screen, MainActivity (“Coś poszło nie tak”, “Ponów”)"),
        ("counter", 0, "No findings"),
    ],
)
def test_a_sweep_that_tested_almost_nothing_exits_3_with_its_cause(tmp_path, variant, status, words):
    source = f'package org.example.walls; final class Variant {{ static String NAME = "{variant}"; }}'
    apk = app_or_skip("walls", generated={"Variant.java": source})
    done = droidsweep("sweep", apk, "--techniques", "ape", "--budget", "60ev", "--workers", 1, "--store", tmp_path)
    assert done.returncode == status and words in done.stdout, done.stdout + done.stderr
