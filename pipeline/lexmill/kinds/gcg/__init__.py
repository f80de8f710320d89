"""GCG game logs: `gcg_log` reads them, `replay` plays them out, and `gcg_rows` is the kind."""
