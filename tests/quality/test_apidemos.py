import os

import pytest

from tests.support.command import droidsweep
from tests.support.sweeps import query

pytestmark = pytest.mark.device


def test_a_large_real_app_is_swept_on_api_35(tmp_path):
    if not (apk := os.environ.get("DROIDSWEEP_APIDEMOS")):
        pytest.skip("DROIDSWEEP_APIDEMOS does not name the APK of the npm package android-apidemos")
    store = tmp_path / "store"
    done = droidsweep("sweep", apk, "--api", 35, "--budget", "800ev", "--fail-on", "none", "--store", store)
    assert done.returncode == 0, done.stdout + done.stderr
    assert query(store, "SELECT DISTINCT device FROM traces") == [("embedded API 35",)]
    [(reached, total)] = query(store, "SELECT reached, total FROM coverage WHERE unit = 'activity'")
    assert reached >= 10
    assert total > 300
