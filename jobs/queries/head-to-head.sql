-- Every finished game between two players. Needs: --param player=NAME --param opponent=NAME
SELECT
    g.date,
    g.variant,
    g.event,
    mine.score,
    theirs.score AS opponent_score,
    mine.score - theirs.score AS spread,
    g.source
FROM games AS g
JOIN scores AS mine USING (source, item)
JOIN scores AS theirs USING (source, item)
WHERE g.finished AND g.duplicate_of IS NULL
    AND lower(mine.player) = lower($player)
    AND lower(theirs.player) = lower($opponent)
    AND mine.seat <> theirs.seat
ORDER BY g.date, g.source, g.item;
