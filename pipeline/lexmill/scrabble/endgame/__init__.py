"""The endgame solver. Start at `solver.Solver`.

Every search asks one question: can the player to move gain at least a *target*? A few such questions pin
down the value. They are asked to a growing depth, and an answer is *proved* if no estimate went into it.
"""
