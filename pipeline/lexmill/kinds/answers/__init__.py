"""Answer sheets. A worker only reads one, into rows that have no verdict yet.

The puzzles are other files, so the rows are marked at publication, by the markers of the puzzles' own kinds.
Then each answer gets its solver and its points.
"""
