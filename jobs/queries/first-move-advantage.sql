-- Does it pay to go first? How the player who opens a Scrabble game fares.
SELECT
    count(*) AS games,
    round(100 * avg(CASE s.outcome WHEN 'win' THEN 1 WHEN 'draw' THEN 0.5 ELSE 0 END), 1) AS percent_won,
    round(avg(s.spread), 1) AS average_spread
FROM turns AS t
JOIN scores AS s USING (source, item, seat)
JOIN games AS g USING (source, item)
WHERE t.turn = 1 AND g.variant = 'gcg' AND g.finished AND g.duplicate_of IS NULL;
