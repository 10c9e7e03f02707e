"""Searches spend their steps behind an app's onboarding."""

from functools import partial

import pytest

from droidsweep.history.outcome import views_of
from droidsweep.pipeline.reading import read_traces
from droidsweep.screens.reader import Reader
from droidsweep.techniques.contrast.onboarding import onboarding_in
from droidsweep.techniques.contrast.run import Run
from tests.support.fake_app import NotesApp
from tests.support.sweeps import fake_sweep, opener, query
from tests.support.trees import button, column, label

SLIDES = ("Write", "Keep", "Find", "Share", "Enjoy")


class Welcoming(NotesApp):
    """Its slides look alike, and only the last lets the user in."""

    def __init__(self, data):
        super().__init__(data)
        self.slide = 0
        if not data.get("welcomed"):
            self.stack = ["WelcomeActivity"]

    def render(self):
        if self.stack[-1] != "WelcomeActivity":
            return super().render()
        previous = button("Previous", id="previous", on_tap=partial(self.turn, -1))
        return column(label(SLIDES[self.slide], id="motto"), previous, button("On", id="on", on_tap=self.turn))

    def turn(self, by=1):
        self.slide = max(0, self.slide + by)
        if self.slide == len(SLIDES):
            self.data["welcomed"], self.stack = True, ["MainActivity"]


def onboarding_of(sweep):
    read = Reader()
    return onboarding_in(Run(trace, read) for trace in read_traces(views_of(sweep)))


def test_an_app_that_always_starts_alike_has_none(tmp_path):
    assert onboarding_of(fake_sweep(tmp_path, opener(NotesApp), techniques="ape", budget="600ev")).ways == []


@pytest.mark.slow
def test_walks_go_straight_through_it_and_no_mutant_begins_in_it(tmp_path):
    sweep = fake_sweep(tmp_path, opener(Welcoming), techniques="ape,genie,odin", budget="3000ev")
    assert [move.label for move in onboarding_of(sweep).ways[0]] == ["On"] * len(SLIDES)
    in_it = """
        SELECT DISTINCT stage, count(*) FILTER (activity LIKE '%Welcome%') FROM steps JOIN traces USING (trace)
        WHERE stage IN ('weighted-exploration', 'extension') GROUP BY stage, trace"""
    assert set(query(tmp_path, in_it)) == {("weighted-exploration", len(SLIDES)), ("extension", len(SLIDES))}
    last_wave = "FROM steps JOIN traces USING (trace) WHERE stage = 'exploration' AND unit LIKE 'w2%'"
    assert query(tmp_path, f"SELECT arg_min(seq, (trace, seq)) {last_wave} AND activity LIKE '%Main%'") == [(5,)]
    assert query(tmp_path, "SELECT min(inserted_at) FROM mutants") == [(len(SLIDES),)]
