"""The keys of a Scrabble+ log, in whatever form it is saved."""

SEAT_KEYS = ("g1", "g2", "g3", "g4")
NUMBER_KEYS = ("dim_hand", "num_letters")
OPTIONAL_KEYS = (*NUMBER_KEYS, "players")
KEYS = (*SEAT_KEYS, *OPTIONAL_KEYS)
