"""Carries the host's questions about the app's connections to the gateway. The Java side is `Gateway`."""

from base64 import b64decode, b64encode
from typing import Any

from droidsweep.http.gateway import Gateway


def answer(gateway: Gateway, question: dict[str, Any]) -> dict[str, Any]:
    if question["ask"] == "certificates":
        chain = gateway.recording.certificates(question["origin"]) if gateway.recording else ()
        return {"chain": [b64encode(der).decode() for der in chain]}
    connection, data = question["connection"], b64decode(question["data"])
    if question["ask"] == "sent":
        turn = gateway.sent(connection, question["origin"], data, list(map(b64decode, question["chain"])))
    else:
        turn = gateway.received(connection, data)
    return turn._asdict() | {"give": b64encode(turn.give).decode(), "forward": b64encode(turn.forward).decode()}
