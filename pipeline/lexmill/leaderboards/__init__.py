"""Queries that rank players, plays and puzzles. They know no HTML."""
