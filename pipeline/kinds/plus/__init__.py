"""Scrabble+ logs: `plus_log` reads them, `scoring` has the rules, and `plus_rows` is the kind."""
