"""Rosters in the window: their tabs, the dialog that adds one, and playing a row."""
