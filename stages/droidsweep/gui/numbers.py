"""Numbers in the text of a screen."""

import re
from functools import lru_cache

_DIGITS = re.compile(r"\d+(?:[.,\u00a0\u202f]\d+)*")
_FORMS = tuple(
    re.compile(form)
    for form in (
        r"([1-9]\d{0,2}(?:[,\u00a0\u202f]\d{3})+)(?:\.(\d+))?",  # 1,234.5
        r"(\d+)(?:[.,](\d+))?",  # 1234.5 and 1234,5
        r"([1-9]\d{0,2}(?:[.\u00a0\u202f]\d{3})+)(?:,(\d+))?",  # 1.234,5
    )
)
_LONGEST_PADDED = 3  # digits; a longer number that starts with 0 is a code or a phone number


@lru_cache(maxsize=50_000)
def plain_numbers(text: str) -> str:
    """Writes each number in one way, so that "20.50", "020.5" and "20,5" read alike."""
    return _DIGITS.sub(lambda digits: _plain(digits[0]), text)


def _plain(digits: str) -> str:
    if not (number := next(filter(None, (form.fullmatch(digits) for form in _FORMS)), None)):
        return digits
    whole, fraction = re.sub(r"\D", "", number[1]), (number[2] or "").rstrip("0")
    return (str(int(whole)) if len(whole) <= _LONGEST_PADDED else whole) + (f".{fraction}" if fraction else "")
