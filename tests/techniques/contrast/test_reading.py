import pytest

from droidsweep.gui.trace import EndReason
from droidsweep.screens.mask import TIME, Mask, timeless
from droidsweep.screens.reader import Reader, Screen
from droidsweep.techniques.contrast.moves import follow, from_json, to_json
from droidsweep.techniques.contrast.roles import Role
from droidsweep.techniques.contrast.survey import survey
from tests.support.shelf_app import run_of, shelf, told
from tests.support.trees import label, listing, node, row, tree


@pytest.mark.parametrize("text", ["9:41", "09:41:07 PM", "2024-02-29", "3 minutes ago", "1h 20m", "just now"])
def test_times_read_alike(text):
    assert timeless(f"Seen {text}") == f"Seen {TIME}"


def test_amounts_are_no_times():
    assert timeless("3 in stock, 12 more") == "3 in stock, 12 more"


@pytest.mark.parametrize(
    ("one", "other", "is_alike"), [("z6.e@32c6e07", "z6.e@a01f3b2", True), ("jo@decade.org", "jo@facade.org", False)]
)
def test_the_hashes_of_objects_read_alike(one, other, is_alike):
    first, second = (Screen(tree(label(text)), "Main", Mask()).counts for text in (one, other))
    assert (first == second) is is_alike


def test_two_pictures_differ_by_their_rows():
    rows = [row(label(name), node("ImageView", id="picture")) for name in ("Cinema", "Cleaning")]
    screen = Screen(tree(listing(*rows)), "Diary", Mask())
    assert [fact.row for fact in screen.counts if fact.id == "picture"] == ["Cinema", "Cleaning"]


def test_a_masked_widget_says_nothing():
    shown = tree(label("Sunny", id="weather"), label("Hello"))
    assert [fact.text for fact in Screen(shown, "Main", Mask(names=["WEATHER"])).counts] == ["Hello"]


def test_what_was_typed_and_cancelled_changed_nothing():
    run = run_of(shelf(), "Add", "type Quokka", "Cancel", "Add", "type Okapi", "Save")
    assert run.roles == [Role.OPEN, Role.ENTER, Role.CANCEL, Role.OPEN, Role.ENTER, Role.COMMIT]
    assert [loop for loop in run.loops if run.only_looks(loop)] == [range(0, 3)]


def test_a_dialog_is_about_the_row_that_opened_it():
    assert run_of(shelf(), "long Beans", "OK").subject(1) == "Beans"


def test_a_move_never_falls_back_on_another_row():
    session = shelf()
    deletion = run_of(session, "long Beans", "OK").moves
    trace = follow(session, [*deletion, *deletion], Reader())
    assert (trace.end_reason, len(trace.steps)) == (EndReason.DIVERGED, 3)


def test_moves_survive_storage():
    moves = run_of(shelf(), "Add", 'type Quokka "é"', "back").moves
    assert from_json(to_json(moves)) == moves


def test_the_model_keeps_the_typing_that_a_form_needs():
    graph = survey([run_of(shelf(), "Add", "Save", "type Quokka", "Save", "Apples", "Beans")])
    saves = {link.closes: told(link.moves) for link in graph.links if "Save" in link.event}
    assert saves == {False: ["Save"], True: ["Name", "Save"]}
    assert [link.count for link in graph.links if "#item" in link.event] == [2]
