-- The views that are more than their table.

-- The verdicts that are listed by default. Only these enter history: a crash that was pruned last night and is
-- verified tonight is new, since nobody has been told of it.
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
found AS (
    FROM confirmed
    QUALIFY row_number() OVER (PARTITION BY sweep, finding ORDER BY is_listed(verdict) DESC, hits DESC, steps, run) = 1
),
-- What this sweep diagnosed. A row that is not listed gives way to an earlier one that is.
diagnosed AS (
    SELECT
        f.*,
        b.finding IS NOT NULL AND (is_listed(b.verdict) OR NOT is_listed(f.verdict)) AS is_old,
        CASE WHEN NOT is_old THEN 'new' WHEN b.open THEN 'known' ELSE 'regressed' END AS novelty,
        true AS open,
        is_old AND b.open AS was_open,
        if(is_old, b.first_seen, f.sweep) AS first_seen,
        if(is_old, b.first_version, NULL) AS first_version,
        f.sweep AS last_seen
    FROM found AS f
    LEFT JOIN raw.backlog AS b USING (sweep, finding)
    WHERE is_listed(f.verdict) OR NOT is_listed(b.verdict)
),
judged AS (
    SELECT
        b.sweep,
        b.finding,
        b.open AND c.result = 'clean' AND f.finding IS NOT NULL AS lingers,
        CASE
            WHEN c.result = 'reproduced' THEN if(b.open, 'known', 'regressed')
            WHEN c.result = 'clean' AND NOT lingers THEN 'fixed'
            ELSE 'not-checked'
        END AS novelty,
        CASE
            WHEN lingers THEN 'its reproducer runs cleanly, but the sweep met the same failure on another route'
            WHEN c.finding IS NULL THEN 'the replay of its reproducer did not finish'
            ELSE c.reason
        END AS reason
    FROM raw.backlog AS b
    LEFT JOIN raw.checks AS c USING (sweep, finding)
    LEFT JOIN found AS f USING (sweep, finding)
    WHERE is_listed(b.verdict) AND NOT is_listed(f.verdict)
),
-- What it inherited, and did not diagnose again. Until a replay says more, a finding keeps its earlier evidence.
inherited AS (
    SELECT
        b.* EXCLUDE (last_apk) REPLACE (
            if(j.novelty = 'not-checked', b.hits, c.hits) AS hits,
            if(j.novelty = 'not-checked', b.tries, c.tries) AS tries,
            if(j.novelty = 'not-checked', b.device, c.device) AS device,
            if(c.hits > 0, c.trace, b.trace) AS trace,
            if(c.hits > 0, coalesce(c.raw, b.raw), b.raw) AS raw,
            if(c.hits > 0, b.sweep, b.last_seen) AS last_seen,
            if(j.novelty = 'not-checked', b.open, c.hits > 0) AS open
        ),
        j.novelty,
        b.open AS was_open,
        j.reason
    FROM raw.backlog AS b
    JOIN judged AS j USING (sweep, finding)
    LEFT JOIN raw.checks AS c USING (sweep, finding)
),
decided AS (
    SELECT DISTINCT ON (package, finding) package, finding, decision, note
    FROM triage
    ORDER BY package, finding, decided DESC
)
SELECT
    f.* EXCLUDE (is_old) REPLACE (
        s.folder || '/' || f.flow AS flow,
        coalesce(f.first_version, s.version) AS first_version
    ),
    c.device AS confirmed_on,
    c.hits AS confirmed_hits,
    c.tries AS confirmed_tries,
    d.decision AS triage,
    d.note AS triage_note
FROM (FROM diagnosed UNION ALL BY NAME FROM inherited) AS f
JOIN sweeps AS s USING (sweep)
LEFT JOIN raw.confirmations AS c ON c.sweep = f.sweep AND c.finding = f.finding
LEFT JOIN decided AS d ON d.package = s.package AND d.finding = f.finding;
