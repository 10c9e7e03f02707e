"""Section 3.4: the environment that the conditions on a path ask for."""

import re
from collections.abc import Iterator, Sequence
from functools import cache

from droidsweep.techniques.apechecker.program import Site
from droidsweep.techniques.apechecker.suspect import Need
from droidsweep.techniques.apechecker.values import Call, Const, Frame, Values

# By the exception that must be thrown, or the method that a branch asks.
_NEEDS: dict[Need, re.Pattern[str]] = {
    "offline": re.compile(
        r"java\.io\.IOException|java\.net\..*Exception|isConnected\w*|getActiveNetwork\w*|isWifiEnabled|onFailure"
    ),
    "no-storage": re.compile(r"java\.io\.(IO|FileNotFound)Exception|getExternalStorageState|canWrite|mkdirs"),
    "no-permission": re.compile(r"java\.lang\.SecurityException|check\w*Permission"),
}
_MATCHING = ("equals", "equalsIgnoreCase", "contentEquals", "contains", "startsWith", "endsWith", "areEqual")
_DEPTH = 4


class Conditions:
    def __init__(self, values: Values) -> None:
        self._values = values
        self._at = cache(self._conditions_at)

    def of(self, sites: Sequence[Site]) -> tuple[tuple[Need, ...], tuple[str, ...]]:
        """What may have to be switched off, and what may have to be typed. The device is tried both ways."""
        names = [name for site in sites for name in self._at(site)[0]]
        texts = [text for site in sites for text in self._at(site)[1]]
        needs = tuple(need for need, pattern in _NEEDS.items() if any(map(pattern.fullmatch, names)))
        return needs, tuple(dict.fromkeys(texts))

    def _conditions_at(self, site: Site) -> tuple[list[str], list[str]]:
        names, texts = [site.body.method.name, *site.body.only_after(site.at)], []
        for decision in site.body.decisions(site.at):
            for asked in self._calls_behind(Call(Frame(site.body), decision.branch), _DEPTH):
                names.append(asked.member.name)
                if asked.member.name in _MATCHING:
                    texts += self._compared_with_input(asked)
        return names, texts

    def _compared_with_input(self, match: Call) -> list[str]:
        if not any(call.member.name == "getText" for call in self._calls_behind(match, _DEPTH)):
            return []
        values = [value for source in (0, 1) for value in self._values.of(match, source, widely=False)]
        return [value.value for value in values if isinstance(value, Const) and isinstance(value.value, str)]

    def _calls_behind(self, call: Call, depth: int) -> Iterator[Call]:
        """The foreign calls that its first two sources are computed from."""
        for source in (0, 1) if depth else ():
            for value in self._values.of(call, source, widely=False)[:_DEPTH]:
                if isinstance(value, Call):
                    yield value
                    yield from self._calls_behind(value, depth - 1)
