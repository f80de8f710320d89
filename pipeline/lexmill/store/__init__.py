"""The output folder: its segments and snapshots, the log of runs, the indices, and SQL over them."""
