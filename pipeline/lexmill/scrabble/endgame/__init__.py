"""The endgame solver. `solver.Solver` is its door.

Every search asks one question: can the player to move gain at least a *target*? A few such questions pin
down the value. They are asked to a growing depth, and an answer is *proved* if no estimate went into it.

nodes       A *node* is a position of the line under search, with the plays of both players.
play_lists  A node inherits the plays that its own did not *touch*; see `movegen.touching`.
threats     The opponent's best plays are *threats*. One that goes out refutes every move that leaves its
            squares alone and scores too little, with no search at all. That is most moves.
alphabeta   The remaining moves are tried in order of *merit*, an estimate of their value.
memo        What is known of each position, which many orders of moves lead to.
"""
