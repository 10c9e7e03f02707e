"""Applies the config's `[steering]` table to a session."""

import os
import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from droidsweep.base.errors import BadInput
from droidsweep.execute.guard import Guard
from droidsweep.execute.hints import Hint, Hints, read_hints
from droidsweep.execute.secrets import Secrets, not_granted, token, tokens_in
from droidsweep.execute.session import Session
from droidsweep.flows import Flow, load_flow
from droidsweep.flows.commands import Do, Touch
from droidsweep.flows.rules import check_rules
from droidsweep.flows.setup import BackendReset, Setup, SetupSteering
from droidsweep.gui.actions import SetText, TypeText
from droidsweep.pipeline.copies import LITERAL, Copies
from droidsweep.pipeline.settings import FLOW_KEYS, RULE_CHECKING, Settings
from droidsweep.screens.names import Names

_ALLOW_BUTTONS = "*:id/permission_allow*"
_VARIABLE = re.compile(r"\$\{\s*(\w+)\s*\}")
_RANGE = re.compile(r"\{-?\d+\.\.-?\d+\}")


class SteeringFiles:
    """The flows and hints of a run. The user's own may read the environment, and a store's copies may not."""

    def __init__(self, settings: Settings, worker: int = 1) -> None:
        config = settings.steering
        self.secrets = Secrets(worker)
        self.left_out: list[str] = []  # the widgets of the stored hints whose text the store does not hold
        self._stored = Copies(Path(settings.copies)) if settings.copies else None
        self._own_flows: dict[Path, None] = {}
        self._own_hints: Path | None = None
        self._needed: list[str] = []  # the secrets that the copies cannot do without
        for name in settings.secrets:
            self.secrets.add(name)
        self.secrets.labels.update(setup.when.lower() for setup in config.setup)
        self.setups = [self._flow(Path(setup.flow), is_setup=True) for setup in config.setup]
        hints = list(self._hints(Path(config.hints))) if config.hints else []
        # Every stage must hide the secrets of every flow, also of those that it does not run.
        for stage, key in FLOW_KEYS.items():
            flows = [self._flow(Path(path), is_setup=False) for path in settings.stages.get(stage, {}).get(key, ())]
            if stage == RULE_CHECKING:
                check_rules(flows)
        for name in self._needed:
            if name not in self.secrets:
                raise not_granted(name)
        self.hints = Hints(hints)

    def copy_into(self, home: Path) -> None:
        if self._own_flows or self._own_hints:
            Copies(home).write(self._own_flows, self._own_hints, self.secrets.literals)

    def share_with(self, home: Path) -> None:
        """Learns from the sweep's earlier units which literals are passwords, and tells the later ones."""
        copies = Copies(home)

        def typed(name: str, is_secret: bool) -> None:
            if copies.mark(name, self.secrets.literals[name], is_secret=is_secret):
                self.copy_into(home)

        self.secrets.on_typed = typed
        self.secrets.plain |= {name for name, text in self.secrets.literals.items() if copies.is_plain(name, text)}
        for name in filter(copies.is_secret, self.secrets.literals):
            self.secrets.add(name)

    def _flow(self, path: Path, *, is_setup: bool) -> Flow:
        flow = _load(path, self._stored)
        operations = [command.operation for command in flow.all_commands]
        selectors = (touch.selector for touch in operations if isinstance(touch, Touch))
        self.secrets.labels.update(selector.text.lower() for selector in selectors if selector and selector.text)
        if _is_copy(path, self._stored):
            self._needed += [name for name in flow.secrets if not (is_setup and was_never_typed(name, self._stored))]
            return flow
        if not flow.has_scripts:  # a password cannot be cut out of a script
            self._own_flows |= dict.fromkeys(flow.files)
        for name in flow.secrets:
            self.secrets.add(name)
        for action in (operation.action for operation in operations if isinstance(operation, Do | Touch)):
            if isinstance(action, SetText | TypeText):
                self._add_literal(path.stem, action.text)
                self.secrets.parts.setdefault(action.text, []).extend(parts := flow.parts.get(action.text, ()))
                for part in parts:
                    self._add_literal(f"part of {path.stem}", part)
        for text in flow.quoted:
            self._add_literal(path.stem, text)
        return flow

    def _hints(self, path: Path) -> Iterator[Hint]:
        self._own_hints = None if _is_copy(path, self._stored) else path
        for hint in read_hints(path):
            names, pattern = _VARIABLE.findall(hint.pattern), _VARIABLE.sub(lambda v: token(v[1]), hint.pattern)
            self.secrets.labels.add(hint.name.lower())
            if self._own_hints:
                for name in names:
                    self.secrets.add(name)
                if not _RANGE.search(pattern):
                    self._add_literal(hint.name.rpartition("/")[2], pattern)
            elif any(was_never_typed(name, self._stored) and name not in self.secrets for name in names):
                self.left_out.append(hint.name)
                continue
            self._needed += names
            yield Hint(hint.name, pattern)

    def _add_literal(self, source: str, text: str) -> None:
        """Names a literal by its file and number, which gives away no text and is the same in every sweep."""
        literals, prefix = self.secrets.literals, LITERAL + re.sub(r"\W+", "_", source[:40].upper()) + "_"
        if text.strip() and not tokens_in(text) and text not in literals.values():
            literals[f"{prefix}{1 + sum(name.startswith(prefix) for name in literals)}"] = text


def steer(session: Session, settings: Settings, worker: int, home: Path | None = None) -> None:
    """Gives the session its guard, hints and steering. `home` is the folder of the sweep that records it."""
    config, files = settings.steering, SteeringFiles(settings, worker)
    if home:
        files.share_with(home)
    setups = [
        Setup(flow, Names([setup.when]), partial(session.recorder.set_up, setup.when))
        for setup, flow in zip(config.setup, files.setups, strict=True)
    ]
    avoided = [*config.avoid, *[_ALLOW_BUTTONS] * (settings.permissions == "deny")]
    session.guard = Guard(session.device, files.secrets, Names(avoided), Names(config.avoid_activities))
    session.hints = files.hints
    has_backend = config.reset_command and not settings.har
    backend = BackendReset(config.reset_command, config.reset_folder, worker) if has_backend else None
    if setups or backend or config.avoid_activities:
        session.steering = SetupSteering(session, setups, backend, snapshot=config.snapshot)


def check_steering(settings: Settings) -> SteeringFiles:
    """Refuses a wrong file, or a secret that some worker lacks, before any work is done."""
    return [SteeringFiles(settings, worker) for worker in range(1, settings.shards + 1)][0]  # noqa: RUF015


def named_flow(name: str, settings: Settings, stage: str) -> Flow:
    """The file of this run that has that path, or is its copy, or else has its file name."""
    stored = Copies(Path(settings.copies)) if settings.copies else None
    paths = list(map(Path, settings.stages.get(stage, {}).get(FLOW_KEYS[stage], ())))
    same = [path for path in paths if path in (Path(name), stored and stored.of(name))]
    for path in same or [path for path in paths if path.name == Path(name).name]:
        return _load(path, stored)
    raise BadInput(f"the sweep ran the flow {name}; name it under {FLOW_KEYS[stage]} in the --config")


def load_copy(path: Path, stored: Copies) -> Flow:
    """Loads a stored flow, with a token for each variable. `Secrets` decides whether one may be typed."""
    if not path.is_file():
        raise BadInput(f"{stored.folder.parent} has no copy of the flow {path.name}; give the sweep's --config")
    texts = (file.read_text("utf-8", "replace") for file in stored.folder.rglob("*") if file.is_file())
    return load_flow(
        path, {name: token(name) for text in texts for name in _VARIABLE.findall(text)}, within=stored.folder
    )


def was_never_typed(name: str, stored: Copies | None) -> bool:
    """Whether the variable stands for a literal that the sweep never typed as a password."""
    return name.startswith(LITERAL) and stored is not None and not stored.is_secret(name)


def _is_copy(path: Path, stored: Copies | None) -> bool:
    return stored is not None and path.is_relative_to(stored.folder)


def _load(path: Path, stored: Copies | None) -> Flow:
    """Loads a flow, with tokens in place of the values of its environment variables."""
    if stored and _is_copy(path, stored):
        return load_copy(path, stored)
    names = {*os.environ, *(re.sub(r"_\d+$", "", name) for name in os.environ)}
    return load_flow(path, {name: token(name) for name in names})
