"""The exploration strategy (section III-D), with the order of choices of APE's source."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from random import Random

from droidsweep.ape import forms
from droidsweep.ape.choosers import ROUND_STEPS, Choosers, offers_ours
from droidsweep.ape.clues import Clues, ComparedIn
from droidsweep.ape.entrances import Entrances
from droidsweep.ape.experience import is_sound
from droidsweep.ape.fuzz import FUZZ_RATE, burst
from droidsweep.ape.model import Model, State
from droidsweep.ape.priority import UNVISITED_BONUS, is_unvisited, priority
from droidsweep.ape.resuming import Resuming
from droidsweep.ape.routes import Routes
from droidsweep.ape.screen import Screen, Subject, screen_of
from droidsweep.ape.swipes import Swipes
from droidsweep.device.port import Profile
from droidsweep.gui.actions import Action, BoundAction, DoubleTap, Fidelity, Reset, SetText, Stop, Swipe, Tap
from droidsweep.gui.trace import Observation, Step
from droidsweep.gui.tree import Tree
from droidsweep.replay.inputs import Inputs, Style
from droidsweep.replay.options import BACK, Option, bind, option_of, supports

TRACE_LENGTHS = (100, 300)
EPSILON = 0.05
FILL_RATE = 0.8
STALL_LIMIT = 50  # steps on one page with nothing unvisited
STALL_PER_OPTION = 5  # a page with few options is left sooner
SEARCH_PAUSE = 6  # steps without a search, after one that found nothing
TOUR_RATE = 0.12
DOUBLE_RATE = 0.5
FIRST_FUZZ_RATE = 0.15
MARKUP_RATE = 0.4
MAX_REOPENINGS = 4
MAX_ATTEMPTS = 6  # a choice can stay unvisited: the session may refuse it, or put a hint in place of its text

Choice = tuple[Option, Style | None]


class ApePolicy:
    fidelity = Fidelity.FAITHFUL

    def __init__(
        self,
        model: Model,
        rng: Random,
        profile: Profile,
        compared_in: ComparedIn = lambda _: [],
        entrances: Sequence[Action] = (),
    ) -> None:
        self._model = model
        self._experience = model.experience
        self._rng = rng
        self._profile = profile
        self._inputs = Inputs(rng)
        self._clues = Clues(compared_in, rng)
        self._activity: str | None = None
        self._routes = Routes(model)
        self._choosers = Choosers(model, self._routes)
        self._resuming = Resuming(self._has_unvisited_widget)
        self._entrances = Entrances(
            [a for a in entrances if supports(profile, a.kind)],
            self._experience.visits,
            self._has_unvisited_widget,
            rng,
        )
        self._swipes = Swipes(self._experience, rng)
        self._spent: dict[str, Screen] = {}  # by state, a screen with nothing unvisited
        self._attempts: Counter[Subject] = Counter()  # greedy ones
        self._reopened: Counter[Subject] = Counter()
        self._begin_trace()

    def _begin_trace(self) -> None:
        self._steps_left = self._rng.randint(*TRACE_LENGTHS)
        self._burst: list[Action] = []
        self._filling: forms.Filling | None = None
        self._done: Counter[Subject] = Counter()  # in this trace
        self._previous: Screen | None = None
        self._opened: tuple[Subject, Screen] | None = None  # the last form, and the tap that led to it
        self._stalled = self._pause = 0
        self._routes.restart()
        self._spent = {state: screen for state, screen in self._spent.items() if state in self._model.by_id}

    def observe(self, step: Step) -> None:
        self._model.observe(step)
        source = screen_of(self._activity, step.before) if step.before else None
        self._activity = step.after.activity
        target = screen_of(self._activity, step.after.tree) if step.after.tree else None
        self._clues.observe(step, source, target)
        self._resuming.observe(step, source, target)
        self._entrances.observe(step, target)
        self._swipes.observe(step)
        tapped = None
        if isinstance(step.action, Tap | DoubleTap) and source and target:
            tapped = source.subject(option_of(Tap(step.action.target), step.position))
            if forms.opens(source, target):
                self._opened = tapped, target
        self._choosers.observe(step, tapped)
        self._steps_left -= 1
        if isinstance(step.action, Reset):
            self._begin_trace()

    def choose(self, observation: Observation) -> BoundAction | None:
        assert observation.tree is not None
        if self._burst:
            return BoundAction(self._burst.pop(0))
        if resumed := self._resuming.next(observation.tree):
            return resumed
        screen = screen_of(observation.activity, observation.tree)
        choice = self._continue_form(screen) or self._decide(screen, observation.tree)
        self._previous = screen
        if choice is None or isinstance(choice, Action):
            return BoundAction(choice) if choice else None
        option, style = choice
        self._done[screen.subject(option)] += 1
        return self._varied(
            bind(option, observation.tree, self._inputs, style), observation.tree, screen.subject(option), style
        )

    def _varied(self, bound: BoundAction, tree: Tree, subject: Subject, style: Style | None) -> BoundAction:
        """Departure: a tap that opens a screen is once made twice, which costs no event."""
        action = bound.action
        if isinstance(action, SetText) and style is Style.VALID:
            text = self._clues.text_for(subject) or self._markup(tree, bound.position) or action.text
            return replace(bound, action=replace(action, text=text))
        if isinstance(action, Tap) and self._experience.awaits_double(subject) and self._can_double():
            self._routes.excuse()
            return replace(bound, action=DoubleTap(action.target))
        return bound

    def _markup(self, tree: Tree, position: int | None) -> str | None:
        text = None if position is None else self._inputs.markup(tree, position)
        return text if text and self._rng.random() < MARKUP_RATE else None

    def _can_double(self) -> bool:
        return supports(self._profile, DoubleTap.kind) and self._rng.random() < DOUBLE_RATE

    def _decide(self, screen: Screen, tree: Tree) -> Choice | Action | None:
        state = self._model.state_of(screen)
        self._routes.arrive(state)
        self._stalled = self._stalled + 1 if self._previous and self._previous.page == screen.page else 0
        if self._choosers.is_looking and offers_ours(screen) and self._has_unvisited_widget(screen):
            self._choosers.end_round()
            self._steps_left = TRACE_LENGTHS[0]
        if self._steps_left <= 0:
            if not self._choosers.begin_round():
                return None
            self._steps_left = ROUND_STEPS
        if self._choosers.is_looking:
            return self._look_again(screen, state)
        return (
            self._follow(screen, state)
            or self._return_to_activity(screen, state)
            or self._reopen_form(screen)
            or self._try_constants(screen)
            or self._entrances.notification(screen)
            or self._entrances.connection()
            or self._unvisited_here(screen, state)
            or (self._swipes.next(screen, tree) if supports(self._profile, Swipe.kind) else None)
            or self._entrances.other(screen)
            or self._fuzz(screen)
            or self._unvisited_elsewhere(screen, state)
            or self._tour(screen, state)
            or self._epsilon_greedy(screen, state)
        )

    def _follow(self, screen: Screen, state: State) -> Choice | None:
        if (move := self._routes.next(screen, state)) is None:
            return None
        if move.option.kind == SetText.kind:
            return move.option, Style.VALID
        was_filled = Style.VALID in move.source.content.fields.values()
        return self._submit(screen, move.option, fill=was_filled and forms.confirms(screen.subject(move.option)))

    def _look_again(self, screen: Screen, state: State) -> Choice | None:
        if choice := self._follow(screen, state):
            return choice
        self._choosers.head_for_next(state)
        if choice := self._follow(screen, state):
            return choice
        return (BACK, None) if self._choosers.may_retreat() and self._can(screen, BACK) else None

    def _return_to_activity(self, screen: Screen, state: State) -> Choice | None:
        """Keeps exploration local: an action that dropped us into a better known activity is undone."""
        visits = self._experience.visits
        left = self._previous.activity if self._previous else screen.activity
        if visits[left] >= visits[screen.activity]:
            return None
        goals = self._open_states(goal for goal in self._model.by_id.values() if goal.latest.activity == left)
        self._routes.head_for(state, goals, back=False)
        return self._follow(screen, state)

    def _reopen_form(self, screen: Screen) -> Choice | None:
        """Departure: a form that closed is probed to the end at once, as no later path may lead to it again."""
        if self._opened is None:
            return None
        opener, form = self._opened
        if self._reopened[opener] >= MAX_REOPENINGS or form.content.fields.keys().isdisjoint(self._unvisited(form)):
            self._opened = None
            return None
        option = next((option for option, subject in screen.content.subjects.items() if subject == opener), None)
        if option is None or not forms.opens(screen, form) or not self._can(screen, option):
            return None
        self._reopened[opener] += 1
        return option, None

    def _try_constants(self, screen: Screen) -> Choice | None:
        if not supports(self._profile, SetText.kind) or not self._clues.begin_trial(screen):
            return None
        self._filling = forms.Filling(
            screen, dict.fromkeys(list(screen.content.fields)[: forms.MAX_FILLS], Style.VALID)
        )
        return self._continue_form(screen)

    def _unvisited_here(self, screen: Screen, state: State) -> Choice | None:
        if not (options := self._unvisited(screen)):
            return None
        self._stalled = self._pause = 0
        self._routes.has_paid(state)
        option = self._rng.choices(options, [priority(self._experience, screen, option) for option in options])[0]
        self._attempts[screen.subject(option)] += 1
        if option.kind == SetText.kind:
            return self._fill(screen, option, forms.untried_style(self._experience, screen.subject(option)))
        return self._submit(screen, option, fill=forms.confirms(screen.subject(option)))

    def _unvisited_elsewhere(self, screen: Screen, state: State) -> Choice | None:
        """Those ahead, then those in a little-visited activity, then those behind."""
        if self._pause:
            self._pause -= 1
        else:
            goals, visits = self._open_states(self._model.by_id.values()), self._experience.visits
            little = visits.total() / (len(visits) or 1) / 4
            neglected = {goal for goal in goals if visits[self._model.by_id[goal].latest.activity] < little}
            searches = ((goals, False), (neglected, True), (goals, True))
            if not any(self._routes.head_for(state, among, back=back) for among, back in searches):
                self._pause = SEARCH_PAUSE
        if choice := self._follow(screen, state):
            return choice
        if self._experience.tally(screen.subject(BACK)).tries or not self._can(screen, BACK):
            return None
        self._pause = 0
        return BACK, None

    def _tour(self, screen: Screen, state: State) -> Choice | None:
        """Departure: heads for a little-used state now and then, since a walk alone seldom gets deep."""
        if self._rng.random() >= TOUR_RATE or not (goals := list(self._routes.reach(state, back=True))):
            return None
        uses: Counter[str] = Counter()
        for goal, _ in goals:
            uses[goal.lineage[0]] += sum(edge.count for edge in self._model.graph.leaving(goal.id))
        weights = [len(goal.latest.content.subjects) ** 0.5 / (2 + uses[goal.lineage[0]]) for goal, _ in goals]
        self._routes.start(self._rng.choices(goals, weights)[0][1])
        return self._follow(screen, state)

    def _fuzz(self, screen: Screen) -> Action | None:
        """Departure: more often on a page that has not had it yet."""
        if not (actions := burst(self._rng, self._profile)):
            return None
        option = option_of(actions[0], None)
        rate = 2 * FUZZ_RATE if self._experience.tally(screen.subject(option)).tries else FIRST_FUZZ_RATE
        if self._rng.random() >= rate or self._experience.is_fatal(screen, option):
            return None
        first, *self._burst = actions
        return first

    def _epsilon_greedy(self, screen: Screen, state: State) -> Choice | Action | None:
        options = [option for option in screen.content.subjects if self._can(screen, option)]
        trapped = BACK not in options and self._rng.random() < 0.2
        if not options or trapped or self._stalled >= min(STALL_LIMIT, STALL_PER_OPTION * len(options)):
            self._stalled = 0  # Departure: stopping the app gets out as a restart does, but keeps its data
            return Stop() if options and supports(self._profile, Stop.kind) else None
        weights = self._weights(screen, state, options, greedy=self._rng.random() >= EPSILON)
        option = self._rng.choices(options, weights)[0]
        if option.kind == SetText.kind:
            return self._fill(screen, option, forms.probing_style(self._experience, screen.subject(option), self._rng))
        fill = forms.confirms(screen.subject(option)) and self._rng.random() < FILL_RATE
        return self._submit(screen, option, fill=fill)

    def _weights(self, screen: Screen, state: State, options: list[Option], *, greedy: bool) -> list[float]:
        """Greedily, an option counts for less the more it was taken: from this state, and in this trace."""
        subjects = [screen.subject(option) for option in options]
        alike = Counter(subject.family if self._experience.is_dull(subject) else subject for subject in subjects)
        weights = []
        for option, subject in zip(options, subjects, strict=True):
            visits = sum(e.count for e in self._model.graph.outcomes(state.id, screen.action(option, state.naming)))
            weight = priority(self._experience, screen, option) * (1 if visits else 1 + UNVISITED_BONUS / 32)
            weight /= (alike[subject] or alike[subject.family]) ** 0.75
            weights.append(weight / ((1 + visits) * (1 + self._done[subject])) ** 0.5 if greedy else weight)
        return weights

    def _unvisited(self, screen: Screen) -> list[Option]:
        return [
            option
            for option in screen.content.subjects
            if is_unvisited(self._experience, screen, option)
            and supports(self._profile, option.kind)
            and self._attempts[screen.subject(option)] < MAX_ATTEMPTS
        ]

    def _has_unvisited_widget(self, screen: Screen) -> bool:
        return any(option.position is not None for option in self._unvisited(screen))

    def _open_states(self, states: Iterable[State]) -> set[str]:
        """The attached ones whose latest screen has something unvisited."""
        found = set()
        for state in states:
            if self._spent.get(state.id) is state.latest or state.id in self._routes.detached:
                continue
            if self._unvisited(state.latest):
                found.add(state.id)
            else:
                self._spent[state.id] = state.latest
        return found

    def _can(self, screen: Screen, option: Option) -> bool:
        """What is known to crash gets a rare second chance, since the crash may have had an earlier cause."""
        if not supports(self._profile, option.kind):
            return False
        if not self._experience.is_fatal(screen, option):
            return True
        return self._rng.random() < 0.1 / (1 + self._experience.tally(screen.subject(option)).crashes) ** 2

    def _fill(self, screen: Screen, field: Option, style: Style | None) -> Choice | None:
        self._filling = forms.Filling(screen, {field: style or Style.VALID})
        return self._continue_form(screen)

    def _submit(self, screen: Screen, option: Option, *, fill: bool) -> Choice | None:
        """Takes the option, after filling the form if that is wanted or if it would crash as it stands."""
        if is_sound(screen) or not supports(self._profile, SetText.kind):
            return option, None
        if (fill and option.kind == Tap.kind) or self._experience.is_fatal(screen, option, sound=False):
            self._filling = forms.Filling(screen, {}, option)
            return self._continue_form(screen)
        return option, None

    def _continue_form(self, screen: Screen) -> Choice | None:
        if self._filling is None or self._filling.done:
            return None
        return self._filling.next(screen, lambda option: self._can(screen, option), self._rng)
