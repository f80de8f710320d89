-- Plays whose recorded score is not what the board gives, the largest difference first.
SELECT source, line, player, move, score, computed_score, score - computed_score AS difference
FROM turns
WHERE kind = 'play' AND score <> computed_score
ORDER BY abs(score - computed_score) DESC, source, line;
