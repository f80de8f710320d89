"""Scrabble+ logs. `scoring` has the rules, and `plus_rows` is the kind.

`plus_log` tells a file's form, `plus_text`, `plus_json` or `plus_sheet` reads it, and `plus_keys` checks it.
"""
