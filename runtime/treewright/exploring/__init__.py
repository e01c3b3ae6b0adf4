"""Drives a tree with no world, to find its bugs."""
