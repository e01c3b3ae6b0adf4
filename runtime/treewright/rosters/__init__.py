"""Rosters: tables with a row for each kind of monster."""

from treewright.rosters.cells import cell_text, read_cell
from treewright.rosters.csv_files import csv_bytes, csv_text, parse_csv
from treewright.rosters.loading import load_roster, load_rosters, roster_table
from treewright.rosters.model import Layout, Roster, Row, RowId, cell_of
from treewright.rosters.reading import SUFFIXES, is_workbook, parse_table, read_tables
from treewright.rosters.rows import build_roster

__all__ = [
    "SUFFIXES",
    "Layout",
    "Roster",
    "Row",
    "RowId",
    "build_roster",
    "cell_of",
    "cell_text",
    "csv_bytes",
    "csv_text",
    "is_workbook",
    "load_roster",
    "load_rosters",
    "parse_csv",
    "parse_table",
    "read_cell",
    "read_tables",
    "roster_table",
]
