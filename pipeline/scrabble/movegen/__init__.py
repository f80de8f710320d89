"""The move search. `moves.find_moves` is its door; docs/architecture.md explains the method.

line     a row or a column. Rows are lines 1 to 30 and columns 33 to 62; squares count from 1.
run      tiles side by side on a line.
gap      an empty square of a line. An *anchor* is one that touches a tile, or the centre of an empty board.
slot     consecutive gaps of one line, with the tiles among and beside them: a place for a whole word.
ceiling  a score that no move in a slot reaches.
floor    the score that a move must reach to be among the best found so far.
head     the first ten letters of a word, as one number.
subset   some of the rack's tiles.
stem     the hash of a slot's board tiles and a subset, all but the letter of the subset's last blank.
"""
