"""`lexmill suggest`: find the names that belong to one player, and write them as aliases."""
