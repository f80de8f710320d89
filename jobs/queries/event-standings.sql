-- Wins, losses and spread at each event, from the finished games that are not duplicates.
SELECT
    g.variant,
    g.event,
    s.player,
    count(*) AS games,
    count(*) FILTER (WHERE s.outcome = 'win') AS wins,
    count(*) FILTER (WHERE s.outcome = 'loss') AS losses,
    count(*) FILTER (WHERE s.outcome = 'draw') AS draws,
    sum(s.spread) AS spread
FROM scores AS s
JOIN games AS g USING (source, item)
WHERE g.finished AND g.duplicate_of IS NULL
GROUP BY g.variant, g.event, s.player
ORDER BY variant, event, wins - losses DESC, spread DESC, player;
