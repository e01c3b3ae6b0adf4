"""Treewright without its window: model, files, checks, compiler and engine."""
