"""The texts of the `inputRandom` commands."""

import string
from collections.abc import Callable
from functools import cache
from random import Random
from typing import Any


def _number(rng: Random, length: int) -> str:
    return "".join([rng.choice(string.digits[1:]), *rng.choices(string.digits, k=length - 1)])


def _fake(*providers: str) -> Callable[[Random, int], str]:
    def make(rng: Random, _: int) -> str:
        _faker().seed_instance(rng.getrandbits(32))
        return " ".join(map(_faker().format, providers))

    return make


@cache
def _faker() -> Any:
    from faker import Faker  # it is slow to load

    return Faker("en_US")


RANDOM_TEXTS: dict[str, Callable[[Random, int], str]] = {
    "inputRandomText": lambda rng, length: "".join(rng.choices(string.ascii_lowercase, k=length)),
    "inputRandomNumber": _number,
    "inputRandomEmail": _fake("safe_email"),
    "inputRandomPersonName": _fake("first_name", "last_name"),
    "inputRandomCityName": _fake("city"),
    "inputRandomCountryName": _fake("country"),
    "inputRandomColorName": _fake("safe_color_name"),
}
