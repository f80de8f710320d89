-- The anagrams of a word, in each word list that has it. Needs: --param word=WORD
SELECT DISTINCT other.lexicon, other.word
FROM signatures AS given
JOIN signatures AS other USING (index_name, signature)
WHERE given.word = upper($word) AND other.word <> given.word
ORDER BY lexicon, word;
