"""Applies the config's `[steering]` table to a session."""

from functools import partial
from pathlib import Path

from droidsweep.pipeline.settings import Settings
from droidsweep.replay.guard import Guard
from droidsweep.replay.hints import Hints, load_hints
from droidsweep.replay.names import Names
from droidsweep.replay.secrets import Secrets
from droidsweep.replay.session import Recorder, Session, Unrecorded
from droidsweep.replay.steering import BackendReset, Setup, Steering, load_with_secrets

_ALLOW_BUTTONS = "*:id/permission_allow*"


def steer(session: Session, settings: Settings, worker: int) -> None:
    config, secrets = settings.steering, Secrets(worker)
    setups, session.hints = _load(settings, secrets, session.recorder)
    avoided = [*config.avoid, *[_ALLOW_BUTTONS] * (settings.permissions == "deny")]
    session.guard = Guard(secrets, Names(avoided), Names(config.avoid_activities))
    backend = BackendReset(config.reset_command, config.reset_folder, worker) if config.reset_command else None
    if setups or backend or config.avoid_activities:
        session.pilot = Steering(setups, backend, snapshot=config.snapshot)


def check_steering(settings: Settings) -> None:
    """Refuses a wrong file, or a secret that some worker lacks, before any work is done."""
    for worker in range(1, settings.shards + 1):
        _load(settings, Secrets(worker), Unrecorded())


def _load(settings: Settings, secrets: Secrets, recorder: Recorder) -> tuple[list[Setup], Hints]:
    """Every stage must hide the secrets of every flow, also of those that it does not run."""
    config = settings.steering
    for stage, key in ("stress", "scripts"), ("seed-generation", "flows"):
        for path in settings.stages.get(stage, {}).get(key, ()):
            load_with_secrets(Path(path), secrets)
    setups = [
        Setup(load_with_secrets(Path(setup.flow), secrets), Names([setup.when]), partial(recorder.set_up, setup.when))
        for setup in config.setup
    ]
    return setups, load_hints(Path(config.hints), secrets) if config.hints else Hints()
