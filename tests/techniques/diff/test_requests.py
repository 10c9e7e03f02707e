"""Builds of a shop that asks a recorded server for its offer."""

import json
from dataclasses import replace

import pytest
from typer.testing import CliRunner

from droidsweep.cli.app import app
from droidsweep.history.outcome import outcome_of
from droidsweep.http.gateway import Gateway
from droidsweep.http.recording import Recording
from tests.support.exchanges import HOST, exchange
from tests.support.nights import BuildsDevice
from tests.support.shop_app import Shop, Shops
from tests.support.trees import column, label

pytestmark = pytest.mark.slow

RECORDING = Recording([exchange("GET /offer?size=10", "Tea for 5"), exchange("POST /visits")])


class OnlineShop(Shop):
    def __init__(self, data, gateway, **options):
        super().__init__(data, **options)
        self.gateway, self.offer = gateway, ""

    def open(self, screen):
        super().open(screen)
        if screen == "Settings":
            self.offer = self.ask(f"GET /offer?size={self.option('size', 10)}&ts={self.option('clock', 1)}")
            if visit := self.option("visit", {"page": "settings"}):
                self.ask("POST /visits", json.dumps(visit))

    def ask(self, line, body=""):
        data = f"{line} HTTP/1.1\r\nHost: shop.test\r\nContent-Length: {len(body)}\r\n\r\n{body}"
        return self.gateway.sent(1, f"{HOST}:443", data.encode()).give.decode().partition("\r\n\r\n")[2]

    def settings(self):
        return column(label(self.offer or "Error 0", id="offer"), super().settings())

    def main(self):
        return column(label(f"Last offer: {len(self.offer)}", id="last"), super().main())


class OnlineDevice(BuildsDevice):
    def __init__(self, builds):
        self.server = Gateway(RECORDING)
        super().__init__(builds, lambda data, **options: OnlineShop(data, self.server, **options))

    def _observe(self, act):
        return replace(super()._observe(act), requests=self.server.take_requests())


class OnlineShops(Shops):
    def device(self, *_):
        return OnlineDevice(self.builds)


@pytest.fixture
def shops(tmp_path, monkeypatch):
    return OnlineShops(tmp_path, monkeypatch)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"size": 20}, "GET /offer has “size=20” instead of “size=10”"),  # and so gets no answer, on two screens
        ({"visit": {"page": "settings", "user": 7}}, "POST /visits now has “user=7”"),
        ({"visit": None}, "it no longer sends POST /visits"),
    ],
)
def test_a_changed_request_is_the_one_finding_and_its_flow_tells_the_builds_apart(shops, options, words):
    old, new = shops.build("1.0"), shops.build("2.0", **options)
    (found,) = outcome_of(shops.sweep(new, old, budget="400ev")).listed
    assert (found["kind"], found["severity"]) == ("changed", "minor") and found["title"].endswith(words)
    replay = ["replay", found["finding"], "--api", "35", "--store", str(shops.store.root), "--apk"]
    assert [CliRunner().invoke(app, [*replay, str(apk)]).exit_code for apk in (old, new)] == [0, 1]


def test_a_timestamp_is_no_change_and_an_answer_that_both_builds_lack_hides_none(shops):
    old, new = shops.build("1.0", size=20), shops.build("2.0", size=20, clock=2, sound=True)
    (found,) = outcome_of(shops.sweep(new, old, budget="400ev")).listed
    assert "“Sound” is checked" in found["title"]
