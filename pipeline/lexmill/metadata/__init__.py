"""Who played, when and where: what paths, titles and settings say about games."""
