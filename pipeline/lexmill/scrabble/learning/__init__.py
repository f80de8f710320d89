"""Self-play: learning what leaves are worth, and playing two tables against each other."""
