"""Every table, declared once. Stores must open in later versions: add nullable columns, and never reinterpret one."""

from dataclasses import dataclass

import pyarrow as pa

TEXT, INT, LONG, REAL, BOOL, BYTES = pa.string(), pa.int32(), pa.int64(), pa.float64(), pa.bool_(), pa.binary()
TEXTS, INTS = pa.list_(TEXT), pa.list_(INT)
TIME = pa.timestamp("us")  # UTC


@dataclass(frozen=True)
class Table:
    name: str
    about: str
    columns: tuple[tuple[str, pa.DataType], ...]
    key: tuple[str, ...] = ()  # if set, rows are content-addressed: those with one key are the same, and one is kept

    @property
    def schema(self) -> pa.Schema:
        """The writer fills in `sweep` and `run`."""
        return pa.schema([("sweep", TEXT), ("run", TEXT), *self.columns])


TABLES: dict[str, Table] = {}


def _table(name: str, about: str, key: tuple[str, ...] = (), /, **columns: pa.DataType) -> Table:
    TABLES[name] = Table(name, about, tuple((column.rstrip("_"), kind) for column, kind in columns.items()), key)
    return TABLES[name]


# Facts: what the device showed, and what was done to it.

TRACES = _table(
    "traces",
    "One run of the app, from a wipe to its end",
    trace=TEXT,
    stage=TEXT,
    device=TEXT,
    serial=TEXT,
    unit=TEXT,
    end_reason=TEXT,
    steps=INT,
)
STEPS = _table(
    "steps",
    "An action and what the device showed after it",
    trace=TEXT,
    seq=INT,
    action=TEXT,
    arguments=TEXT,
    fidelity=TEXT,
    position=INT,
    activity=TEXT,
    tree_before=TEXT,
    tree_after=TEXT,
    settled=BOOL,
    duration_ms=REAL,
    methods=INTS,
    saved_state=TEXT,
    notices=TEXTS,
    screenshot=TEXT,
    time=TIME,
)
WIDGETS = _table(
    "widgets",
    "The widgets of each distinct tree, in pre-order",
    ("tree", "position"),
    tree=TEXT,
    position=INT,
    parent=INT,
    class_=TEXT,
    resource_id=TEXT,
    text=TEXT,
    description=TEXT,
    hint=TEXT,
    input_type=INT,
    flags=INT,
    x1=INT,
    y1=INT,
    x2=INT,
    y2=INT,
    text_name=TEXT,
    description_name=TEXT,
    hint_name=TEXT,
)
FAILURES = _table(
    "failures",
    "Each crash or hang that was seen, with the signature read from its raw text",
    trace=TEXT,
    seq=INT,
    kind=TEXT,
    raw=TEXT,
    signature=TEXT,
    exception=TEXT,
    top_app_frame=TEXT,
    shrunk=TEXT,
)
LOGS = _table(
    "logs", "What the app logged during each step", trace=TEXT, seq=INT, line=INT, level=TEXT, tag=TEXT, message=TEXT
)
REQUESTS = _table(
    "requests",
    "Each HTTP request of the app, with stand-ins for its secrets",
    trace=TEXT,
    seq=INT,
    place=INT,
    method=TEXT,
    url=TEXT,
    status=INT,
    source=TEXT,
    route=TEXT,
    body=TEXT,
    repeatable=BOOL,
    fault=TEXT,
    setup=BOOL,
)
EXCHANGES = _table(
    "exchanges",
    "The recording: each request that a real server answered, with its answer",
    trace=TEXT,
    place=INT,
    started=TIME,
    method=TEXT,
    url=TEXT,
    request_headers=TEXT,
    request_body=TEXT,
    status=INT,
    response_headers=TEXT,
    response_body=TEXT,
    certificates=TEXTS,
)
BODIES = _table("bodies", "What `exchanges` refers to, by content hash", ("body",), body=TEXT, content=BYTES)
SCREENSHOTS = _table("screenshots", "Pictures, by content hash", ("screenshot",), screenshot=TEXT, png=BYTES)
METHODS = _table("methods", "The app's own methods, which steps.methods refers to", method=INT, name=TEXT)
SETUPS = _table("setups", "The setup flows that ran, once for each unit of work", screen=TEXT)

# Runs on an old build stand apart, so that the tables above speak of the sweep's own build alone.
OLD_TRACES = _table("old_traces", "As `traces`, for runs on the build compared with", **dict(TRACES.columns))
OLD_STEPS = _table("old_steps", "As `steps`, for `old_traces`", **dict(STEPS.columns))
OLD_REQUESTS = _table("old_requests", "As `requests`, for `old_traces`", **dict(REQUESTS.columns))

_OF_HTTP = (REQUESTS, OLD_REQUESTS, EXCHANGES, BODIES)
FACTS = (TRACES, STEPS, WIDGETS, FAILURES, LOGS, SCREENSHOTS, METHODS, SETUPS, OLD_TRACES, OLD_STEPS, *_OF_HTTP)

IMPORTS = _table("imports", "The file or folder that each imported trace was read from", trace=TEXT, source=TEXT)

# Derived: any of these can be made again from the facts.

SNAPSHOTS = _table("snapshots", "Models that one wave hands to the next", snapshot=TEXT, seq=INT, kind=TEXT, value=TEXT)
MODELS = _table("models", "Models that one sweep hands to the next", snapshot=TEXT, seq=INT, kind=TEXT, value=TEXT)
STATES = _table(
    "states",
    "Which trees a model counts as one state",
    model=TEXT,
    state=TEXT,
    activity=TEXT,
    actions=INT,
    trees=TEXTS,
    typed=TEXTS,
)
TRANSITIONS = _table(
    "transitions",
    "A model's edges; target is null where the app left or died",
    model=TEXT,
    source=TEXT,
    action=TEXT,
    target=TEXT,
    count=INT,
    role=TEXT,
    closes=BOOL,
    affects_items=BOOL,
    moves=TEXT,
)
REFINEMENTS = _table(
    "refinements",
    "Each change that APE made to its abstraction",
    seq=INT,
    kind=TEXT,
    activity=TEXT,
    state=TEXT,
    selector=TEXT,
    before=TEXT,
    after=TEXT,
    cause=TEXT,
)
REACH = _table(
    "reach",
    "Every activity and method of the app, and whether the sweep reached it",
    unit=TEXT,
    name=TEXT,
    reached=BOOL,
)
COVERAGE = _table("coverage", "How much of the app was reached", unit=TEXT, reached=INT, total=INT)
ASYNC_SITES = _table(
    "async_sites",
    "Each place where the scan suspects an async error; `chain` leads from the start of the work to the use",
    suspect=TEXT,
    rule=TEXT,
    pattern=INT,
    api=TEXT,
    method=TEXT,
    file=TEXT,
    line=INT,
    chain=TEXTS,
    detail=TEXT,
)
ASYNC_CHECKS = _table(
    "async_checks",
    "What came of trying each suspect: confirmed, or else not-shown, not-reached or not-tried, and why",
    suspect=TEXT,
    result=TEXT,
    reason=TEXT,
    attempts=INT,
    finding=TEXT,
)
MASKS = _table("masks", "The views that differed between two runs of a seed, and that no oracle reads", view=TEXT)
SEEDS = _table("seeds", "Genie's seed tests", trace=TEXT, source=TEXT, steps=INT, repeats=BOOL)
MUTANTS = _table(
    "mutants",
    "The mutants that Genie planned, each a seed with more moves at one position",
    mutant=INT,
    seed=TEXT,
    inserted_at=INT,
    stop=INT,
    events=TEXTS,
    moves=TEXT,
)
MUTANT_RUNS = _table(
    "mutant_runs", "What came of running each mutant", mutant=INT, result=TEXT, trace=TEXT, inserted=INT
)
INPUTS = _table(
    "inputs",
    "The traces that Odin's model is mined from, as it sees them",
    trace=TEXT,
    layouts=TEXTS,
    events=TEXTS,
    dropped=INT,
    on_target=BOOL,
)
BALANCE = _table(
    "balance", "How many inputs reach each state of Odin's frozen model", state=TEXT, generated=INT, calibrated=INT
)
BELIEFS = _table(
    "beliefs",
    "What Odin made of the behaviours of each state and event",
    activity=TEXT,
    place=TEXT,
    state=TEXT,
    event=TEXT,
    behaviours=INT,
    clusters=INT,
    rules=TEXTS,
    result=TEXT,
)
VIOLATIONS = _table(
    "violations",
    "Each sighting that a comparison of two runs ranked, before any replay",
    finding=TEXT,
    technique=TEXT,
    rank=INT,
    rule=TEXT,
    title=TEXT,
    trace=TEXT,
    seq=INT,
    usual_trace=TEXT,
    usual_seq=INT,
    seen=INT,
    usual_seen=INT,
    argument=TEXT,
)
CODE_CHANGES = _table(
    "code_changes",
    "The methods and resources in which the build differs from the one compared with",
    unit=TEXT,
    change=TEXT,
    name=TEXT,
    source_name=TEXT,
    old_name=TEXT,
    edits=INT,
    near=TEXTS,
)
PAIRS = _table(
    "pairs",
    "A run on each build, and the steps that both took",
    trace=TEXT,
    old_trace=TEXT,
    seqs=INTS,
    old_seqs=INTS,
    old_leads=BOOL,
)
CHANGES = _table(
    "changes",
    "What each finding of a comparison of two builds consists of",
    finding=TEXT,
    activity=TEXT,
    widget=TEXT,
    old=TEXT,
    new=TEXT,
)
CONTRASTS = _table(
    "contrasts",
    "What came of replaying each violation; for a finding, the usual run beside the deviant one",
    finding=TEXT,
    technique=TEXT,
    result=TEXT,
    trace=TEXT,
    usual_trace=TEXT,
    matter=INTS,
    position=INT,
    usual_position=INT,
    seen=INT,
    usual_seen=INT,
    usual_flow=TEXT,
)
FLOW_RUNS = _table("flow_runs", "What came of each flow that seeded the sweep", flow=TEXT, trace=TEXT, outcome=TEXT)
RULES = _table("rules", "The team's rules, and how often each was checked and failed", rule=TEXT)
RULE_CHECKS = _table(
    "rule_checks", "Each time that a rule was begun", rule=TEXT, trace=TEXT, seq=INT, result=TEXT, reason=TEXT
)
CANDIDATES = _table(
    "candidates",
    "Each sighting of a bug that a stage hands to diagnosis; `symptom` and `argument` name the check that it shows",
    finding=TEXT,
    technique=TEXT,
    kind=TEXT,
    symptom=TEXT,
    argument=TEXT,
    title=TEXT,
    evidence=TEXT,
    trace=TEXT,
    seq=INT,
    severity=TEXT,
)
FINDINGS = _table(
    "findings",
    "One row for each distinct bug of a sweep, with its verdict and reproducer",
    finding=TEXT,
    technique=TEXT,
    kind=TEXT,
    verdict=TEXT,
    title=TEXT,
    exception=TEXT,
    top_app_frame=TEXT,
    hits=INT,
    tries=INT,
    device=TEXT,
    steps=INT,
    flow=TEXT,
    trace=TEXT,
    seen=INT,
    evidence=TEXT,
    raw=TEXT,
    rank=INT,
    severity=TEXT,
    minimal=BOOL,
)

CONFIRMATIONS = _table(
    "confirmations",
    "What each finding's reproducer did on the device of --confirm-on",
    finding=TEXT,
    device=TEXT,
    hits=INT,
    tries=INT,
    diverged=INT,
)

# History. A sweep holds a copy of all that it inherited, so its findings read the same once earlier sweeps are gone.

BACKLOG = _table(
    "backlog",
    "The findings of earlier sweeps, as they stood when this one began",
    **dict(FINDINGS.columns),
    open=BOOL,
    first_seen=TEXT,
    first_version=TEXT,
    last_seen=TEXT,
    last_apk=TEXT,
    in_baseline=TEXT,
)
BASELINES = _table(
    "baselines",
    "The build that a sweep's findings are judged against; a sweep with none has no row",
    baseline=TEXT,
    channel=TEXT,
    version=TEXT,
    apk_sha256=TEXT,
)
BASELINE_REPLAYS = _table(
    "baseline_replays",
    "What the reproducer of each finding that seemed new did on the baseline build",
    finding=TEXT,
    hits=INT,
    tries=INT,
    reason=TEXT,
)
CHECKS = _table(
    "checks",
    "What each earlier finding's reproducer did on this build",
    finding=TEXT,
    result=TEXT,
    reason=TEXT,
    hits=INT,
    tries=INT,
    device=TEXT,
    trace=TEXT,
    raw=TEXT,
    repairs=TEXTS,
    flow=TEXT,
)

# Operations.

EFFORT = _table("effort", "What each unit of work got done", technique=TEXT, what=TEXT, count=LONG)
NOTES = _table("notes", "What a stage skipped, and why", stage=TEXT, message=TEXT)
