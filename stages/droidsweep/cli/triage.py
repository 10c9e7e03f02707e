"""`droidsweep triage`."""

import re
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from droidsweep.base.errors import BadInput
from droidsweep.cli import options as o
from droidsweep.cli.output import count, print_json, printable, say

if TYPE_CHECKING:
    from droidsweep.pipeline.reading import Row
    from droidsweep.store.store import Store
    from droidsweep.store.sweep import Sweep

_MAX_NOTE = 10_000
_EFFECTS = {"bug": "It counts as its verdict says.", "fixed": "If a later sweep shows it, it is open again."}
_EFFECTS["intended"] = "A later change to the same widget is listed again."


def triage(
    finding: Annotated[
        str | None,
        Argument(
            metavar="FINDING", help="A finding's id, or the start of it. `intended` also takes all, or a sweep's id."
        ),
    ] = None,
    decision: Annotated[
        str | None,
        Argument(
            metavar="DECISION", help="intended, not-a-bug, wont-fix or duplicate, which silence it; bug; or fixed."
        ),
    ] = None,
    note: Annotated[str | None, Option(metavar="TEXT", help="Why, for the next reader.")] = None,
    flow: Annotated[
        Path | None, Option(metavar="FLOW.yaml", help="An edited reproducer, which later sweeps replay in its place.")
    ] = None,
    sweep: o.SweepId = None,
    channel: o.Channel = None,
    package: o.Package = None,
    store: o.StoreDir = None,
    as_json: o.AsJson = False,
) -> int:
    """Record what you decided about a finding, or list decisions.

    A silenced finding stays out of lists, JUnit failures and the exit status, on every channel, until you say `bug`.
    """
    from droidsweep.history.lookup import choose_sweep, look_up
    from droidsweep.history.outcome import decisions_for
    from droidsweep.store.records import Decision
    from droidsweep.store.store import Store

    opened = Store(store)
    word = _checked(decision, note, flow)
    opened.require()
    if flow and finding is None:
        raise BadInput("--flow needs the finding that it reproduces; `droidsweep findings` lists their ids")
    if finding and word == "intended" and (finding == "all" or _names_a_sweep(opened, finding)):
        _accept_all(
            opened, choose_sweep(opened, sweep if finding == "all" else finding, channel, package), note, as_json
        )
        return 0
    row = None if finding is None else look_up(opened, finding, sweep, channel, package)
    if row and word and word not in decisions_for(row):
        raise BadInput(
            f"{row['finding']} is a {row['kind']} finding, not a change; silence it with not-a-bug or wont-fix"
        )
    if row and (word or flow):
        package = package or _only_package(opened, row["finding"])
        note = note if word or note else row["triage_note"]
        made = Decision(
            sweep=row["sweep"],
            package=package,
            finding=row["finding"],
            decision=word or row["triage"] or "bug",
            note=note and note.encode(errors="replace").decode(),
            flow=_reproducer(flow, row, package) if flow else None,
            decided=datetime.now(UTC),
        )
        opened.decide(made)
        said = [f"{row['finding']} is now {word}. {_EFFECTS.get(word, 'It stays quiet from now on.')}"] if word else []
        said += [f"The next sweep replays {flow} for {row['finding']}."] if flow else []
        print_json(made.model_dump(mode="json")) if as_json else say(" ".join(said))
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


def _names_a_sweep(store: "Store", name: str) -> bool:
    """Its id starts with a date, which no finding's is likely to."""
    return "-" in name or (len(name) >= len("20250615") and any(sweep.id.startswith(name) for sweep in store.sweeps()))


def _accept_all(store: "Store", sweep: "Sweep", note: str | None, as_json: bool) -> None:
    """The open changes of the sweep that nobody has decided on."""
    from droidsweep.execute.oracle import CHANGED
    from droidsweep.history.outcome import findings_of, views_of
    from droidsweep.store.records import Decision

    shared = {"sweep": sweep.id, "package": sweep.app.package, "note": note and note.encode(errors="replace").decode()}
    changes = [row for row in findings_of(views_of(sweep), sweep) if row["kind"] == CHANGED and not row["triage"]]
    made = [
        Decision.model_validate(
            shared | {"finding": row["finding"], "decision": "intended", "decided": datetime.now(UTC)}
        )
        for row in changes
        if row["open"]
    ]
    for decision in made:
        store.decide(decision)
    if as_json:
        print_json([decision.model_dump(mode="json") for decision in made])
    else:
        say(f"Accepted {count(len(made), 'change')} of sweep {sweep.id}.")


def _only_package(store: "Store", finding: str) -> str:
    """Two flavours of an app can have the same finding, and a decision holds for one of them."""
    from droidsweep.store.views import open_views

    query = "SELECT DISTINCT package FROM findings JOIN sweeps USING (sweep) WHERE finding = ? ORDER BY 1"
    packages: list[str] = open_views(store).column(query, finding)
    if packages[1:]:
        raise BadInput(f"{finding} is a finding of {' and '.join(packages)}; choose one with --package")
    return packages[0]


def _reproducer(path: Path, finding: "Row", package: str) -> str:
    """The text of an edited flow, if it can stand in for the finding's own. Its variables become secrets."""
    from droidsweep.execute.secrets import token
    from droidsweep.flows import parse_flow
    from droidsweep.flows.document import read_flow_file

    text = read_flow_file(path)
    try:
        flow = parse_flow(text, {name: token(name) for name in re.findall(r"\$\{(\w+)\}", text)})
    except BadInput as error:
        raise BadInput(f"{path} cannot serve as a reproducer: {error}") from error
    if flow.app_id != package:
        raise BadInput(f"{path} is a flow for {flow.app_id}, and the finding is of {package}; change its appId")
    if not finding["raw"] and not flow.last_assertions:
        raise BadInput(f"{path} cannot show a bug that is no crash; end it with the assertion that fails")
    for name in flow.secrets:
        text = text.replace(f"${{{name}}}", token(name))
    return text


def _checked(decision: str | None, note: str | None, flow: Path | None) -> str | None:
    from droidsweep.history.outcome import DECISIONS
    from droidsweep.runner.config import nearest

    if note and len(note) > _MAX_NOTE:
        raise BadInput(f"the note is over the limit of {_MAX_NOTE:,} characters; shorten it")
    if decision is None:
        if note is not None and flow is None:
            raise BadInput(f"a note goes with a decision; add one of {', '.join(DECISIONS)}")
        return None
    word = re.sub(r"[\s_]+", "-", re.sub("['’]", "", decision.strip().lower()))
    if word not in DECISIONS:
        raise BadInput(f"unknown decision {printable(decision)!r}; {nearest(word, DECISIONS)}")
    return word
