-- The last two weeks of nightly runs: what each found, and how long it took.
SELECT run, started, outcome, added, changed, removed, rejected, round(seconds, 1) AS seconds, error
FROM runs
ORDER BY run DESC
LIMIT 14;
