"""Find the inputs: walk folders, open archives, and tell which files have changed."""
