"""Variants in the window: their commands, their marks on the canvas and their part of the inspector."""
