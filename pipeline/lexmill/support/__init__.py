"""What every other package needs: text, files, errors, limits and the cache."""
