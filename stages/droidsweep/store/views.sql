-- The views that are more than their table.

CREATE OR REPLACE VIEW findings AS
SELECT
    f.* REPLACE (s.folder || '/' || f.flow AS flow),
    CASE
        WHEN s.started > min(s.started) OVER (PARTITION BY s.package, s.channel, f.finding) THEN 'known'
        ELSE 'new'
    END AS novelty
FROM raw.findings AS f
JOIN sweeps AS s USING (sweep);
