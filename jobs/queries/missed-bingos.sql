-- A study list: the bingos that one player missed. Needs: --param player=NAME
-- `position` is a CGP line, for `lexmill best-move`.
SELECT t.rack, t.best_bingo, t.best_bingo_score, t.source, t.turn, t.board || ' ' || t.rack AS position
FROM turns AS t
JOIN games AS g USING (source, item)
WHERE t.bingo_missed AND lower(t.player) = lower($player) AND g.duplicate_of IS NULL
ORDER BY t.best_bingo_score DESC, t.source, t.turn;
