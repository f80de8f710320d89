"""GCG game logs: each game replayed, and each turn graded."""
