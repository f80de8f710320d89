"""Word searches as people save them, and requests for new ones.

`lines` says what each line looks like. `spaced` and `packed` find the grid among them, `entries` reads the
words around it, and `counts` checks any sizes; where looks leave a doubt, they ask `evidence`. `layout` puts
these together for `read` and `recognise`.
"""
