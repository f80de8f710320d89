"""Parse game metadata (event, stage, round and date) out of paths and titles."""
