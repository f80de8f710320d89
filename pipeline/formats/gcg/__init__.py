"""GCG game logs, as they are really written. `log.read_games` is the door."""
