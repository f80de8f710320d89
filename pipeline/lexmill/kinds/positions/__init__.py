"""Board files and CGP: `groups` reads both into positions, and `position_rows` has the two kinds."""
