import re

from droidsweep.history.outcome import views_of
from droidsweep.report.effort import effort_of
from tests.support.sweeps import fake_sweep


def figures(line):
    return [int(figure.replace(",", "")) for figure in re.findall(r"\d[\d,]*", line)]


def test_each_technique_that_ran_says_how_much_it_got_done(tmp_path):
    log = views_of(fake_sweep(tmp_path / "store", techniques="ape,appdoctor,genie,odin", budget="900ev"))
    effort = {technique: figures(line) for technique, line in effort_of(log).items()}
    assert list(effort) == ["ape", "appdoctor", "genie", "odin"]
    (explored,) = log.column("SELECT sum(steps) FROM traces WHERE stage = 'exploration'")
    assert effort["ape"] == [explored, 5]  # the list, the editor, the settings, the menu and the dialog
    assert 0 < effort["appdoctor"][0] < effort["appdoctor"][1]
    assert 0 < effort["genie"][0] <= effort["genie"][1] == log.column("SELECT count(*) FROM mutants")[0]
    judged, events = effort["odin"]
    (note,) = log.column("SELECT message FROM notes WHERE stage = 'clustering'")
    assert f"{events - judged} of {events} events" in note


def test_a_stage_that_two_techniques_share_counts_for_neither(tmp_path):
    assert list(effort_of(views_of(fake_sweep(tmp_path / "store", techniques="genie", budget="100ev")))) == ["genie"]
