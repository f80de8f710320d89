"""The functions and classes that `import lexmill` offers, and that the commands call."""
