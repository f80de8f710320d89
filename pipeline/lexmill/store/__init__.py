"""The output folder: table schemas, segments and snapshots."""
