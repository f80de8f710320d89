"""lexmill: word-game archives in, Parquet tables and leaderboards out."""

from pipeline.kinds.plus.scoring import ex1

__all__ = ["__version__", "ex1"]
__version__ = "1.1.0"
