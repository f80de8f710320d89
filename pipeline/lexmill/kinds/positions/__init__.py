"""Scrabble positions to solve, from board files and from lines of CGP."""
