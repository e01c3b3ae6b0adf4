"""Comparing the open tree with another version, and resolving what a merge could not."""
