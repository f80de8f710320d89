-- A study list: the bingos that one player missed. Needs: --param player=NAME
-- `position` is a CGP line, for `lexmill best-move`.
SELECT m.rack, m.best_bingo, m.best_bingo_score, m.source, m.turn, t.board || ' ' || t.rack AS position
FROM every_missed_bingo AS m
JOIN turns AS t USING (source, item, turn)
WHERE lower(m.player) = lower($player)
ORDER BY m.best_bingo_score DESC, m.source, m.turn;
