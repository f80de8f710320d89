-- The bingos played most often, and what they scored.
SELECT t.word, count(*) AS times, max(t.score) AS high_score, count(DISTINCT t.player) AS players
FROM turns AS t
JOIN games AS g USING (source, item)
WHERE t.bingo AND NOT t.withdrawn AND g.duplicate_of IS NULL
GROUP BY t.word
ORDER BY times DESC, high_score DESC, word
LIMIT 50;
