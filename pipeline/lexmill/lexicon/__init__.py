"""Word list to Parquet index to flat arrays."""
