"""The preview: running the trees, and the picture of their world."""
