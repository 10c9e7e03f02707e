"""Finds the recorded answer to a request."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from urllib.parse import urlsplit

from droidsweep.http import matching
from droidsweep.http.certificates import stand_in
from droidsweep.http.matching import Field, Reading
from droidsweep.http.messages import Exchange, HttpRequest, HttpResponse, is_url
from droidsweep.http.redaction import PREFIX

_Key = tuple[tuple[str, str, str], frozenset[Field]]


@dataclass
class Progress:
    """How far one run of the app has come in a recording."""

    last_write: dict[str, int] = field(default_factory=dict)  # by origin, the index of the one that was answered last
    reads: Counter[int] = field(default_factory=Counter)  # how often each was asked for since then


class Recording:
    """A write moves a run to that write's place in the recording, and a read gets the first answer after that place.

    A read that is repeated gets the later answers in turn, as far as the next write, and then the last of them.
    """

    def __init__(self, exchanges: Sequence[Exchange]) -> None:
        # A 304 answers only a client with the same cache as the recorded one.
        self._exchanges = [exchange for exchange in exchanges if exchange.response.status != 304]
        self._readings = [matching.read(exchange.request) for exchange in self._exchanges]
        self._nonces = set(self._find_nonces())
        # The recording may hide a field, such as a user's name, that the app's request shows. Any value then fits.
        self._hidden = {(r.place, name) for r in self._readings for name, value in r.preferred if PREFIX in value}
        self._candidates: defaultdict[_Key, list[int]] = defaultdict(list)
        self._eras: list[int] = []  # two exchanges of one origin have the same if no write came between them
        writes = Counter[str]()
        for index, reading in enumerate(self._readings):
            self._candidates[self._key(reading)].append(index)
            writes[reading.place[1]] += reading.is_write
            self._eras.append(writes[reading.place[1]])
        self._chains = {matching.origin_of(e.request.url): e.certificates for e in exchanges[::-1] if e.certificates}

    @property
    def origins(self) -> list[str]:
        """The most frequent first."""
        return [origin for origin, _ in Counter(reading.place[1] for reading in self._readings).most_common()]

    def certificates(self, origin: str) -> tuple[bytes, ...]:
        if not is_url(origin):
            return (stand_in("invalid"),)
        return self._chains.get(matching.origin_of(origin)) or (stand_in(urlsplit(origin).hostname or ""),)

    def answer(self, request: HttpRequest, progress: Progress) -> HttpResponse | None:
        reading = matching.read(request)
        if not (candidates := self._candidates.get(self._key(reading))):
            return None
        distances = [self._distance(reading, self._readings[index]) for index in candidates]
        least, origin = min(distances), reading.place[1]
        nearest = [index for index, distance in zip(candidates, distances, strict=True) if distance == least]
        later = [index for index in nearest if index > progress.last_write.get(origin, -1)] or nearest[-1:]
        chosen = later[0]
        if reading.is_write:
            progress.last_write[origin] = chosen
        else:
            era = self._eras[chosen], self._exchanges[chosen].page
            alike = [index for index in later if (self._eras[index], self._exchanges[index].page) == era]
            progress.reads[chosen] += 1
            chosen = alike[min(progress.reads[chosen], len(alike)) - 1]
        return self._exchanges[chosen].response

    def _key(self, reading: Reading) -> _Key:
        place = reading.place
        return place, frozenset(
            (name, value)
            for name, value in reading.required
            if (place[1], name) not in self._nonces and (place, name) not in self._hidden
        )

    def _distance(self, one: Reading, other: Reading) -> int:
        """A nonce that is equal by chance must not pull a request out of its order."""
        return sum((one.place[1], name) not in self._nonces for name, _ in one.preferred ^ other.preferred)

    def _find_nonces(self) -> Iterator[tuple[str, str]]:
        """The parameters with no telling name or value that took many values, while the answers stayed the same."""
        values: defaultdict[tuple[str, str], set[object]] = defaultdict(set)
        answers: defaultdict[tuple[str, str], set[object]] = defaultdict(set)
        for reading, exchange in zip(self._readings, self._exchanges, strict=True):
            for name, value in reading.required:
                if matching.may_be_nonce(name, value) and exchange.response.status < 300:
                    rest = reading.place, reading.required - {(name, value)}
                    values[reading.place[1], name].add((rest, value))
                    answers[reading.place[1], name].add((rest, exchange.response.body))
        return (name for name in values if len(values[name]) >= 2 * len(answers[name]))


def without_repeats(exchanges: Iterable[Exchange]) -> Iterator[Exchange]:
    """Leaves out the reads that tell a replay nothing new. A sweep makes the same ones in every trace."""
    exchanges = list(exchanges)
    readings = [matching.read(exchange.request) for exchange in exchanges]
    keys = [(reading.place, reading.preferred) for reading in readings]
    answers: defaultdict[object, set[object]] = defaultdict(set)
    for key, exchange in zip(keys, exchanges, strict=True):
        answers[key].add((exchange.response.status, exchange.response.body))
    seen: set[object] = set()
    eras = accumulate(reading.is_write for reading in readings)
    for exchange, reading, key, era in zip(exchanges, readings, keys, eras, strict=True):
        told = key if len(answers[key]) == 1 else (key, era, exchange.response.status, exchange.response.body)
        if reading.is_write or told not in seen:
            seen.add(told)
            yield exchange
