from tests.support.sweeps import fake_sweep, query


def test_with_no_suspects_exploration_keeps_its_whole_budget(tmp_path):
    explored = []
    for techniques in ("ape", "ape,apechecker"):
        fake_sweep(store := tmp_path / techniques, techniques=techniques, budget="120ev")
        explored += query(store, "SELECT sum(events) FROM attempts WHERE stage = 'exploration'")
    assert explored[0] == explored[1]
    assert query(store, "SELECT count(*) FROM attempts WHERE stage = 'async-forcing'") == [(0,)]
