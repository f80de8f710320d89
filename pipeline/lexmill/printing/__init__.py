"""Puzzles on paper.

A *printable* is a word search, a board or a rack. A *card* holds the text and the figure of one puzzle or one
answer. Cards are laid out in rows on pages of *graphics*, which SVG and PDF both draw. Lengths are in mm.
"""
