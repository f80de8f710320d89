-- Wins, losses and spread at each event, from the games that count.
SELECT
    g.variant,
    g.event_name AS event,
    s.player,
    count(*) AS games,
    count(*) FILTER (WHERE s.outcome = 'win') AS wins,
    count(*) FILTER (WHERE s.outcome = 'loss') AS losses,
    count(*) FILTER (WHERE s.outcome = 'draw') AS draws,
    sum(s.spread) AS spread,
    g.event_id
FROM scores AS s
JOIN games AS g USING (source, item)
WHERE g.counts
GROUP BY g.variant, g.event_id, g.event_name, s.player
ORDER BY variant, event, event_id, wins - losses DESC, spread DESC, player;
