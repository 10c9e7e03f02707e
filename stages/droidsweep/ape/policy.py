"""The exploration strategy (section III-D), with the order of choices of APE's source."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from random import Random

from droidsweep.ape import forms
from droidsweep.ape.aftermath import Aftermath
from droidsweep.ape.agenda import Agenda, Due, Rank
from droidsweep.ape.choosers import Choosers, offered_ours
from droidsweep.ape.clerk import Choice, Clerk
from droidsweep.ape.entrances import Entrances
from droidsweep.ape.furnishing import Furnishing
from droidsweep.ape.fuzz import FUZZ_RATE, burst
from droidsweep.ape.model import Model, State
from droidsweep.ape.priority import UNVISITED_BONUS, priority
from droidsweep.ape.routes import Routes
from droidsweep.ape.screen import Screen, Subject, screen_of
from droidsweep.ape.signposts import Signposts
from droidsweep.ape.swipes import Swipes
from droidsweep.device.port import Profile
from droidsweep.gui.actions import Action, BoundAction, DoubleTap, Fidelity, Reset, SetText, Stop, Swipe, Tap
from droidsweep.gui.trace import Observation, Step
from droidsweep.gui.tree import Tree
from droidsweep.replay.inputs import Inputs, Style
from droidsweep.replay.options import BACK, Option, bind, option_of, option_taken, supports

TRACE_LENGTHS = (100, 300)
EPSILON = 0.05
FILL_RATE = 0.8
STALL_LIMIT = 50  # steps on one page with nothing unvisited
STALL_PER_OPTION = 5  # a page with few options is left sooner
SEARCH_PAUSE = 6  # steps without a search, after one that found nothing
GO_THROUGH_RATE = 0.8
TOUR_RATE = 0.12
DOUBLE_RATE = 0.5
FIRST_FUZZ_RATE = 0.15
MARKUP_RATE = 0.4


class ApePolicy:
    fidelity = Fidelity.FAITHFUL

    def __init__(
        self,
        model: Model,
        rng: Random,
        profile: Profile,
        entrances: Sequence[Action] = (),
    ) -> None:
        self._model = model
        self._experience = model.experience
        self._rng = rng
        self._profile = profile
        self._inputs = Inputs(rng)
        self._activity: str | None = None
        self._routes = Routes(model)
        self._choosers = Choosers(model, self._routes)
        self._signposts = Signposts()
        self._agenda = Agenda(self._experience, self._signposts, profile)
        self._furnishing = Furnishing(self._signposts, self._can_safely, rng)
        self._aftermath = Aftermath(self._can_safely, rng)
        self._entrances = Entrances(
            [a for a in entrances if supports(profile, a.kind)],
            self._experience.visits,
            self._agenda.has_widget,
            rng,
        )
        self._swipes = Swipes(self._experience, rng)
        self._can_type = supports(profile, SetText.kind)
        self._clerk = Clerk(self._experience, self._agenda, self._can, rng, can_type=self._can_type)
        self._clear_trace()

    def _clear_trace(self) -> None:
        self._steps_left = self._rng.randint(*TRACE_LENGTHS)
        self._burst: list[Action] = []
        self._done: Counter[Subject] = Counter()  # in this trace
        self._previous: Screen | None = None
        self._stalled = self._pause = 0
        self._has_drawn = False  # the last choice, at random
        self._has_stopped = False  # the app, on this page

    def _begin_trace(self) -> None:
        self._clear_trace()
        self._routes.restart()
        self._clerk.restart()
        self._aftermath.restart()
        self._agenda.restart(self._model.by_id)
        if self._can_type:
            self._furnishing.restart()

    def recall(self, step: Step) -> None:
        """Takes in a step of an earlier wave, which the model holds already."""
        self._chart(step)

    def _chart(self, step: Step) -> tuple[Screen | None, Screen | None]:
        source = screen_of(self._activity, step.before) if step.before else None
        self._activity = step.after.activity
        target = screen_of(self._activity, step.after.tree) if step.after.tree else None
        for learner in self._signposts, self._agenda, self._furnishing:
            learner.observe(step, source, target)
        return source, target

    def observe(self, step: Step) -> None:
        self._model.observe(step)
        source, target = self._chart(step)
        self._entrances.observe(step, target)
        self._swipes.observe(step)
        tapped = None
        if isinstance(step.action, Tap | DoubleTap) and source and target:
            tapped = source.subject(option_taken(step))
            self._clerk.observe_tap(tapped, source, target)
            self._aftermath.observe_tap(tapped)
        self._choosers.observe(step, tapped)
        self._steps_left -= 1
        if isinstance(step.action, Reset):
            self._begin_trace()

    def choose(self, observation: Observation) -> BoundAction | None:
        assert observation.tree is not None
        if self._burst:
            return BoundAction(self._burst.pop(0))
        screen = screen_of(observation.activity, observation.tree)
        choice = self._clerk.go_on(screen) or self._decide(screen, observation.tree)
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
            text = self._markup(tree, bound.position) or action.text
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
        has_stayed = self._previous is not None and self._previous.page == screen.page
        self._stalled, self._has_stopped = (self._stalled + 1, self._has_stopped) if has_stayed else (0, False)
        has_drawn, self._has_drawn = self._has_drawn and not has_stayed, False
        if self._furnishing.is_on:
            return self._furnish(screen)
        if self._choosers.is_looking:
            if choice := self._look_again(screen, state):
                return choice
            self._choosers.end_round()
            self._steps_left = TRACE_LENGTHS[0] if self._furnishing.has_run else 0
        if self._steps_left <= 0:
            return self._look_again(screen, state) if self._choosers.begin_round() else None
        if option := self._aftermath.next(screen):
            return option, None
        due = self._agenda.first_on(screen)
        return (
            self._travel(screen, state, due)
            or self._clerk.reopen(screen)
            or self._entrances.notification(screen)
            or self._entrances.connection()
            or (self._visit(screen, state, due) if due.rank is not Rank.LEAVES else None)
            or self._clerk.confirm_changes(screen)
            or (self._swipes.next(screen, tree) if supports(self._profile, Swipe.kind) else None)
            or self._visit(screen, state, due)
            or (self._go_through(screen, state) if has_drawn else None)
            or self._entrances.other(screen)
            or self._fuzz(screen)
            or self._unvisited_elsewhere(screen, state)
            or self._inspect(screen)
            or self._tour(screen, state)
            or self._epsilon_greedy(screen, state)
        )

    def _travel(self, screen: Screen, state: State, due: Due) -> Choice | None:
        """Departure: a path is given up for an unvisited widget on the way."""
        if due.has_plain_widget:
            self._routes.start(())
            return None
        return self._follow(screen, state) or self._return_to_activity(screen, state)

    def _follow(self, screen: Screen, state: State) -> Choice | None:
        if (move := self._routes.next(screen, state)) is None:
            return None
        if move.option.kind == SetText.kind:
            return move.option, Style.VALID
        was_filled = Style.VALID in move.source.content.fields.values()
        return self._clerk.submit(screen, move.option, fill=was_filled and forms.confirms(screen.subject(move.option)))

    def _furnish(self, screen: Screen) -> Choice | Action | None:
        if self._furnishing.has_opened_form:
            return self._clerk.fill_all(screen)
        if option := self._furnishing.next(screen):
            return option, None
        self._steps_left = TRACE_LENGTHS[0]
        self._choosers.begin_round(thorough=True)
        return Stop() if supports(self._profile, Stop.kind) else (BACK, None)

    def _look_again(self, screen: Screen, state: State) -> Choice | None:
        if (ours := offered_ours(screen)) and (self._furnishing.has_run or self._agenda.has_widget(screen)):
            self._choosers.end_round()
            self._steps_left = TRACE_LENGTHS[0]
            return self._rng.choice(ours), None
        if not self._choosers.has_steps_left:
            return None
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
        if visits[left] >= visits[screen.activity] or self._routes.has_just_moved:
            return None
        goals = self._open_states(goal for goal in self._model.by_id.values() if goal.latest.activity == left)
        self._routes.head_for(state, goals, back=False)
        return self._follow(screen, state)

    def _visit(self, screen: Screen, state: State, due: Due) -> Choice | None:
        if not (options := due.options):
            return None
        self._stalled = self._pause = 0
        self._routes.has_paid(state)
        option = self._rng.choices(options, [priority(self._experience, screen, option) for option in options])[0]
        self._agenda.attempt(screen, option)
        return self._clerk.visit(screen, option)

    def _go_through(self, screen: Screen, state: State) -> Choice | Action | None:
        """Departure: a dialog or menu that a random action opened is mostly used, where a path would only close it."""
        if not screen.content.title or self._rng.random() >= GO_THROUGH_RATE:
            return None
        return self._epsilon_greedy(screen, state)

    def _inspect(self, screen: Screen) -> Choice | None:
        option = self._furnishing.inspect(screen)
        return (option, None) if option else None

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
            # Departure: stopping the app mostly gets out as a restart does, and keeps its data.
            may_help = options and not self._has_stopped and supports(self._profile, Stop.kind)
            self._stalled, self._has_stopped = 0, len(self._model.by_id) > 1
            return Stop() if may_help else None
        weights = self._weights(screen, state, options, greedy=self._rng.random() >= EPSILON)
        option, self._has_drawn = self._rng.choices(options, weights)[0], True
        if option.kind == SetText.kind:
            return self._clerk.fill(
                screen, option, forms.probing_style(self._experience, screen.subject(option), self._rng)
            )
        fill = forms.confirms(screen.subject(option)) and self._rng.random() < FILL_RATE
        return self._clerk.submit(screen, option, fill=fill)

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

    def _open_states(self, states: Iterable[State]) -> set[str]:
        return self._agenda.open_states(state for state in states if state.id not in self._routes.detached)

    def _can_safely(self, screen: Screen, option: Option) -> bool:
        return supports(self._profile, option.kind) and not self._experience.is_fatal(screen, option)

    def _can(self, screen: Screen, option: Option) -> bool:
        """What is known to crash gets a rare second chance, since the crash may have had an earlier cause."""
        if self._can_safely(screen, option):
            return True
        crashes = self._experience.tally(screen.subject(option)).crashes
        return supports(self._profile, option.kind) and self._rng.random() < 0.1 / (1 + crashes) ** 2
