-- The views that are more than their table.

-- The verdicts that are listed by default. Only these enter history: a crash that was pruned last night and is
-- verified tonight is news, since nobody has been told of it.
CREATE MACRO is_listed(verdict) AS coalesce(verdict IN ('verified', 'likely-bug', 'suspect'), false);

CREATE OR REPLACE VIEW findings WITH (defer_binding) AS
-- A hit on a second device shows that the first was not at fault. A miss there only casts doubt: it is another Android.
WITH confirmed AS (
    SELECT f.* REPLACE (
        CASE
            WHEN f.verdict = 'device-limit' AND c.hits > 0 THEN 'verified'
            WHEN f.verdict = 'verified' AND c.hits = 0 AND c.diverged = 0 THEN 'likely-bug'
            ELSE f.verdict
        END AS verdict
    )
    FROM raw.findings AS f
    LEFT JOIN raw.confirmations AS c USING (sweep, finding)
),
-- Diagnosis takes up a finding whose reproducer still works only to shorten it, or because it has become worse.
found AS (
    SELECT f.*
    FROM confirmed AS f
    LEFT JOIN raw.backlog AS b USING (sweep, finding)
    LEFT JOIN raw.checks AS c USING (sweep, finding)
    WHERE coalesce(c.hits, 0) = 0 OR b.in_baseline IS NULL
       OR (f.verdict IN ('verified', b.verdict) AND f.hits > 0 AND (f.minimal OR f.steps <= b.steps))
       OR (is_listed(f.verdict) AND b.severity = 'minor' AND f.severity = 'major')
    QUALIFY row_number() OVER (PARTITION BY sweep, finding ORDER BY is_listed(f.verdict) DESC, f.hits DESC, f.steps, f.run) = 1
),
-- In format 1 the baseline was the channel's last sweep.
backlog AS (
    SELECT * REPLACE (coalesce(in_baseline, if(open, 'open', 'fixed')) AS in_baseline), in_baseline IS NULL AS is_format_1
    FROM raw.backlog
),
-- What this sweep diagnosed. A row that is not listed gives way to an earlier one that is.
diagnosed AS (
    SELECT
        f.*,
        b.finding IS NOT NULL AND (is_listed(b.verdict) OR NOT is_listed(f.verdict)) AS is_old,
        if(is_old AND (b.severity, f.severity) IS DISTINCT FROM ('minor', 'major'), b.in_baseline, 'absent') AS in_baseline,
        true AS is_settled,
        true AS open,
        is_old AND b.open AS was_open,
        if(is_old, b.first_seen, f.sweep) AS first_seen,
        if(is_old, b.first_version, NULL) AS first_version,
        f.sweep AS last_seen
    FROM found AS f
    LEFT JOIN backlog AS b USING (sweep, finding)
    WHERE is_listed(f.verdict) OR NOT is_listed(b.verdict)
),
decided AS (
    SELECT DISTINCT ON (package, finding) sweep, package, finding, decision, note
    FROM triage
    ORDER BY package, finding, decided DESC
),
-- What the replay of each inherited reproducer says, for the findings that were not diagnosed again.
judged AS (
    SELECT
        b.sweep,
        b.finding,
        b.open AND c.result = 'clean' AND f.finding IS NOT NULL AS lingers,
        coalesce(c.result = 'reproduced' OR (c.result = 'clean' AND NOT lingers), false) AS is_checked,
        -- A branch that has gone back to the baseline's very APK has none of the bugs that it added.
        b.in_baseline IN ('absent', 'fixed') AND b.last_apk != s.apk_sha256 AND bl.apk_sha256 = s.apk_sha256
            AND f.finding IS NULL AS is_reverted,
        b.open AND NOT is_checked AND (d.finding IS NOT NULL OR coalesce(is_reverted, false)) AS is_closed,
        NOT b.open AND c.result IN ('diverged', 'other-failure') AS unguarded,
        CASE
            WHEN is_closed THEN if(is_reverted, 'this is the baseline''s build, which lacks it', 'it was marked as fixed')
            WHEN lingers THEN 'its reproducer runs cleanly, but the sweep met the same failure on another route'
            WHEN c.finding IS NULL THEN 'the replay of its reproducer did not finish'
            ELSE c.reason
        END AS reason
    FROM backlog AS b
    LEFT JOIN raw.checks AS c USING (sweep, finding)
    LEFT JOIN found AS f USING (sweep, finding)
    JOIN sweeps AS s USING (sweep)
    LEFT JOIN raw.baselines AS bl USING (sweep)
    LEFT JOIN decided AS d ON d.sweep = b.sweep AND d.finding = b.finding AND d.decision = 'fixed'
    WHERE is_listed(b.verdict) AND NOT is_listed(f.verdict)
),
-- Until a replay says more, a finding keeps its earlier evidence. A build that has shown a bug still has it.
inherited AS (
    SELECT
        b.* EXCLUDE (last_apk, is_format_1) REPLACE (
            if(j.is_checked, c.hits, b.hits) AS hits,
            if(j.is_checked, c.tries, b.tries) AS tries,
            if(j.is_checked, c.device, b.device) AS device,
            coalesce(c.flow, b.flow) AS flow,
            if(c.hits > 0, c.trace, b.trace) AS trace,
            if(c.hits > 0, coalesce(c.raw, b.raw), b.raw) AS raw,
            if(c.hits > 0, b.sweep, b.last_seen) AS last_seen,
            if(j.is_checked, c.hits > 0, b.open AND NOT j.is_closed) AS open
        ),
        j.is_checked OR j.is_closed OR (b.open AND b.last_apk = s.apk_sha256 AND NOT b.is_format_1) AS is_settled,
        b.open AS was_open,
        j.unguarded,
        j.reason
    FROM backlog AS b
    JOIN judged AS j USING (sweep, finding)
    JOIN sweeps AS s USING (sweep)
    LEFT JOIN raw.checks AS c USING (sweep, finding)
)
SELECT
    f.* EXCLUDE (is_old, is_settled, in_baseline) REPLACE (
        s.folder || '/' || f.flow AS flow,
        coalesce(f.severity, 'major') AS severity,
        coalesce(f.first_version, s.version) AS first_version,
        coalesce(f.unguarded, false) AS unguarded
    ),
    -- A bug that the baseline lacks stays news until it is fixed, also when this sweep could not check it.
    CASE
        WHEN f.open AND f.in_baseline IN ('absent', 'fixed') AND coalesce(r.hits, 0) = 0
            THEN if(f.in_baseline = 'fixed', 'regressed', 'new')
        WHEN f.open AND f.in_baseline = 'unchecked' AND r.hits = 0 AND r.tries > 0 THEN 'regressed'
        WHEN NOT coalesce(f.is_settled, false) THEN 'not-checked'
        ELSE if(f.open, 'known', 'fixed')
    END AS novelty,
    r.hits AS baseline_hits,
    r.tries AS baseline_tries,
    r.reason AS baseline_reason,
    c.device AS confirmed_on,
    c.hits AS confirmed_hits,
    c.tries AS confirmed_tries,
    -- That somebody took it for fixed no longer counts once it shows.
    if(d.decision = 'fixed' AND f.open, NULL, d.decision) AS triage,
    if(d.decision = 'fixed' AND f.open, NULL, d.note) AS triage_note
FROM (FROM diagnosed UNION ALL BY NAME FROM inherited) AS f
JOIN sweeps AS s USING (sweep)
LEFT JOIN raw.baseline_replays AS r ON r.sweep = f.sweep AND r.finding = f.finding
LEFT JOIN raw.confirmations AS c ON c.sweep = f.sweep AND c.finding = f.finding
LEFT JOIN decided AS d ON d.package = s.package AND d.finding = f.finding;

CREATE OR REPLACE VIEW rules WITH (defer_binding) AS
SELECT r.*, count(*) FILTER (result IN ('passed', 'failed')) AS checked, count(*) FILTER (result = 'failed') AS failed
FROM raw.rules AS r
LEFT JOIN raw.rule_checks USING (sweep, rule)
GROUP BY ALL;

CREATE OR REPLACE VIEW code_changes WITH (defer_binding) AS
SELECT c.*, r.reached
FROM raw.code_changes AS c
LEFT JOIN raw.reach AS r ON (r.sweep, r.unit, r.name) = (c.sweep, c.unit, c.name) AND c.change != 'removed';
