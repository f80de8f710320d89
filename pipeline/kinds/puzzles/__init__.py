"""Word searches as people save them, and requests for new ones.

`looks` says what each line looks like. `spaced` and `packed` (with `broken`) find the grid among them, and
`rows` checks it. `entries` and `phrases` read the words around it, and `counts` checks any sizes. Where looks
leave a doubt, they ask `evidence`. `layout` puts these together for `read` and `recognise`.
`puzzle_rows` has the two kinds.
"""
