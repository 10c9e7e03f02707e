import pytest

from droidsweep.history.outcome import outcome_of
from tests.support.sweeps import fake_sweep, query

pytestmark = pytest.mark.slow


def test_the_summary_says_what_each_technique_that_ran_got_done(tmp_path):
    root = tmp_path / "store"
    effort = outcome_of(fake_sweep(root, techniques="ape,appdoctor,genie,odin", budget="1500ev")).effort

    def number(sql):
        ((found,),) = query(root, f"SELECT count(*) FROM {sql}")
        assert found
        return f"{found:,}"

    assert list(effort) == ["ape", "appdoctor", "genie", "odin"]
    explored = number("steps JOIN traces USING (trace) WHERE stage = 'exploration'")
    assert effort["ape"] == f"{explored} events sent"
    planned, run = number("mutants"), number("mutant_runs WHERE trace NOTNULL")
    assert "lifecycle events" in effort["appdoctor"] and " 0 lifecycle" not in effort["appdoctor"]
    assert f"{planned} mutants planned, {run} mutants run" in effort["genie"]
    unjudged = number("beliefs WHERE state ISNULL AND result = 'not-judged'")
    assert f"{unjudged} events with too few histories" in effort["odin"]
