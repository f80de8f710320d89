"""Finding the inputs: walking folders, opening archives, and telling which files have changed."""
