from contextlib import closing

import pytest

from droidsweep.apk.load import load_app
from droidsweep.device.embedded.device import API_LEVELS, EmbeddedDevice
from droidsweep.device.port import Environment
from droidsweep.gui import actions as a
from tests.support.apk_builder import app_or_skip

pytestmark = pytest.mark.device


def test_the_apps_own_icon_opens_and_never_a_librarys_even_after_the_app_has_swapped_it():
    with closing(EmbeddedDevice(API_LEVELS[0])) as device:
        seen = [device.reset(load_app(app_or_skip("icons")), Environment())]
        seen += [device.perform(a.BoundAction(action), a.Fidelity.FAITHFUL) for action in (a.Stop(), a.Launch())]
    assert [notice for step in seen for notice in step.notices] == ["toast: .Day", "toast: .Night"]
