"""The level's geometry: walls, paths, and who is near whom."""
