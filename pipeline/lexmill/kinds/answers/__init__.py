"""Answer sheets. A worker only reads one: `sheet`, with `sheet_dates`, makes rows that have no verdict.

The puzzles are other files, so the rows are marked at publication, from the tables. `marking` finds those
that are due, `puzzle_paths` their puzzles, and `on_boards`, `on_racks` and `on_grids` their marks.
`changes` tells the run's summary which verdicts changed. Solvers and points are left to `linking.answers`.
"""
