"""When and where a game was played, as far as paths and titles say."""
