from functools import partial

import pytest

from droidsweep.diagnose.comparisons import shortened, verified
from droidsweep.execute.executor import Executor
from droidsweep.execute.oracle import SetAside
from droidsweep.execute.scenario import Move, Scenario
from droidsweep.gui.actions import PressKey, Relaunch, Scroll, Target
from droidsweep.gui.diff import reference_edits
from droidsweep.gui.tree import Flag
from droidsweep.screens.reader import Reader, Screen
from droidsweep.techniques.contrast.claims import Claim, Contrast
from droidsweep.techniques.contrast.explanations import explanation
from droidsweep.techniques.contrast.moves import follow
from droidsweep.techniques.contrast.run import Run
from droidsweep.techniques.contrast.trials import Trials
from droidsweep.techniques.genie.comparison import GenieComparison
from droidsweep.techniques.genie.control import dependence, may_be_independent
from droidsweep.techniques.genie.effects import Effects
from droidsweep.techniques.genie.oracle import Mutant, judge
from tests.support.fake_app import ScriptedApp
from tests.support.fake_device import FakeDevice, fake_session
from tests.support.shelf_app import BUGS, ShelfApp, run_of, shelf, told
from tests.support.trees import button, checkbox, column, dialog, field, label, listing, node, row

CANCELLED = ["long Apples", "Cancel"]
DELETION = ["long Beans", "OK"]
ADDITION = ["Add", "type Quokka", "Save"]


def mutant_of(session, before, inserted, after):
    seed, run = run_of(session, *before, *after), run_of(session, *before, *inserted, *after)
    return Mutant(seed, run, len(before), len(inserted))


def said(mutant, effects=None):
    return [(v.rule, mutant.contrast(v).title) for v in judge(mutant, effects or Effects())[:1]]


def is_dependent(mutant):
    """It has lost an effect, and the two runs show why."""
    violations = judge(mutant, Effects())
    return bool(violations) and not any(may_be_independent(mutant, violation) for violation in violations)


def controlled(session, mutant):
    """Why the control run clears the mutant's first violation."""
    violation = judge(mutant, Effects())[0]
    assert may_be_independent(mutant, violation)
    return dependence(mutant, violation, Trials(Executor(session), Reader()))


@pytest.mark.parametrize("effects", [Effects(), Effects(reference_edits)])
def test_the_wrong_item_is_deleted(effects):
    found = said(mutant_of(shelf("choice"), [], CANCELLED, DELETION), effects)
    assert found == [("missing", "Tap “OK” in MainActivity: “Beans” is shown, and should not be")]


def test_a_tick_is_lost_to_another_item():
    mutant = mutant_of(session := shelf("ticks"), ["Cocoa"], ADDITION, [])
    assert controlled(session, mutant) is None
    assert said(mutant) == [("undone", "Tap “Save” in EditActivity: “Cocoa” is unchecked instead of checked")]


@pytest.mark.parametrize("inserted", [CANCELLED, ADDITION, ["Apples"], ["long Apples", "OK"]])
def test_an_insertion_may_add_effects(inserted):
    mutant = mutant_of(shelf(), ["Cocoa"], inserted, DELETION)
    assert mutant.has_returned
    assert said(mutant) == []


def test_a_setting_may_change_anything():
    mutant = mutant_of(shelf(), ["Cocoa"], ["Settings", "Plain list", "back"], ["Beans"])
    assert is_dependent(mutant)


def test_a_mark_that_only_one_row_can_have_is_cleared_by_the_control_run(monkeypatch):
    def line(app, name):
        choose = partial(app.items.update, {other: other == name for other in app.items})
        return checkbox(name, app.items[name], id="item", on_tap=choose)

    monkeypatch.setattr(ShelfApp, "line", line)
    mutant = mutant_of(session := shelf(), ["Cocoa"], ["Apples"], [])
    assert controlled(session, mutant) == "the insertion and the effect replace each other"


def test_an_insertion_that_takes_an_earlier_choice_again_is_cleared_by_the_control_run(monkeypatch):
    def line(app, name):
        choose = partial(app.items.update, {other: other == name for other in app.items})
        return checkbox(name, app.items[name], id="item", on_tap=choose)

    monkeypatch.setattr(ShelfApp, "line", line)
    mutant = mutant_of(session := shelf(), ["Apples", "Cocoa"], ["Beans", "Apples"], [])
    trials = Trials(Executor(session), Reader())
    violations = [each for each in judge(mutant, Effects()) if may_be_independent(mutant, each)]
    assert violations and all(dependence(mutant, violation, trials) for violation in violations)


def test_an_insertion_amid_the_steps_of_an_effect_is_not_independent():
    mutant = mutant_of(shelf(), [*ADDITION, "Add", "type Okapi"], ["type Tapir"], ["Save"])
    assert is_dependent(mutant)


def test_an_insertion_that_ends_a_selection_is_not_independent(monkeypatch):
    plain = ShelfApp.render

    def render(app):
        chosen = sum(app.items.values())
        bar = [label("", id="action_mode_close_button"), label(f"{chosen} chosen")] if chosen else []
        return column(*bar, plain(app)) if app.stack == ["MainActivity"] else plain(app)

    monkeypatch.setattr(ShelfApp, "render", render)
    monkeypatch.setattr(ShelfApp, "cancel", lambda app: (app.items.update(Cocoa=False), app.back()))
    assert is_dependent(mutant_of(shelf(), ["Cocoa"], ["Add", "Cancel"], []))


def test_an_insertion_that_ends_on_another_tab_has_lost_no_item(monkeypatch):
    def render(app):
        tabs = [button(name, id=name, on_tap=partial(setattr, app, "problem", name)) for name in ("Items", "Plan")]
        own = [label(f"{app.problem or 'Items'} {part}") for part in ("head", "foot")]
        return column(*own, row(*tabs), node("ListView", *map(app.line, app.items if app.problem != "Plan" else ())))

    monkeypatch.setattr(ShelfApp, "render", render)
    monkeypatch.setattr(Screen, "title", "")
    assert is_dependent(mutant_of(shelf(), ["Cocoa"], ["Plan"], []))


def test_an_insertion_that_only_seems_to_look_is_cleared_by_the_control_run(monkeypatch):
    def cancel(app):
        app.data["drafts"] = app.data.get("drafts", 0) + 1
        app.back()

    def render(app):
        drop = lambda: app.data.update(drafts=app.data["drafts"] - 1)  # noqa: E731
        drafts = (label("Draft", id="item", on_tap=drop) for _ in range(app.data.get("drafts", 0)))
        return column(button("Add", on_tap=app.edit), node("ListView", *drafts)) if len(app.stack) == 1 else plain(app)

    plain = ShelfApp.render
    monkeypatch.setattr(ShelfApp, "cancel", cancel)
    monkeypatch.setattr(ShelfApp, "render", render)
    mutant = mutant_of(session := shelf(), ["Add", "Cancel", "Draft"], ["Add", "Cancel"], [])
    assert controlled(session, mutant) == "the insertion hides or changes that in either order"


def test_a_form_on_the_lists_own_page_adds_another_item(monkeypatch):
    def render(app):
        def add():
            app.items.update(dict.fromkeys([*app.items, app.name], False))
            app.name = ""

        name = field(app.name, id="name", on_text=partial(setattr, app, "name"))
        return column(name, button("Add", on_tap=add), node("ListView", *map(app.line, app.items)))

    monkeypatch.setattr(ShelfApp, "render", render)
    mutant = mutant_of(session := shelf(), ["Cocoa"], ["type Quokka", "Add"], [])
    assert controlled(session, mutant) is None


def test_back_on_the_pivots_own_page_leaves_it(monkeypatch):
    monkeypatch.setattr(ShelfApp, "back", lambda app: app.items.update(Cocoa=False))
    assert not mutant_of(shelf(), ["Cocoa"], ["back"], []).has_returned


def test_an_effect_between_any_two_sights_is_checked(monkeypatch):
    """Neither the first sight of the list nor the last has the item whose deletion is undone."""
    monkeypatch.setattr(ShelfApp, "cancel", lambda app: (app.items.update(Quokka=False), app.back()))
    mutant = mutant_of(shelf(), [*ADDITION, "long Quokka", "OK", "Cocoa"], ["Add", "Cancel"], [])
    assert said(mutant) == [("undone", "Tap “Cancel” in EditActivity: “Quokka” is shown, and should not be")]


def test_an_insertion_that_ends_elsewhere_is_dropped():
    mutant = mutant_of(shelf(), ["Cocoa"], ["Add"], [])
    assert (mutant.has_returned, said(mutant)) == (False, [])


def test_a_form_that_was_left_and_opened_again_is_rightly_empty():
    assert not mutant_of(shelf(), ["Add", "type Quokka"], ["Cancel", "Add"], []).has_returned


def test_a_rebuilt_screen_must_stay_on_its_page(monkeypatch):
    def relaunched():
        session = shelf()
        seed = run_of(session, "Settings")
        return Mutant(seed, Run(follow(session, [*seed.moves, Move(Relaunch())], Reader()), Reader()), 1, 1)

    assert said(relaunched()) == []
    monkeypatch.setattr(ShelfApp, "recreate", ShelfApp.back)
    assert "it shows MainActivity instead of SettingsActivity" in said(relaunched())[0][1]


def test_it_cannot_see_a_bug_that_only_adds_something():
    mutant = mutant_of(shelf(*BUGS), [], ["Add", "Save", "Cancel"], ["Add"])
    assert "Enter a name" in [fact.text for fact in mutant.run.last.counts]
    assert said(mutant) == []


def test_shortening_keeps_the_steps_that_make_an_insertion_independent(monkeypatch):
    """The bug deletes the newest picture. A second picture of the same item would rightly stay too."""

    def render(app):
        pictures = app.data.setdefault("pictures", [])
        rows = [
            row(label(name, on_tap=partial(setattr, app, "name", name)), *[picture(pictures)] * pictures.count(name))
            for name in app.items
        ]
        return column(button("Snap", on_tap=lambda: pictures.append(app.name)), node("ListView", *rows))

    def picture(pictures):
        return node("ImageView", id="picture", description="Picture", on_tap=pictures.pop)

    monkeypatch.setattr(ShelfApp, "render", render)
    mutant = mutant_of(session := shelf(), ["Apples", "Snap"], ["Beans", "Snap"], ["Picture"])
    comparison = GenieComparison(mutant.contrast(judge(mutant, Effects())[0]), Trials(Executor(session), Reader()))
    assert told(shortened(comparison).scenario.moves) == ["Apples", "Snap", "Beans", "Snap", "Picture"]


def test_a_report_is_shortened_on_both_sides_and_its_flows_tell_them_apart():
    session = shelf("choice")
    mutant = mutant_of(session, ["Cocoa", *ADDITION], ["Add", "back", *CANCELLED], ["Add", "Cancel", *DELETION])
    found = shortened(
        GenieComparison(mutant.contrast(judge(mutant, Effects())[0]), Trials(Executor(session), Reader()))
    )
    assert (told(found.scenario.moves), found.causes) == (["Apples", "Cancel", "Beans", "OK"], (1, 2))
    assert "assertNotVisible" in verified(Executor(session), found, 2).flow
    with pytest.raises(SetAside, match="does not always fail"):
        verified(Executor(shelf()), found, 2)


@pytest.mark.parametrize(("key", "is_reported"), [("enter", False), ("back", True)])
def test_a_row_that_a_key_has_highlighted_is_no_choice(monkeypatch, key, is_reported):
    def line(app, name):
        return label(name, id="item", flags=Flag.SELECTED * (name == app.problem), on_tap=app.edit)

    def apply(device, action, position):
        if isinstance(action, PressKey):
            device.task.problem = "Beans"
        else:
            plain(device, action, position)

    plain = FakeDevice._apply
    monkeypatch.setattr(FakeDevice, "_apply", apply)
    monkeypatch.setattr(ShelfApp, "line", line)
    monkeypatch.setattr(ShelfApp, "recreate", lambda app: setattr(app, "problem", ""))
    session, read, moves = shelf(), Reader(), [Move(PressKey(key)), Move(Relaunch())]
    usual, deviant = (Run(follow(session, moves[:count], read), read) for count in (1, 2))
    claim = Claim(next(fact for fact in usual.last.counts if fact.state == "selected"))
    reason = explanation(Contrast(usual, deviant, (1,), claim), Trials(Executor(session), read))
    assert (reason is None) is is_reported


def test_a_deletion_must_leave_the_other_items_alone(monkeypatch):
    plain = ShelfApp.delete
    monkeypatch.setattr(ShelfApp, "delete", lambda app: (plain(app), app.items.update(Cocoa=False)))
    monkeypatch.setattr(ShelfApp, "render", lambda app, page=ShelfApp.render: asking(app) if app.asking else page(app))

    def asking(app):
        return dialog(button("Delete", on_tap=app.delete))

    session = shelf()
    assert controlled(session, mutant_of(session, ["Cocoa"], ["long Beans", "Delete"], [])) is None


def test_the_top_of_a_page_that_scrolls_is_no_title(monkeypatch):
    def render(app):
        texts = (label(text) for text in ("Courses", "Grades", *"ABCDEFGHIJKL")[bool(app.name) :])
        return listing(column(*texts), on_scroll=partial(setattr, app, "name"))

    monkeypatch.setattr(ShelfApp, "render", render)
    monkeypatch.setattr(ShelfApp, "recreate", lambda app: setattr(app, "name", ""))
    session, read = shelf(), Reader()
    scroll = Scroll(Target.of(run_of(session).last.tree, 1), "down")
    runs = (Executor(session).run(Scenario([Move(scroll), Move(Relaunch())][:count])) for count in (1, 2))
    mutant = Mutant(*(Run(trace, read) for trace in runs), 1, 1)
    found = mutant.contrast(judge(mutant, Effects())[0])
    assert "the title is “Courses”" in found.title
    assert "scrolled" in explanation(found, Trials(Executor(session), read))


def test_a_command_inside_a_folder_is_about_all_of_its_items(monkeypatch):
    def render(app, page=ShelfApp.render):
        if app.stack[-1] == "MainActivity":
            opening = partial(app.stack.append, "FolderActivity")
            return node("ListView", *(label(name, id="folder", on_tap=opening) for name in ("Pantry", "Cellar")))
        clear = button("Clear", id="clear", on_tap=lambda: app.items.update(dict.fromkeys(app.items, False)))
        return column(clear, page(app))

    monkeypatch.setattr(ShelfApp, "render", render)
    assert is_dependent(mutant_of(shelf(), ["Pantry", "Cocoa"], ["Clear"], []))


def test_a_move_may_hit_either_of_two_items_with_one_name():
    class Moods(ScriptedApp):
        def render(self):
            moods = self.data.setdefault("moods", [["Joy", "rain"], ["Calm", "tea"]])
            adding = button("Add", id="add", on_tap=partial(self.stack.append, "EditActivity"))
            if self.stack[-1] == "EditActivity":
                saving = button("Save", on_tap=lambda: (moods.insert(0, ["Joy", "sun"]), self.back()))
                return column(field(id="name"), saving)
            lines = [(mood, partial(mood.__setitem__, 0, "Fear")) for mood in moods]
            rows = (row(label(name, id="mood", on_tap=tap), label(note, id="note")) for (name, note), tap in lines)
            return column(adding, node("ListView", *rows))

    assert is_dependent(mutant_of(fake_session(Moods), [], ["Add", "type sun", "Save"], ["Joy"]))


@pytest.mark.parametrize(
    ("steps", "is_reported"), [(["Settings", "back"], False), (["Count", "Settings", "back"], True)]
)
def test_a_rebuild_may_take_what_a_mere_look_has_left_behind(steps, is_reported):
    class Marking(ScriptedApp):
        mark = "None"

        def render(self):
            if self.stack[-1] != "MainActivity":
                return column(label("Nothing"))
            settings = button("Settings", on_tap=lambda: (self.stack.append("OtherActivity"), self.set("Seen")))
            return column(settings, button("Count", on_tap=partial(self.set, "Counted")), label(self.mark, id="mark"))

        def set(self, mark):
            self.mark = mark if self.mark == "None" else self.mark

        def recreate(self):
            self.mark = "None"

    seed, read = run_of(session := fake_session(Marking), *steps), Reader()
    mutant = Mutant(seed, Run(follow(session, [*seed.moves, Move(Relaunch())], read), read), len(seed), 1)
    assert is_dependent(mutant) is not is_reported
