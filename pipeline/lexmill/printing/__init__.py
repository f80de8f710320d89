"""Puzzles on paper.

A *printable* is a word search, a board or a rack. Its *card* is what is said and drawn of it, or of its
answer. Cards are set in rows on pages of *marks*, which SVG and PDF both draw. Lengths are in millimetres.
"""
