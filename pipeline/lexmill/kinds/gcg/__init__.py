"""GCG game logs and Internet Scrabble Club reports: reading, replaying, grading and writing them."""
