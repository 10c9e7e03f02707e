"""The exploration strategy (section III-D). `heuristics` lists its rules."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from random import Random

from droidsweep.base.heuristics import Heuristic
from droidsweep.device.port import Profile
from droidsweep.gui.actions import Action, BoundAction, DoubleTap, Fidelity, Reset, SetText, Stop, Swipe, Tap
from droidsweep.gui.trace import Observation, Step
from droidsweep.gui.tree import Tree
from droidsweep.screens.inputs import Inputs, Style
from droidsweep.screens.options import BACK, Option, bind, option_of, option_taken, supports
from droidsweep.screens.purpose import Purpose
from droidsweep.techniques.ape import forms, heuristics
from droidsweep.techniques.ape.after_delete import AfterDelete
from droidsweep.techniques.ape.entry_points import EntryPoints
from droidsweep.techniques.ape.form_filler import Choice, FormFiller
from droidsweep.techniques.ape.fuzz import FUZZ_RATE, fuzz_actions
from droidsweep.techniques.ape.model import Model, State
from droidsweep.techniques.ape.navigator import Navigator
from droidsweep.techniques.ape.pickers import PickerRound, typed_entries
from droidsweep.techniques.ape.populator import Populator
from droidsweep.techniques.ape.priority import UNVISITED_BONUS, priority
from droidsweep.techniques.ape.screen import Screen, Subject, screen_of
from droidsweep.techniques.ape.screen_graph import ScreenGraph
from droidsweep.techniques.ape.swipes import Swipes
from droidsweep.techniques.ape.unvisited import Group, Rank, Unvisited

TRACE_LENGTHS = (100, 300)
EPSILON = 0.05
FILL_RATE = 0.8
STALL_LIMIT = 50  # steps on one page with nothing unvisited
STALL_PER_OPTION = 5  # a page with few options is left sooner
SEARCH_PAUSE = 6  # steps without a search, after one that found nothing
USE_POPUP_RATE = 0.8
RARE_STATE_RATE = 0.12
DOUBLE_TAP_RATE = 0.5
FIRST_FUZZ_RATE = 0.15  # on a page that has not had that fuzz event yet
MARKUP_RATE = 0.4


class ApePolicy:
    fidelity = Fidelity.FAITHFUL

    def __init__(self, model: Model, rng: Random, profile: Profile, entry_points: Sequence[Action] = ()) -> None:
        self._model = model
        self._stats = model.stats
        self._rng = rng
        self._profile = profile
        self._inputs = Inputs(rng)
        self._activity: str | None = None
        self._can_type = supports(profile, SetText.kind)
        self._navigator = Navigator(model)
        self._screens = ScreenGraph()
        self._unvisited = Unvisited(model, self._screens, profile)
        self._forms = FormFiller(self._stats, self._unvisited, self._may_take, rng, can_type=self._can_type)
        self._populator = Populator(self._screens, self._is_safe, rng)
        self._pickers = PickerRound(model, self._navigator)
        self._after_delete = AfterDelete(self._is_safe, rng)
        self._swipes = Swipes(self._stats, rng)
        supported = [action for action in entry_points if supports(profile, action.kind)]
        self._entry_points = EntryPoints(supported, self._stats.visits, self._unvisited.has_widget, rng)
        self._clear_trace()

    def _clear_trace(self) -> None:
        self._steps_left = self._rng.randint(*TRACE_LENGTHS)
        self._queued: list[Action] = []
        self._taken: Counter[Subject] = Counter()
        self._previous: Screen | None = None
        self._stalled = self._search_pause = 0
        self._last_was_random = False
        self._has_stopped_here = False

    def _begin_trace(self) -> None:
        self._clear_trace()
        self._navigator.restart()
        self._forms.restart()
        self._after_delete.restart()
        self._unvisited.restart(self._model.by_id)
        if self._can_type:
            self._populator.restart()

    def recall(self, step: Step) -> tuple[Screen | None, Screen | None]:
        """Learns from a step what the model does not store, and returns the screens before and after it."""
        source = screen_of(self._activity, step.before) if step.before else None
        self._activity = step.after.activity
        target = screen_of(self._activity, step.after.tree) if step.after.tree else None
        for learner in self._screens, self._unvisited, self._populator:
            learner.observe(step, source, target)
        return source, target

    def observe(self, step: Step) -> None:
        self._model.observe(step)
        source, target = self.recall(step)
        self._entry_points.observe(step, target)
        self._swipes.observe(step)
        tapped = None
        if isinstance(step.action, Tap | DoubleTap) and source and target:
            tapped = source.subject(option_taken(step))
            self._forms.observe_tap(tapped, source, target)
            self._after_delete.observe_tap(tapped)
        self._pickers.observe(step, tapped)
        self._steps_left -= 1
        if isinstance(step.action, Reset):
            self._begin_trace()

    def choose(self, observation: Observation) -> BoundAction | None:
        assert observation.tree is not None
        if self._queued:
            return BoundAction(self._queued.pop(0))
        screen = screen_of(observation.activity, observation.tree)
        choice = self._forms.next(screen) or self._decide(screen, observation.tree)
        self._previous = screen
        if choice is None or isinstance(choice, Action):
            return BoundAction(choice) if choice else None
        self._taken[screen.subject(choice[0])] += 1
        return self._bind(screen, observation.tree, *choice)

    def _bind(self, screen: Screen, tree: Tree, option: Option, style: Style | None) -> BoundAction:
        """Makes the option an action. A valid text may become markup, and a tap a double tap."""
        bound = bind(option, tree, self._inputs, style)
        action = bound.action
        if isinstance(action, SetText) and style is Style.VALID and bound.position is not None:
            markup = self._inputs.markup(tree, bound.position)
            if markup and self._rng.random() < MARKUP_RATE and heuristics.MARKUP:
                return replace(bound, action=replace(action, text=markup))
        if isinstance(action, Tap) and self._stats.needs_double_tap(screen.subject(option)):
            is_chosen = supports(self._profile, DoubleTap.kind) and self._rng.random() < DOUBLE_TAP_RATE
            if is_chosen and heuristics.DOUBLE_TAP:
                self._navigator.skip_check()
                return replace(bound, action=DoubleTap(action.target))
        return bound

    def _decide(self, screen: Screen, tree: Tree) -> Choice | Action | None:
        """None ends the trace."""
        state = self._model.state_of(screen)
        self._navigator.arrive(state)
        came_at_random, self._last_was_random = self._last_was_random, False
        if self._previous and self._previous.page == screen.page:
            self._stalled += 1
            came_at_random = False
        else:
            self._stalled, self._has_stopped_here = 0, False
        if self._populator.is_active:
            return self._populate(screen)
        if self._pickers.is_active:
            if choice := self._reopen_picker(screen, state):
                return choice
            self._pickers.end()
            self._steps_left = TRACE_LENGTHS[0] if self._populator.has_run else 0
        if self._steps_left <= 0:
            return self._reopen_picker(screen, state) if self._pickers.begin() else None
        if option := self._after_delete.next(screen):
            return option, None
        return self._first_choice(screen, tree, state, came_at_random)

    def _first_choice(self, screen: Screen, tree: Tree, state: State, came_at_random: bool) -> Choice | Action | None:
        unvisited = self._unvisited.first_group(screen)
        only_exits = unvisited.rank is Rank.EXIT
        choices: dict[Heuristic, Callable[[], Choice | Action | None]] = {
            heuristics.FOLLOW_PATH: lambda: self._continue_path(screen, state, unvisited),
            heuristics.GO_BACK: lambda: None if unvisited.has_plain_widget else self._go_back(screen, state),
            heuristics.REOPEN_FORM: lambda: self._forms.reopen(screen),
            heuristics.NOTIFICATION: lambda: self._entry_points.open_notification(screen),
            heuristics.GO_ONLINE: self._entry_points.go_online,
            heuristics.VISIT: lambda: None if only_exits else self._visit(screen, state, unvisited.options),
            heuristics.SUBMIT_CHANGES: lambda: self._forms.submit_changes(screen),
            heuristics.SWIPE: lambda: self._swipes.next(screen, tree) if supports(self._profile, Swipe.kind) else None,
            heuristics.VISIT_EXIT: lambda: self._visit(screen, state, unvisited.options) if only_exits else None,
            heuristics.USE_POPUP: lambda: self._use_popup(screen, state) if came_at_random else None,
            heuristics.ENTRY_POINT: lambda: self._entry_points.next(screen),
            heuristics.FUZZ: lambda: self._fuzz(screen),
            heuristics.SEEK_UNVISITED: lambda: self._seek_unvisited(screen, state),
            heuristics.REVISIT_PAGES: lambda: self._populator.revisit_page(screen),
            heuristics.SEEK_RARE_STATE: lambda: self._seek_rare_state(screen, state),
            heuristics.RANDOM_ACTION: lambda: self._epsilon_greedy(screen, state),
        }
        for heuristic, choose in choices.items():
            if heuristic.is_on and (choice := choose()):
                heuristic.uses += 1
                return choice
        return None

    def _continue_path(self, screen: Screen, state: State, unvisited: Group) -> Choice | None:
        if unvisited.has_plain_widget and self._navigator.path and heuristics.INTERRUPT_PATH:
            self._navigator.start(())
        return self._follow(screen, state)

    def _follow(self, screen: Screen, state: State) -> Choice | None:
        if (step := self._navigator.next(screen, state)) is None:
            return None
        if step.option.kind == SetText.kind:
            return step.option, Style.VALID
        was_filled = Style.VALID in step.source.content.fields.values()
        return self._forms.take(
            screen, step.option, fill=was_filled and screen.subject(step.option).does(Purpose.CONFIRM)
        )

    def _populate(self, screen: Screen) -> Choice | Action | None:
        if self._populator.has_opened_form:
            return self._forms.fill_all(screen)
        if option := self._populator.next(screen):
            return option, None
        self._steps_left = TRACE_LENGTHS[0]
        self._pickers.begin(reopen_all=True)
        return Stop() if supports(self._profile, Stop.kind) else (BACK, None)

    def _reopen_picker(self, screen: Screen, state: State) -> Choice | None:
        if (entries := typed_entries(screen)) and (self._populator.has_run or self._unvisited.has_widget(screen)):
            self._pickers.end()
            self._steps_left = TRACE_LENGTHS[0]
            return self._rng.choice(entries), None
        if not self._pickers.has_steps_left:
            return None
        if choice := self._follow(screen, state):
            return choice
        self._pickers.plan_path(state)
        if choice := self._follow(screen, state):
            return choice
        return (BACK, None) if self._pickers.may_go_back() and self._may_take(screen, BACK) else None

    def _go_back(self, screen: Screen, state: State) -> Choice | None:
        visits = self._stats.visits
        left = self._previous.activity if self._previous else screen.activity
        if visits[left] >= visits[screen.activity] or self._navigator.came_by_path:
            return None
        goals = self._goals(goal for goal in self._model.by_id.values() if goal.latest.activity == left)
        self._navigator.plan_path(state, goals, back=False)
        return self._follow(screen, state)

    def _visit(self, screen: Screen, state: State, options: list[Option]) -> Choice | None:
        if not options:
            return None
        self._stalled = self._search_pause = 0
        self._navigator.reset_trips(state)
        option = self._rng.choices(options, [priority(self._stats, screen, option) for option in options])[0]
        self._unvisited.count_attempt(screen, option)
        return self._forms.visit(screen, option)

    def _use_popup(self, screen: Screen, state: State) -> Choice | Action | None:
        if not screen.is_popup or self._rng.random() >= USE_POPUP_RATE:
            return None
        return self._epsilon_greedy(screen, state)

    def _seek_unvisited(self, screen: Screen, state: State) -> Choice | None:
        """Tries states reached without Back, then those of a little-visited activity, then all, then Back."""
        if self._search_pause:
            self._search_pause -= 1
        else:
            goals, visits = self._goals(self._model.by_id.values()), self._stats.visits
            few = visits.total() / (len(visits) or 1) / 4
            neglected = {goal for goal in goals if visits[self._model.by_id[goal].latest.activity] < few}
            searches = ((goals, False), (neglected, True), (goals, True))
            if not any(self._navigator.plan_path(state, among, back=back) for among, back in searches):
                self._search_pause = SEARCH_PAUSE
        if choice := self._follow(screen, state):
            return choice
        if self._stats.counts(screen.subject(BACK)).tries or not self._may_take(screen, BACK):
            return None
        self._search_pause = 0
        return BACK, None

    def _seek_rare_state(self, screen: Screen, state: State) -> Choice | None:
        if self._rng.random() >= RARE_STATE_RATE or not (goals := list(self._navigator.reachable(state, back=True))):
            return None
        uses: Counter[str] = Counter()
        for goal, _ in goals:
            uses[goal.page] += sum(edge.count for edge in self._model.graph.leaving(goal.id))
        weights = [len(goal.latest.content.subjects) ** 0.5 / (2 + uses[goal.page]) for goal, _ in goals]
        self._navigator.start(self._rng.choices(goals, weights)[0][1])
        return self._follow(screen, state)

    def _fuzz(self, screen: Screen) -> Action | None:
        if not (actions := fuzz_actions(self._rng, self._profile)):
            return None
        option = option_of(actions[0], None)
        rate = 2 * FUZZ_RATE if self._stats.counts(screen.subject(option)).tries else FIRST_FUZZ_RATE
        if self._rng.random() >= rate or self._stats.is_known_to_crash(screen, option):
            return None
        first, *self._queued = actions
        return first

    def _epsilon_greedy(self, screen: Screen, state: State) -> Choice | Action | None:
        options = [option for option in screen.content.subjects if self._may_take(screen, option)]
        is_trapped = BACK not in options and self._rng.random() < 0.2
        if not options or is_trapped or self._stalled >= min(STALL_LIMIT, STALL_PER_OPTION * len(options)):
            may_help = options and not self._has_stopped_here and supports(self._profile, Stop.kind)
            self._stalled, self._has_stopped_here = 0, len(self._model.by_id) > 1
            return Stop() if may_help and heuristics.STOP_WHEN_STUCK else None
        weights = self._weights(screen, state, options, greedy=self._rng.random() >= EPSILON)
        option, self._last_was_random = self._rng.choices(options, weights)[0], True
        subject = screen.subject(option)
        if option.kind == SetText.kind:
            return self._forms.fill(screen, option, forms.random_style(self._stats, subject, self._rng))
        return self._forms.take(screen, option, fill=subject.does(Purpose.CONFIRM) and self._rng.random() < FILL_RATE)

    def _weights(self, screen: Screen, state: State, options: list[Option], *, greedy: bool) -> list[float]:
        """If `greedy`, an option weighs less the more often it was taken, from this state and in this trace."""
        subjects = [screen.subject(option) for option in options]
        alike = Counter(subject.family if self._stats.is_exhausted(subject) else subject for subject in subjects)
        weights = []
        for option, subject in zip(options, subjects, strict=True):
            visits = sum(e.count for e in self._model.graph.outcomes(state.id, screen.action(option, state.naming)))
            weight = priority(self._stats, screen, option) * (1 if visits else 1 + UNVISITED_BONUS / 32)
            weight /= (alike[subject] or alike[subject.family]) ** 0.75
            weights.append(weight / ((1 + visits) * (1 + self._taken[subject])) ** 0.5 if greedy else weight)
        return weights

    def _goals(self, states: Iterable[State]) -> set[str]:
        """The ids of those that are attached and have an unvisited action."""
        return {s.id for s in states if s.id not in self._navigator.detached and self._unvisited.is_in(s)}

    def _is_safe(self, screen: Screen, option: Option) -> bool:
        return supports(self._profile, option.kind) and not self._stats.is_known_to_crash(screen, option)

    def _may_take(self, screen: Screen, option: Option) -> bool:
        """As `_is_safe`, but a known crash is retried now and then, since it may have had an earlier cause."""
        if self._is_safe(screen, option):
            return True
        crashes = self._stats.counts(screen.subject(option)).crashes
        return supports(self._profile, option.kind) and self._rng.random() < 0.1 / (1 + crashes) ** 2
