"""`lexmill suggest`: the names that an archive shows to be one player, as a settings file."""
