"""Tries Treewright on Python for Windows, under Wine, from a folder with a Chinese name."""
