from hypothesis import given, settings
from hypothesis import strategies as st

from droidsweep.diagnose.minimise import minimise


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(st.integers(0, 4), max_size=25), st.integers(2, 7))
def test_with_any_predicate_the_result_fails_is_minimal_and_nothing_is_asked_twice(items, modulus):
    def fails(candidate):
        return sum((i + 1) * item for i, item in enumerate(candidate)) % modulus == 0 or candidate == items

    asked = []
    short = minimise(items, lambda candidate: asked.append(tuple(candidate)) or fails(candidate))
    assert fails(short)
    assert not any(fails(short[:i] + short[i + 1 :]) for i in range(len(short)))
    assert len(asked) == len(set(asked))


def test_a_cause_near_the_end_is_found_without_a_long_replay():
    asked = []
    assert minimise(range(500), lambda c: asked.append(c) or {497, 499} <= set(c)) == [497, 499]
    assert max(map(len, asked)) == 4


def test_scattered_causes_cost_far_fewer_tries_than_there_are_items():
    asked = []
    assert minimise(range(500), lambda c: asked.append(c) or {3, 250, 499} <= set(c)) == [3, 250, 499]
    assert len(asked) < 70


def test_steps_that_can_only_go_together_go():
    def fails(steps):
        return "".join(steps) in ("a(x)b", "a()b", "ab")

    assert minimise("a(x)b", fails) == ["a", "b"]


def test_with_no_time_to_polish_a_detour_stays_and_single_steps_still_go():
    def fails(steps):
        return "".join(steps) in ("a(x)b", "a()b", "ab")

    assert minimise("a(x)b", fails, may_polish=lambda: False) == list("a()b")


def test_when_stopped_it_returns_the_best_so_far():
    asked = []
    short = minimise(range(100), lambda c: asked.append(c) or {0, 99} <= set(c), stop=lambda: len(asked) >= 12)
    assert len(asked) == 12 and {0, 99} <= set(short) and 2 < len(short) < 100
