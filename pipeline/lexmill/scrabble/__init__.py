"""The game on a board: rules, positions, moves and their notation, a game in play, and the move search."""
