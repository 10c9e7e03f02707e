"""Applies the config's `[steering]` table to a session, and checks afterwards that the sweep got where it had to."""

from pathlib import Path
from typing import Any

from droidsweep.gui.trace import Observation
from droidsweep.gui.tree import Flag
from droidsweep.pipeline.reading import read_trees
from droidsweep.pipeline.settings import Settings
from droidsweep.replay.guard import Guard
from droidsweep.replay.hints import Hints, load_hints
from droidsweep.replay.names import Names
from droidsweep.replay.secrets import Secrets
from droidsweep.replay.session import Session
from droidsweep.replay.steering import BackendReset, Setup, Steering, load_with_secrets
from droidsweep.store.log import Log

_ALLOW_BUTTONS = "*:id/permission_allow*"
_STUCK_SHARE, _STUCK_FROM_STEPS = 0.6, 200
_TREES_AT_ONCE = 2_000


def steer(session: Session, settings: Settings, worker: int) -> None:
    config, secrets = settings.steering, Secrets(worker)
    setups, session.hints = _load(settings, secrets)
    avoided = [*config.avoid, *[_ALLOW_BUTTONS] * (settings.permissions == "deny")]
    session.guard = Guard(secrets, Names(avoided), Names(config.avoid_activities))
    backend = BackendReset(config.reset_command, config.reset_folder, worker) if config.reset_command else None
    if setups or backend or config.avoid_activities:
        session.pilot = Steering(setups, backend, snapshot=config.snapshot)


def check_steering(settings: Settings) -> None:
    """Refuses a wrong file, or a secret that some worker lacks, before any work is done."""
    for worker in range(1, settings.shards + 1):
        _load(settings, Secrets(worker))


def _load(settings: Settings, secrets: Secrets) -> tuple[list[Setup], Hints]:
    """Every stage must hide the secrets of every flow, also of those that it does not run."""
    config = settings.steering
    for stage, key in ("stress", "scripts"), ("seed-generation", "flows"):
        for path in settings.stages.get(stage, {}).get(key, ()):
            load_with_secrets(Path(path), secrets)
    setups = [Setup(load_with_secrets(Path(setup.flow), secrets), Names([setup.when])) for setup in config.setup]
    return setups, load_hints(Path(config.hints), secrets) if config.hints else Hints()


def unreached(log: Log, required: tuple[str, ...]) -> list[str]:
    missing = {name: Names([name]) for name in required}
    query = "SELECT DISTINCT activity, tree_after FROM steps WHERE tree_after NOTNULL"
    shown: list[dict[str, Any]] = log.rows(query) if missing else []
    while missing and shown:
        batch, shown = shown[:_TREES_AT_ONCE], shown[_TREES_AT_ONCE:]
        trees = read_trees(log, {row["tree_after"] for row in batch})
        seen = [Observation(trees[row["tree_after"]], row["activity"]) for row in batch]
        missing = {name: names for name, names in missing.items() if not any(map(names.has_screen, seen))}
    return list(missing)


def stuck_at_login(log: Log) -> str | None:
    """A note, if most of the sweep was spent in front of a password field."""
    query = """
        SELECT mode(activity) FILTER (locked) AS activity, avg(locked::INT) AS share, count(*) AS steps
        FROM (SELECT activity, tree_after IN (SELECT tree FROM widgets WHERE flags & ? != 0) AS locked
              FROM steps WHERE tree_after NOTNULL)"""
    (row,) = log.rows(query, Flag.PASSWORD)
    if row["steps"] < _STUCK_FROM_STEPS or row["share"] < _STUCK_SHARE:
        return None
    return (
        f"{row['share']:.0%} of the events ended at a password field, mostly in {row['activity']}; "
        "a setup flow under [[steering.setup]] in the config can log in"
    )
