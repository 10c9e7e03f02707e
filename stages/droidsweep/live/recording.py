"""What was done to the live app, and the flow, login or rule that it makes."""

from dataclasses import dataclass, field
from typing import Literal

from droidsweep.base.errors import BadInput
from droidsweep.execute.secrets import token, tokens_in
from droidsweep.flows import keyboard
from droidsweep.flows.export import Exporter
from droidsweep.flows.naming import Keys
from droidsweep.flows.variables import literal
from droidsweep.flows.writing import command, scalar, short
from droidsweep.gui import actions as a
from droidsweep.gui.trace import EndReason, Step, Trace
from droidsweep.gui.wording import sentence, short_name
from droidsweep.live.aiming import written
from droidsweep.screens.names import Names

Kind = Literal["login", "rule", "flow"]


@dataclass(frozen=True)
class Assertion:
    seq: int  # of the step that it follows
    keys: Keys
    is_visible: bool

    def __str__(self) -> str:
        return f"Expect {written(self.keys)} to be {'visible' if self.is_visible else 'gone'}"


@dataclass
class Recording:
    package: str
    steps: list[Step]  # from the reset on
    assertions: list[Assertion] = field(default_factory=list)
    start: int = 0  # a login or a rule begins after this step

    def entries(self) -> list[tuple[int, str, bool]]:
        """Each step and assertion in words, with the step's number and whether it is an assertion."""
        steps = [(seq, sentence(step), False) for seq, step in enumerate(self.steps)]
        return sorted(steps + [(each.seq, str(each), True) for each in self.assertions], key=lambda entry: entry[0])

    def drop_last(self) -> bool:
        """Returns whether that was a step, and not an assertion."""
        last = len(self.steps) - 1
        if self.assertions and self.assertions[-1].seq == last:
            self.assertions.pop()
            return False
        if not last:
            raise BadInput("there is nothing to undo")
        self.steps.pop()
        self.start = min(self.start, last - 1)
        return True

    def first_of(self, kind: Kind) -> int:
        """The step after which a file of that kind begins."""
        return 0 if kind == "flow" else self.start

    def variables(self, kind: Kind) -> list[str]:
        """The names of the secrets that it needs."""
        texts = [str(a.arguments(step.action).get("text", "")) for step in self.steps[self.first_of(kind) + 1 :]]
        texts += [written(each.keys) for each in self.assertions if each.seq >= self.first_of(kind)]
        return list(dict.fromkeys(tokens_in(" ".join(texts))))

    def text(self, kind: Kind) -> str:
        """Raises BadInput, which says what is lacking, if it makes no file of that kind yet."""
        first, secrets = self.first_of(kind), {name: token(name) for name in self.variables(kind)}
        exporter = _PlainExporter(Trace("", tuple(self.steps), EndReason.DONE), secrets)
        assertions = [each for each in self.assertions if each.seq >= first]
        if len(self.steps) - 1 == first and not (kind == "flow" and assertions):
            raise BadInput("there are no steps yet")
        if kind == "rule":
            assertions = self._of_a_rule(assertions, exporter)
        lines = [] if kind == "rule" or first else ["- launchApp: {clearState: true}"]
        for seq in range(first, len(self.steps)):
            lines += exporter.commands(seq) if seq > first else []
            for each in (each for each in assertions if each.seq == seq):
                keys = {key: literal(v, secrets) if isinstance(v, str) else v for key, v in each.keys.items()}
                lines.append(command("assertVisible" if each.is_visible else "assertNotVisible", short(keys)))
        if kind == "rule" and any(line.startswith("- launchApp") for line in lines):
            raise BadInput("a rule cannot launch the app; undo that step, or save a flow")
        return "\n".join([f"appId: {scalar(self.package)}", "---", *lines]) + "\n"

    def login_screen(self) -> str:
        """A name that the login's first screen has and its last one lacks, for the config's `when`."""
        first, last = self.steps[self.start].after, self.steps[-1].after
        actions = [step.action for step in reversed(self.steps[self.start + 1 :])]
        names = [action.target.label for action in actions if isinstance(action, a.WidgetAction)]
        names += [short_name(first.activity or ""), *(widget.label for widget in first.tree or ())]
        for name in names:
            if not tokens_in(name) and Names([name]).has_screen(first) and not Names([name]).has_screen(last):
                return name
        raise BadInput("the app still shows the screen that the login began on; finish signing in, or save a flow")

    def _of_a_rule(self, assertions: list[Assertion], exporter: Exporter) -> list[Assertion]:
        """A rule with no precondition gets one: that the widget of its first step is visible."""
        if all(each.seq == self.start for each in assertions):
            raise BadInput("a rule needs an assertion after its steps, which says what must hold")
        if assertions[0].seq == self.start:
            return assertions
        is_aimed = isinstance(self.steps[self.start + 1].action, a.WidgetAction)
        if not is_aimed or "point" in (keys := exporter.target(self.start + 1)[0]):
            raise BadInput("this rule must begin with an assertion, which says on what screen it applies")
        return [Assertion(self.start, keys, is_visible=True), *assertions]


class _PlainExporter(Exporter):
    """Writes what a person would write. With no record of the widgets, the commands mean what they do in Maestro."""

    def target(self, index: int, *, is_field: bool = False) -> tuple[Keys, str]:
        return super().target(index)[0], ""

    def _close_keyboard(self, index: int) -> list[str]:
        goes_on = [step.action for step in self.steps[index + 1 : index + 2]] == [a.PressKey("enter")]
        return [command("hideKeyboard")] if keyboard.is_up(self.steps[: index + 1]) and not goes_on else []
