"""The word-search finder and generator."""
