"""`droidsweep triage`."""

import re
from datetime import UTC, datetime
from typing import Annotated

from typer import Argument, Option

from droidsweep.base.errors import BadInput
from droidsweep.cli import options as o
from droidsweep.cli.output import print_json, printable, say

_MAX_NOTE = 10_000


def triage(
    finding: Annotated[str | None, Argument(metavar="FINDING", help="A finding's id, or the start of it.")] = None,
    decision: Annotated[
        str | None,
        Argument(metavar="DECISION", help="not-a-bug, wont-fix or duplicate, which silence it; bug, which does not."),
    ] = None,
    note: Annotated[str | None, Option(metavar="TEXT", help="Why, for the next reader.")] = None,
    store: o.StoreDir = None,
    as_json: o.AsJson = False,
) -> int:
    """Record what you decided about a finding, or list decisions.

    A silenced finding stays out of lists, JUnit failures and the exit status, on every channel, until you say `bug`.
    """
    from droidsweep.cli.findings import look_up
    from droidsweep.pipeline.outcome import QUIET_DECISIONS
    from droidsweep.store.records import Decision
    from droidsweep.store.store import Store

    opened = Store(store)
    word = _checked(decision, note)
    opened.require()
    row = None if finding is None else look_up(opened, finding)
    if row and word:
        made = Decision(
            sweep=row["sweep"],
            package=opened.sweep(row["sweep"]).app.package,
            finding=row["finding"],
            decision=word,
            note=note and note.encode(errors="replace").decode(),
            decided=datetime.now(UTC),
        )
        opened.decide(made)
        effect = "It stays quiet from now on." if word in QUIET_DECISIONS else "It counts as its verdict says."
        print_json(made.model_dump(mode="json")) if as_json else say(f"{row['finding']} is now {word}. {effect}")
        return 0
    made_so_far = [made for made in opened.decisions() if row is None or made.finding == row["finding"]]
    if as_json:
        print_json([made.model_dump(mode="json") for made in made_so_far])
        return 0
    for made in made_so_far:
        say(f"{made.decided:%Y-%m-%d %H:%M}  {made.finding}  {made.decision:9}  {made.package}  {made.note or ''}")
    if not made_so_far:
        say("No decision yet. Record one with `droidsweep triage FINDING not-a-bug`.")
    return 0


def _checked(decision: str | None, note: str | None) -> str | None:
    from droidsweep.pipeline.config import nearest
    from droidsweep.pipeline.outcome import DECISIONS

    if note and len(note) > _MAX_NOTE:
        raise BadInput(f"the note is over the limit of {_MAX_NOTE:,} characters; shorten it")
    if decision is None:
        if note is not None:
            raise BadInput(f"a note goes with a decision; add one of {', '.join(DECISIONS)}")
        return None
    word = re.sub(r"[\s_]+", "-", re.sub("['’]", "", decision.strip().lower()))
    if word not in DECISIONS:
        raise BadInput(f"unknown decision {printable(decision)!r}; {nearest(word, DECISIONS)}")
    return word
