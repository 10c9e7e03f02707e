from functools import partial
from itertools import cycle

from droidsweep.gui.actions import Reset, Tap, Target
from droidsweep.gui.trace import Observation, Step
from droidsweep.screens.options import all_options
from droidsweep.techniques.ape.model import Model
from droidsweep.techniques.ape.priority import is_unvisited
from droidsweep.techniques.ape.screen import screen_of
from droidsweep.techniques.ape.stats import ActionStats
from tests.support.exploring import mine, run_ape
from tests.support.fake_app import ScriptedApp
from tests.support.trees import button, column, tree


class OwnDrawer(ScriptedApp):
    """Its content stays in the tree while the drawer is open, and a tap on it then only closes the drawer."""

    is_open = False

    def render(self):
        content = [button(name, id=name, on_tap=self.close) for name in ("add", "sort", "share")]
        drawer = [button("About", id="about")] if self.is_open else []
        return column(*(button(f"Drawer {x}", id=f"open_{x}", on_tap=self.toggle) for x in "xyz"), *content, *drawer)

    def toggle(self):
        self.is_open = not self.is_open

    def close(self):
        self.is_open = False


class Tabs(ScriptedApp):
    tab = "a"

    def render(self):
        tabs = (button(name, id="tab", on_tap=partial(setattr, self, "tab", name)) for name in "abc")
        return column(*tabs, button("Only here", id=f"in_{self.tab}"))


def test_a_tap_that_only_closes_a_drawer_is_no_visit_of_its_widget():
    content = [button(name, id=name) for name in ("Drawer", "Add", "Sort", "Share")]
    closed, opened = tree(*content), tree(*content, button("About", id="about"))
    steps = [Step(Reset(), None, None, Observation(closed, "Main"))]
    for words, (before, after) in zip(("Drawer", "Add", "Drawer", "Sort"), cycle([(closed, opened), (opened, closed)])):
        position = next(p for p, widget in enumerate(before) if widget.text == words)
        steps.append(Step(Tap(Target.of(before, position)), position, before, Observation(after, "Main")))
    stats = mine(steps).stats

    def unvisited(shown):
        taps = (option for option in all_options(shown) if option.kind == Tap.kind)
        return {shown[tap.position].text for tap in taps if is_unvisited(stats, screen_of("Main", shown), tap)}

    assert unvisited(closed) == {"Add", "Sort", "Share"}
    assert unvisited(opened) == {"About"}


def test_what_is_covered_is_known_to_a_later_wave():
    run_ape(OwnDrawer, 200, model=(model := Model()))
    stored = model.stats.dump()
    assert ActionStats.load(stored).overlays.covered == model.stats.overlays.covered != {}


def test_tabs_cover_nothing():
    run_ape(Tabs, 300, model=(model := Model()))
    assert model.stats.overlays.closers and not model.stats.overlays.covered
