import pytest

from droidsweep.gui.numbers import plain_numbers


@pytest.mark.parametrize(
    "texts",
    [
        ("20.50", "20.5", "20,5", "020.500"),
        ("7 kg", "7.0 kg", "07 kg"),
        ("1,234.50", "1.234,5", "1234.5"),
        ("1,000", "1000"),
    ],
)
def test_one_value_reads_alike_however_it_is_written(texts):
    assert len(set(map(plain_numbers, texts))) == 1


def test_other_values_stay_apart():
    texts = ["20.5", "20.05", "205", "2.5", "-2.5", "20", "2", "200", "01234", "1234", "1.2.0", "1.2", "1,000", "1"]
    assert len(set(map(plain_numbers, texts))) == len(texts)
