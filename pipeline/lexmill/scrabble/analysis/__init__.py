"""Weighing the moves of one turn by the chance of winning. There is a method for each state of the bag.

dilemma    A *dilemma* is a turn with its candidates. Every method turns one into a *weighing*.
playouts   Playing on from each candidate, on many *deals* of the unseen tiles.
replies    The opponent's first move in a playout, for which all candidates share one search.
race       With tiles in the bag: playouts in rounds, until the best candidate is clear.
last_tile  With one: an endgame for each candidate and each tile that it may draw.
empty_bag  With none: the endgame itself.
"""
