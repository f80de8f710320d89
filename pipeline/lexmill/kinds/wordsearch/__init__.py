"""Word searches as people save them, and requests for new ones.

One principle reads a file: propose the few ways to split it into grid and list, and let the grid decide by
how many words it holds. `looks` says what each line could be, `spaced` and `packed` propose grids, `evidence`
asks a grid for words, `layout` chooses, and `sections` and `entries` read the text that is left.
"""
