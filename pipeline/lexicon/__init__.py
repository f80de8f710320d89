"""Word list to Parquet index to flat arrays."""

from typing import Literal

WordListFormat = Literal["auto", "words", "definitions"]
