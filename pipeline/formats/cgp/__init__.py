"""CGP: one position a line, as `BOARD RACKS SCORES ZEROS operations`."""
