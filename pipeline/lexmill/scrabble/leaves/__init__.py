"""Tables of leaves: what the tiles kept on a rack are worth."""
