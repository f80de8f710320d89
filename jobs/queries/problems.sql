-- What goes wrong most often, with one file to look at for each cause.
SELECT severity, code, count(*) AS times, count(DISTINCT source) AS files, min(source) AS example
FROM problems
GROUP BY severity, code
ORDER BY severity, times DESC, code;
