"""Rack files, which hold one rack a line."""
