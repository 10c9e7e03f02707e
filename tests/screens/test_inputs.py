import re
from collections import Counter
from random import Random

import pytest

from droidsweep.gui.tree import Flag
from droidsweep.screens.inputs import Inputs, Style, style_of
from tests.support.trees import field, label, tree

MAIL, URL = r"\w+@example\.invalid", r"https?://example\.invalid/\S+"
CASES = [
    ([field(input_type=0x21)], MAIL),
    ([field(hint="Your e-mail")], MAIL),
    ([field(id="feedUrl")], URL),
    ([field(hint="Name", input_type=0x11)], URL),
    ([field(hint="Host")], r"example\.invalid"),
    ([field(id="ip_address")], r"192\.0\.2\.\d+"),
    ([field(input_type=3)], r"20255501\d\d"),
    ([field(hint="Server", input_type=2)], r"\d{1,2}"),
    ([field(input_type=0x2002)], r"\d+(\.5)?"),
    ([label("Date of birth"), field()], r"\d{4}-\d\d-\d\d|\d\d/\d\d/\d{4}"),
    ([label("Age"), field(), field()], r"[A-Z][a-z]+( \d+)?"),
    ([field("15")], r"\d{1,2}"),
    ([field(hint="Transport")], r"[A-Z][a-z]+( \d+)?"),
    ([field(flags=Flag.PASSWORD)], "Quokka-4821!"),
]


def draw(widgets, style=None, count=30):
    screen, inputs = tree(*widgets), Inputs(Random(0))
    return [inputs.text(screen, len(screen) - 1, style) for _ in range(count)]


@pytest.mark.parametrize(("widgets", "pattern"), CASES)
def test_valid_text_fits_the_field(widgets, pattern):
    assert all(re.fullmatch(pattern, text) for text in draw(widgets, Style.VALID))


@pytest.mark.parametrize("style", [style for style in Style if style is not Style.REPEATED])
def test_a_texts_style_can_be_read_back(style):
    texts = {text for widgets, _ in CASES for text in draw(widgets, style)} - {"0"}
    assert {style_of(text) for text in texts} == {style}


def test_huge_is_digits_for_a_number_and_pages_for_text():
    assert all(int(text) > 2**32 for text in draw([field(input_type=2)], Style.HUGE))
    assert all(len(text) > 1024 for text in draw([field()], Style.HUGE))


def test_most_text_is_valid_and_every_style_occurs():
    styles = Counter(map(style_of, draw([field()], count=500)))
    assert styles[Style.VALID] > 300
    assert len(styles) == 5


def test_a_repeat_is_something_typed_before():
    screen, inputs = tree(field()), Inputs(Random(0))
    first = inputs.text(screen, 1, Style.VALID)
    assert inputs.text(screen, 1, Style.REPEATED) == first
