"""Rack files, of one rack a line: `rack_rows` is the kind."""
