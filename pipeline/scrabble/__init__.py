"""Rule sets, the move search, game replay, rack words and Scrabble+."""
