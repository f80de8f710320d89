"""One module per kind of input: recognise it, read it, solve a batch of it into rows."""
