from pathlib import Path

import pytest

from droidsweep.cli.demo import sample_file
from tests.support.command import droidsweep

pytestmark = pytest.mark.device


def test_a_filled_field_is_erased_though_the_tap_lands_inside_its_text():
    flow = Path(__file__).with_name("erase-filled.yaml")
    done = droidsweep("replay", flow, "--apk", sample_file("sample.apk"), "--allow-unconfined")
    assert done.returncode == 0, done.stdout + done.stderr
