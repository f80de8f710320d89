"""Ranking one turn's moves by win probability: by `simulation`, by `pre_endgames` or by `endgames`."""
