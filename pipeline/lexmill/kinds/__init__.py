"""A folder for each kind of input. Each recognises its files, reads them, and makes their rows."""
