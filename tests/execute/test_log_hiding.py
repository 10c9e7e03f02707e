from dataclasses import replace

import pytest

from droidsweep.execute.log_hiding import hide_log
from droidsweep.execute.secrets import Secrets
from droidsweep.gui.log import STEP_CHARACTERS, TRACE_CHARACTERS, LogEntry
from tests.support.fake_device import FakeDevice
from tests.support.sweeps import fake_sweep, query


@pytest.mark.parametrize(
    ("logged", "kept"),
    [
        ("login with hunter2secret failed", "login with ‹S› failed"),
        ('{"password": "hunter2secret"}', '{"password": "‹S›"}'),
        ("Authorization: Basic bWU6aHVudGVyMnNlY3JldA==\nAccept: */*", "Authorization: •••\nAccept: */*"),
        ("Set-Cookie: sid=81f3; HttpOnly", "Set-Cookie: •••"),
        ("GET /notes?access_token=81f3&page=2", "GET /notes?access_token=•••&page=2"),
        ('{"refreshToken":"81 f3","user":7}', '{"refreshToken":"•••","user":7}'),
        ("got eyJhbGciOiJIUzI1NiJ9.e30.c2ln at last", "got ••• at last"),
        ("the token has expired; API level 35", None),
        ("x" * 3990 + " aHVudGVyM", "x" * 3000),  # the secret in Base64, where the device cut it
    ],
    ids=lambda text: (text or "")[:20],
)
def test_secrets_and_credentials_are_hidden_and_other_words_are_not(monkeypatch, logged, kept):
    monkeypatch.setenv("S", "hunter2secret")
    secrets = Secrets()
    secrets.add("S")
    assert hide_log([LogEntry("D", "hunter2secret", logged)], secrets) == (("D", "‹S›", kept or logged),)


class Chatty(FakeDevice):
    def _observe(self, act):
        log = (*[LogEntry("V", "", "x" * 999)] * 50, LogEntry("I", "App", "one\ntwo"))
        return replace(super()._observe(act), log=log)


@pytest.mark.slow
def test_a_store_keeps_the_end_of_each_step_and_trace_and_the_steps_are_the_same(tmp_path):
    quiet, loud = tmp_path / "quiet", tmp_path / "loud"
    fake_sweep(quiet, budget="200ev", techniques="ape")
    fake_sweep(loud, lambda _: Chatty(), budget="200ev", techniques="ape")

    steps = "SELECT action, arguments, tree_after FROM steps JOIN traces USING (trace) ORDER BY stage, trace, seq"
    assert query(loud, steps) == query(quiet, steps)
    for group, limit in ("trace, seq", STEP_CHARACTERS), ("trace", TRACE_CHARACTERS):
        [(most,)] = query(loud, f"SELECT max(n) FROM (SELECT sum(len(message)) AS n FROM logs GROUP BY {group})")
        assert 0.9 * limit < most <= limit
    endings = """
        SELECT DISTINCT list(message ORDER BY line)[-2:] FROM traces LEFT JOIN logs USING (trace)
        WHERE coalesce(seq = steps - 1, true) GROUP BY trace"""
    assert query(loud, endings) == [(["one", "two"],)]
