"""Reviews: a deeper look at turns and positions that the tables hold already. docs/review.md is the manual.

subjects     A *subject* is a game or a position. Its *key* stands for all that its review depends on.
candidates   From a turn's row to the moves that are weighed.
reviewer     From subjects to their *findings*. `mistakes` classes a turn's loss.
findings     Their form, and how they wait on the disk for a snapshot.
backlog      The subjects that are still to review, in their order; `coverage` says how many are done.
carrying     The review tables of the next snapshot.
kept_reviews Those that fit no game tonight, and wait for it to come back.
review_text  Reviews in words, for a terminal and for the notes of a log.
"""
