"""Replaying game logs on a board. `games.replay` is the door."""
