"""Readers: text in, typed records or located errors out."""
