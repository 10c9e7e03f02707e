from random import Random

import pytest

from droidsweep.screens.reader import Reader
from droidsweep.techniques.contrast.survey import survey
from droidsweep.techniques.genie.effects import Effects
from droidsweep.techniques.genie.execution import MutantRunner, Result
from droidsweep.techniques.genie.independence import active_views
from droidsweep.techniques.genie.loops import INTERRUPTIONS, MOST_SIBLINGS, Search
from droidsweep.techniques.genie.ordering import ordered
from droidsweep.techniques.genie.volatility import Volatility
from tests.support.shelf_app import ShelfApp, run_of, shelf, told
from tests.support.trees import button, column, dialog, label

TOUR = ["Add", "type Quokka", "Save", "Add", "Cancel", "long Apples", "Cancel", "Beans", "Settings", "back"]


def search(longest=8, most=300):
    return Search(survey([run_of(shelf(), *TOUR)]), Random(0), longest, most)


def test_the_row_that_was_last_acted_on_is_the_active_one():
    seed = run_of(shelf(), "Apples", "Beans")
    assert {seed.last.tree[position].text for position in active_views(seed, 2)} == {"Beans"}


def test_loops_start_on_inactive_rows_and_come_back():
    loops = [told(loop.moves) for loop in search().at(run_of(shelf(), "Beans"), 1)]
    assert all(expected in loops for expected in (["Apples", "Cancel"], ["Add", "Name", "Save"], ["Cocoa"]))
    assert all(loop[0] != "Beans" for loop in loops)


def test_loops_keep_to_their_bounds():
    seed = run_of(shelf(), "Add", "type Okapi", "Save", "Add", "type Tapir", "Save")
    loops = search(longest=2).at(seed, 6)
    assert max(len(loop.moves) for loop in loops) == 2
    assert (
        len([loop for loop in loops if loop.events == ("tap CheckedTextView#item",)])
        == MOST_SIBLINGS
        < len(seed.last.rows)
    )
    assert len(search(most=4).at(seed, 6)) == 4


def test_the_first_mutants_are_varied():
    planned = list(ordered([run_of(shelf(), "Cocoa", "long Beans", "OK")], (), search(), Effects(), 1000))
    assert len(planned) > 20
    assert len({(each.loop.events, each.loop.echoes) for each in planned[:8]}) >= 6


def test_mutants_that_share_a_dead_end_are_pruned():
    session, read = shelf(), Reader()
    seed, save = run_of(session, "Cocoa", "Beans"), run_of(session, "Add", "Save").moves[1:]
    runner = MutantRunner(session, read, Random(0))
    assert runner.run(seed, 1, save, 2)[0] is Result.UNREPLAYABLE
    resets = session.device.resets
    assert runner.run(seed, 1, [*save, *seed.moves], 2) == (Result.PRUNED, None, 0)
    assert session.device.resets == resets


def test_an_insertion_that_ends_on_another_page_presses_back():
    session = shelf()
    seed, opening = run_of(session, "Cocoa", "Beans"), run_of(session, "Add").moves
    result, trace, inserted = MutantRunner(session, Reader(), Random(0)).run(seed, 1, opening, 2)
    assert (result, inserted, len(trace.steps)) == (Result.REPLAYED, 2, 5)


def test_a_menu_is_not_interrupted(monkeypatch):
    def events():
        return {loop.events for loop in search().at(run_of(shelf(), "long Apples"), 1)}

    assert ("relaunch",) in events()
    plain = ShelfApp.render
    rows = lambda app: (label(name, on_tap=app.back) for name in ("OK", "Cancel"))  # noqa: E731
    monkeypatch.setattr(ShelfApp, "render", lambda app: dialog(*rows(app)) if app.asking else plain(app))
    assert ("relaunch",) not in events()


def test_a_second_run_finds_what_changes_by_itself():
    session, volatility = shelf(), Volatility()
    assert volatility.repeat(session, run_of(session, "Cocoa"), Reader())
    assert [place.split()[-1] for place in volatility.places] == ["level"]


@pytest.mark.parametrize(("steady_seeds", "is_masked"), [(1, True), (6, False)])
def test_a_view_that_seldom_varies_is_still_read(monkeypatch, steady_seeds, is_masked):
    def line(app, name):
        return label(name + "!" * (app.age > 2000 and app.data.get("plain", False)), id="item")

    monkeypatch.setattr(ShelfApp, "line", line)
    session, volatility = shelf(), Volatility()
    for steps in [["Settings", "Plain list", "back"], *[[]] * steady_seeds]:
        volatility.repeat(session, run_of(session, *steps), Reader())
    assert any(place.endswith(" item") for place in volatility.places) is is_masked


def test_the_seeds_own_moves_on_another_item_come_early_and_on_both_sides():
    seed = run_of(shelf(), "long Beans", "OK", "Cocoa")
    first = ordered([seed], (), search(), Effects(), 12)
    assert {each.loop.echoes for each in first if told(each.loop.moves)[-1] == "OK"} >= {"earlier", "later"}


@pytest.mark.parametrize(("button_id", "is_interrupted"), [("fab_note", False), ("add_note", True)])
def test_the_menu_of_a_floating_button_is_not_interrupted(monkeypatch, button_id, is_interrupted):
    def render(app):
        more = [button("Note", id=button_id)] * bool(app.name)
        return column(*more, button("Add", id="fab", on_tap=lambda: setattr(app, "name", "open")))

    monkeypatch.setattr(ShelfApp, "render", render)
    seed = run_of(shelf(), "Add")
    loops = Search(survey([seed]), Random(0), 8, 300).at(seed, 1)
    assert any(loop.moves[0].action in INTERRUPTIONS for loop in loops) is is_interrupted
