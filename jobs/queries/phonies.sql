-- Plays that formed a word outside the word list, and whether they were challenged off.
SELECT t.invalid_words, t.player, t.score, t.withdrawn, g.lexicon, t.source, t.line
FROM turns AS t
JOIN games AS g USING (source, item)
WHERE t.kind = 'play' AND t.invalid_words IS NOT NULL AND g.duplicate_of IS NULL
ORDER BY t.withdrawn, t.score DESC, t.source, t.line;
