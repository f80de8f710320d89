"""GCG game logs, as they are really written. Start at `log.read_games`."""
