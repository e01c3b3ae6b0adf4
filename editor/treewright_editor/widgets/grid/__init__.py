"""The grid of rosters and of a world's settings."""

from treewright_editor.widgets.grid.cell_values import cell_text
from treewright_editor.widgets.grid.grid import Grid
from treewright_editor.widgets.grid.source import Cell, Column, Entry, GridSource

__all__ = ["Cell", "Column", "Entry", "Grid", "GridSource", "cell_text"]
