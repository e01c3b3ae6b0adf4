"""Importing the trees of other tools from the window."""
