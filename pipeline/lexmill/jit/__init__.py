"""Compiling Python functions to machine code, with Numba."""
