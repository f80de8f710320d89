"""Logs of Scrabble+, a game for four players without a board. `scoring` has its rules."""
