"""The file list of the paper's figure 1, through Table I and figures 3 to 5."""

from itertools import permutations

import pytest

from droidsweep.gui.actions import Reset, Tap, Target
from droidsweep.gui.trace import Observation, Step
from droidsweep.gui.tree import Flag
from droidsweep.techniques.ape.abstraction import beta
from droidsweep.techniques.ape.model import Model
from droidsweep.techniques.ape.naming import REDUCERS, DecisionTree, Node, Reducer, Rule
from droidsweep.techniques.ape.screen import screen_of
from droidsweep.techniques.ape.screen_graph import ScreenGraph
from droidsweep.techniques.ape.unvisited import Unvisited
from tests.support.fake_device import FakeDevice
from tests.support.trees import button, find, label, listing, tree

INDEX, TEXT, PARENT, TYPE = Reducer.INDEX, Reducer.TEXT, Reducer.PARENT, Reducer.TYPE
T_I, T_J = ("XLSX", "PPTX", "DOCX"), ("DOCX", "XLSX", "PPTX")


def rows_under(reducer, files):
    """The names of the rows, where the list keeps its type and the rows get `reducer`."""
    naming = DecisionTree().with_rule(Rule(("TV",), reducer))
    return [naming.name(Node(Node(None, "LV", 0, ""), "TV", index, text)) for index, text in enumerate(files)]


@pytest.mark.parametrize(
    ("reducer", "actions", "same_state", "same_file_same_action"),
    [
        pytest.param(PARENT, 1, True, True, id="Stoat"),
        pytest.param(INDEX | PARENT, 3, True, False, id="AMOLA C-Lv4"),
        pytest.param(INDEX | TEXT | PARENT, 3, False, False, id="AMOLA C-Lv5"),
        pytest.param(TEXT | PARENT, 3, True, True, id="text only"),
    ],
)
def test_table_1(reducer, actions, same_state, same_file_same_action):
    first, second = rows_under(reducer, T_I), rows_under(reducer, T_J)
    assert len(set(first)) == actions
    assert (set(first) == set(second)) == same_state
    assert (first[T_I.index("XLSX")] == second[T_J.index("XLSX")]) == same_file_same_action


def test_the_parent_reducer_reuses_the_parents_own_output():
    row = Node(Node(None, "LV", 2, ""), "TV", 1, "PPTX")
    naming = DecisionTree().with_rule(Rule(("TV",), TEXT | PARENT))
    assert naming.name(row) == "LV > * 'PPTX'"
    assert naming.with_rule(Rule(("LV",), INDEX)).name(row) == "*[2] > * 'PPTX'"
    assert naming.name(row) == "LV > * 'PPTX'", "a rule is written to a copy"


def test_beta_shrinks_as_reducers_get_finer():
    betas = {reducer.bit_count(): beta(DecisionTree(reducer)) for reducer in REDUCERS}
    assert betas == {1: 8, 2: 8, 3: 8, 4: 4}


def files(*names, extra=()):
    return tree(listing(*(label(name, flags=Flag.CLICKABLE) for name in names), id="files"), *extra)


def show(model, screen, activity="Drive"):
    model.observe(Step(Reset(), None, None, Observation(screen, activity)))


def tap(model, screen, words, leads_to=None):
    show(model, screen)
    position = find(screen, words)
    viewer = Observation(tree(label("Viewer")), leads_to or f"{words}Viewer")
    model.observe(Step(Tap(Target.of(screen, position)), position, screen, viewer))


def changes(model):
    return [(refinement.kind, refinement.before, refinement.after) for refinement in model.refinements]


def is_deterministic(model):
    labels = [(transition.source, transition.action) for transition in model.transitions()]
    return len(labels) == len(set(labels))


def drive_states(model):
    return [state for state in model.states() if state.activity == "Drive"]


def test_figure_3a_a_fixed_abstraction_stays_non_deterministic():
    model = Model(adaptive=False)
    for name in T_I:
        tap(model, files(*T_I), name)
    assert len({transition.action for transition in model.transitions()}) == 1
    assert len({transition.target for transition in model.transitions()}) == 3
    assert not model.refinements


def test_figure_5_first_the_index_then_the_text_alone():
    model = Model()
    tap(model, files(*T_I), "PPTX")
    tap(model, files(*T_J), "DOCX")
    assert changes(model) == [("action", "type", "type+index")]
    assert is_deterministic(model)

    tap(model, files(*T_I), "XLSX")  # index 0 again, and another viewer: figure 3b
    assert changes(model)[1:] == [("action", "type+index", "type+text")], "fewer states than with both"
    for order in permutations(T_I):
        tap(model, files(*order), order[0])
    assert len(drive_states(model)) == 1  # figure 3d
    assert is_deterministic(model)
    assert sum(transition.count for transition in model.transitions()) == 9, "rebuilding loses no step"


def test_figure_5_index_and_text_together_explode_and_are_coarsened_for_good():
    """With nine files, since three have fewer places than beta allows states."""
    model = Model()
    orders = [files(*"BCDEFGHI"[:place], "A", *"BCDEFGHI"[place:]) for place in range(9)]
    tap(model, orders[0], "A")
    tap(model, orders[1], "B")
    tap(model, orders[1], "A", leads_to="Elsewhere")  # neither index nor text alone explains all three
    assert [after for _, _, after in changes(model)] == ["type+index", "type+text", "type+index+text"]

    for order in orders[:8]:
        show(model, order)
    assert len(drive_states(model)) == 8
    show(model, orders[8])
    assert changes(model)[3:] == [("coarsening", "type+index+text", "type+text")]
    assert len(drive_states(model)) == 1
    assert sum(transition.count for transition in model.transitions()) == 3

    tap(model, orders[2], "A", leads_to="Nowhere")
    assert model.refinements[2].selector not in {later.selector for later in model.refinements[4:]}, "blacklisted"


@pytest.mark.parametrize(("rows", "actions"), [(3, 1), (4, 4)])
def test_a_name_may_cover_alpha_widgets_and_no_more(rows, actions):
    model = Model()
    screen = files(*"ABCD"[:rows])
    show(model, screen)
    state = model.state_of(screen_of("Drive", screen))
    assert len({name for name in state.latest.names(state.naming).values() if "TextView" in name}) == actions


def test_a_state_is_split_by_another_widget_when_the_action_cannot_be():
    def player(mode):
        return tree(button(mode, id="mode"), button("Go", id="go"))

    model = Model()
    tap(model, player("Simple"), "Go", leads_to="Simple")
    tap(model, player("Expert"), "Go", leads_to="Expert")
    (refinement,) = model.refinements
    assert (refinement.kind, refinement.selector, refinement.after) == ("state", "Button#mode(tap)", "type+text")
    assert len(drive_states(model)) == 2
    assert is_deterministic(model)


def test_non_determinism_that_no_screen_shows_is_kept():
    model = Model()
    tap(model, files("A"), "A", leads_to="Heads")
    tap(model, files("A"), "A", leads_to="Tails")
    assert not model.refinements
    assert not is_deterministic(model)


def test_a_refinement_is_written_to_that_states_copy_only():
    model = Model()
    other = files("A", "B", extra=[button("Up", id="up")])
    show(model, other)
    show(model, files(*"ABCD"))
    assert model.state_of(screen_of("Drive", other)).naming.branches == {}
    assert model.state_of(screen_of("Drive", files(*"ABCD"))).naming.branches != {}


def test_the_actions_of_a_split_state_are_unvisited_again():
    def player(mode):
        return tree(button(mode, id="mode"), button("Go", id="go"), button("Stop", id="stop"))

    def unvisited(mode):
        options = Unvisited(model, ScreenGraph(), FakeDevice().profile).on(screen_of("Drive", player(mode)))
        return {player(mode)[option.position].text for option in options if option.position is not None}

    model = Model()
    tap(model, player("Simple"), "Stop")
    tap(model, player("Simple"), "Go", leads_to="Simple")
    assert unvisited("Expert") == {"Expert"}
    tap(model, player("Expert"), "Go", leads_to="Expert")
    assert (unvisited("Simple"), unvisited("Expert")) == ({"Simple"}, {"Expert", "Stop"})
