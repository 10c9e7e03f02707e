"""Says what a recording could not answer."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple
from urllib.parse import urlsplit

from droidsweep.gui.trace import Request
from droidsweep.http.matching import origin_of, route_of
from droidsweep.http.recording import Recording

_NAMED = 3


class Gap(NamedTuple):
    message: str
    is_total: bool  # the recording answered nothing


def gap_among(sent: Sequence[Request], recording: Recording | None) -> Gap | None:
    missed = Counter((request.method, request.url) for request in sent if request.source == "unanswered")
    return gap_in(missed, len(sent) - missed.total(), lambda: recording.origins if recording else ())


def gap_in(missed: Mapping[tuple[str, str], int], answered: int, origins: Callable[[], Sequence[str]]) -> Gap | None:
    """`missed` counts the unanswered requests by method and URL. `origins` gives the recording's."""
    routes, asked = Counter[str](), Counter[str]()
    for (method, url), count in missed.items():
        routes[route_of(method, url).replace(" ", f" {urlsplit(url).netloc}", 1)] += count
        asked[origin_of(url)] += count
    if not routes:
        return None
    if not answered and asked.keys().isdisjoint(known := origins()):
        wanted = ", ".join(origin for origin, _ in asked.most_common(_NAMED))
        cause = f"the recording is for other hosts: it has {', '.join(known[:_NAMED])}, and the app asked {wanted}"
        return Gap(f"{cause}; record this build, or point the app at the recorded server", True)
    most = ", ".join(f"{route} ({count:,})" for route, count in routes.most_common(_NAMED))
    share = f"{routes.total():,} of {routes.total() + answered:,} requests"
    return Gap(f"{share} had no answer in the recording, and failed as if offline; most often {most}", not answered)
