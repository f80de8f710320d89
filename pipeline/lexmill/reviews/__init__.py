"""Reviews: a deeper look at turns and positions that the tables hold already. docs/review.md is the manual.

An *item* is a game or a position. Its `review_key` is a hash of all that its review depends on.
"""
