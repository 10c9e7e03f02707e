import pytest

from droidsweep.base.errors import BadInput
from droidsweep.device.settings import Phone
from droidsweep.gui import actions as a


def test_a_reset_sets_the_phone_up_and_closing_leaves_it_as_it_was(begin, phone):
    before = dict(phone.settings)
    session = begin(phone=Phone(locale="de-DE", time_zone="Asia/Tokyo", dark_mode=True, font_scale=1.3))
    set_up = [a.SetFontScale(130), a.SetDarkMode(True), a.SetLocale("de-DE"), a.SetTimeZone("Asia/Tokyo")]
    assert phone._conditions() == set_up
    for action in a.SetLocale("fr"), a.SetTimeZone("America/Lima"):
        session.perform(a.BoundAction(action))
    assert (phone.app_locale, phone.time_zone) == ("fr", "America/Lima")
    session.begin()
    assert phone._conditions() == set_up
    session.device.close()
    assert (phone._conditions(), phone.settings) == ([], before)


def test_a_reset_gives_the_device_its_own_language_and_zone_back(session, phone):
    for action in a.SetLocale("fr"), a.SetTimeZone("America/Lima"):
        session.perform(a.BoundAction(action))
    session.begin()
    assert phone._conditions() == []


def test_an_older_device_says_that_it_cannot_set_the_language(begin, phone):
    phone.api = 30
    with pytest.raises(BadInput, match=r"phone\.locale only from API 33"):
        begin(phone=Phone(locale="de"))
