"""Ranking one turn's moves by win probability: by `simulation`, or with one tile or none by `endgames`."""
